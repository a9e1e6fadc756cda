"""The page behind the framework's link in Mesos's UI. It needs no token, so it names no URL."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import jinja2

from rendler.common.wording import count, duration
from rendler.model.findings import Verdict
from rendler_scheduler.engines.engine import Status
from rendler_scheduler.engines.mesos.state import Agent

_HTML = Path(__file__).with_name("progress_page.html").read_text(encoding="utf-8")
_PAGE = jinja2.Environment(autoescape=True).from_string(_HTML)


@dataclass(frozen=True)
class Snapshot:
    """A copy of the figures, which the endpoint's threads can read while the run goes on."""

    verdicts: Counter[Verdict]
    pages: int = 0
    seconds: float = 0
    agents: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, status: Status, agents: Iterable[Agent], seconds: float) -> "Snapshot":
        rows = tuple(
            _row(each) for each in agents if each.executors or each.answers or each.exclusions
        )
        return cls(Counter(status.verdicts), status.pages, seconds, rows)

    def html(self) -> str:
        done = self.verdicts.total()
        return _PAGE.render(
            headline=f"{done:,} of {count(self.pages, 'page')}",
            elapsed=duration(self.seconds),
            verdicts=[(each, self.verdicts[each]) for each in Verdict if self.verdicts[each]],
            left=self.pages - done,
            agents=self.agents,
        )


def _row(agent: Agent) -> tuple[str, ...]:
    roles = Counter(str(each.role) for each in agent.executors if each.is_live)
    running = ", ".join(f"{number} {role}" for role, number in sorted(roles.items())) or "none"
    left_out = f" (left out for {', '.join(map(str, agent.exclusions))})" * bool(agent.exclusions)
    tasks = sum(len(each.tasks) for each in agent.executors)
    return agent.hostname, running + left_out, f"{tasks:,}", f"{agent.answers:,}"
