"""An engine whose executors do no work. Its time is counted in turns of the driver's loop."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from benchmarks.scale.site import Answers
from rendler.store.writer import RunWriter
from rendler_executors.messages import CompareResult, CompareTask, Kind, RenderTask, Task
from rendler_scheduler.core.events import Offer, Role
from rendler_scheduler.engines.engine import EngineEvent, Work
from tests.support.runs import VIEWS

_BROWSERS = [view.browser.label for view in VIEWS]


@dataclass(frozen=True)
class Executors:
    each: int = 16  # for crawling, for comparing and for each browser
    turns: Mapping[str, int] = field(default_factory=dict)  # for a role's task, if more than one
    per_turn: int | None = None  # the most results that one turn brings


class IdleEngine:
    """It is its own place too. `watch` is called between turns, when all results are stored."""

    description, blobs = ", by executors that do no work", None

    def __init__(
        self,
        answers: Answers,
        executors: Executors,
        watch: Callable[["IdleEngine"], None] = lambda _: None,
    ) -> None:
        self._answers, self._executors, self._watch = answers, executors, watch
        self._turn = 0
        self._due: dict[int, list[tuple[str, Task]]] = defaultdict(list)
        self._done: list[tuple[str, Task]] = []
        self._busy: Counter[str] = Counter()
        self._captures: Counter[str] = Counter()  # by URL, until its comparison
        self._retaken: set[str] = set()
        self._waiting = 0
        self.launched = self.results = self.compared = self.most_waiting = 0
        self.closed_at = 0.0

    def engine(self, run: RunWriter, warn: Callable[[str], None]) -> "IdleEngine":
        return self

    def poll(self, timeout: float) -> list[EngineEvent]:
        self._turn += 1
        self._done += self._due.pop(self._turn, ())
        ended = self._done[: self._executors.per_turn]
        del self._done[: len(ended)]
        return [self._end(role, task) for role, task in ended]

    def dispatch(self, work: Work) -> None:
        each, busy = self._executors.each, self._busy
        browsers = {label: each - busy[label] for label in _BROWSERS}
        slots = {kind: each - busy[kind.name.lower()] for kind in (Kind.COMPARE, Kind.CRAWL)}
        slots[Kind.RENDER] = sum(browsers.values())
        for task in work.take(Offer("idle", slots, browsers)):
            busy[role := str(Role.of(task))] += 1
            self._due[self._turn + self._executors.turns.get(role, 1)].append((role, task))
            self.launched += 1
        self._watch(self)

    def kill(self, task_id: str) -> None:
        raise AssertionError(f"{task_id} was taken to hang")

    def close(self) -> None:
        self.closed_at = time.perf_counter()

    def _end(self, role: str, task: Task) -> EngineEvent:
        self._busy[role] -= 1
        self.results += 1
        result = self._answers.to(task)
        if isinstance(task, RenderTask) and task.url not in self._retaken:
            self._captures[task.url] += 1
            self._waiting += 1
            self.most_waiting = max(self.most_waiting, self._waiting)
        elif isinstance(result, CompareResult):
            assert isinstance(task, CompareTask)
            self._waiting -= self._captures.pop(task.subject.url, 0)
            self.compared += 1
            if result.more_takes:
                self._retaken.add(task.subject.url)
        return result
