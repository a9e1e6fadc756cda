"""The Dask engine: Dask starts executors on its workers, and the endpoint gives them tasks."""

import contextlib
import queue
import secrets
import time

from rendler.model.cluster import Cluster
from rendler.store.writer import RunWriter
from rendler_executors.cluster import data
from rendler_executors.messages import Breakdown, Failure, Lost, RenderResult
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.cluster import addresses
from rendler_scheduler.engines.cluster.endpoint import Delivery, Endpoint
from rendler_scheduler.engines.cluster.inbox import Inbox
from rendler_scheduler.engines.cluster.machines import FALSE_STARTS, Likeness, offer_of, roles_of
from rendler_scheduler.engines.dask.lines import Lines, Ready
from rendler_scheduler.engines.dask.link import Census, Ended, Link, TokenDigest
from rendler_scheduler.engines.dask.shortage import Shortage
from rendler_scheduler.engines.dask.workers import (
    IDLE_SECONDS,
    Executor,
    Worker,
    hosts_for,
    supply,
    victim_for,
)
from rendler_scheduler.engines.engine import News, Notice, Work

# A review looks at every worker, so a large cluster has fewer.
_REVIEW_SECONDS, _REVIEW_SECONDS_PER_WORKER = 0.1, 0.001
_STOP_SECONDS = 5
_Mail = Census | TokenDigest | Ready | Ended | Delivery


class DaskEngine:
    """An executor has one task at a time, since the next reaches it without waiting for Dask."""

    def __init__(self, run: RunWriter, cluster: Cluster, address: str) -> None:
        self._roles = roles_of(run.plan)
        self._loopback_origin = addresses.loopback_origin(run.plan, run.pages())
        self._workers: dict[str, Worker] = {}
        self._executors: dict[str, Executor] = {}
        self._holders: dict[str, Executor] = {}  # by task
        self._likeness, self._shortage = Likeness(self._workers), Shortage(cluster.offer_timeout)
        self._news: list[News] = []
        self._now = self._reviewed_at = time.monotonic()
        self._is_connected = self._has_new_supply = False
        self._inbox = Inbox[_Mail]()
        self._lines = Lines(self._inbox.put)
        self._endpoint = Endpoint(run, address, cluster.advertise, self._inbox.put)
        self._endpoint.orders = self._lines.stream
        self._link = Link(address, self._inbox.put)

    def poll(self, timeout: float) -> list[News]:
        letters = list(self._inbox.events(0 if self._news else timeout))
        self._now = time.monotonic()
        for letter in letters:
            self._read(letter)
        news, self._news = self._news, []
        if self._has_new_supply:
            # Ahead of the results, since they are judged by what else could have rendered them.
            news.insert(0, supply(self._roles, self._workers.values(), self._now))
            self._has_new_supply = False
        return news

    def dispatch(self, work: Work) -> None:
        wanted = work.wanted()
        for role in (each for each in self._roles if each in wanted):
            idle = [x for x in self._executors.values() if x.role == role and x.is_idle]
            # The last to come free is the first to be used, so that spare ones stay idle and end.
            for executor in sorted(idle, key=lambda each: -each.since):
                if not self._offer(executor, work) and role not in work.wanted():
                    break
        pause = max(_REVIEW_SECONDS, _REVIEW_SECONDS_PER_WORKER * len(self._workers))
        if self._is_connected and self._now - self._reviewed_at > pause:
            self._reviewed_at = self._now
            self._review(work.wanted())

    def kill(self, task_id: str) -> None:
        """A task cannot be stopped without its executor."""
        if executor := self._holders.pop(task_id, None):
            executor.task = None
            self._dismiss(executor)

    def close(self) -> None:
        running = {name for name, each in self._executors.items() if each.is_ready}
        for name in self._executors:
            self._lines.close(name)
        deadline = time.monotonic() + _STOP_SECONDS
        with contextlib.suppress(queue.Empty):
            while running and (left := deadline - time.monotonic()) > 0:
                if isinstance(letter := self._inbox.get(timeout=left), Ended):
                    running.discard(letter.executor)
        self._link.close()
        self._endpoint.close()

    def _read(self, letter: _Mail) -> None:
        self._has_new_supply |= not isinstance(letter, Delivery)
        match letter:
            case Census():
                self._on_census(letter)
            case TokenDigest(name, digest) if name in self._executors:
                self._endpoint.tokens.admit(digest)
            case Ready(name) if executor := self._executors.get(name):
                executor.is_ready = True
                executor.since = executor.worker.heard_at = self._now
            case Ended(name) if executor := self._executors.get(name):
                self._on_end(executor, letter)
            case Delivery(answer) if executor := self._holders.get(data.task_id_in(answer) or ""):
                self._on_answer(executor, answer)

    def _on_census(self, census: Census) -> None:
        self._is_connected = True
        for address in self._workers.keys() - census.members.keys():
            for executor in list(self._workers.pop(address).executors):
                # It counts as an attempt, since the page may be what kills workers.
                self._remove(executor, "Its Dask worker was lost.")
        for address, member in census.members.items():
            if address not in self._workers:
                name = address if member.name == address else f"Worker {member.name}"
                addresses.check_reach(
                    self._loopback_origin, member.host, f"worker at {member.host}"
                )
                self._workers[address] = Worker(address, name, member.nthreads, member.memory_limit)
            self._workers[address].is_running = member.status == "running"

    def _on_answer(self, executor: Executor, encoded: bytes) -> None:
        assert executor.task
        answer = data.unpack_answer(executor.task, encoded)
        if isinstance(answer, data.Receipt | Breakdown):
            answer = Failure(executor.task.task_id, "The executor handed in no result.")
        del self._holders[answer.task_id]
        worker, role = executor.worker, executor.role
        executor.task, executor.has_answered = None, True
        executor.since = worker.heard_at = self._now
        del worker.false_starts[role]
        self._shortage.note_answer(role)
        if isinstance(answer, RenderResult) and worker.environments.get(role) != answer.environment:
            self._has_new_supply = True
            self._news += self._likeness.record(worker, role, answer.environment)
        self._news.append(answer)

    def _on_end(self, executor: Executor, ended: Ended) -> None:
        worker, role = executor.worker, executor.role
        self._remove(executor, None if ended.is_breakdown else ended.reason)
        # After good work it may be a passing fault. Its successor will show.
        if executor.is_leaving or executor.has_answered:
            return
        worker.false_starts[role] += not executor.is_ready
        if ended.is_for_all_roles:
            if [x for each in self._roles for x in worker.bar(each, ended.reason, self._now)]:
                self._news.append(Notice(f"{worker.hostname} is left out: {ended.reason}"))
        elif ended.is_breakdown or worker.false_starts[role] >= FALSE_STARTS:
            self._news += worker.bar(role, ended.reason, self._now)

    def _offer(self, executor: Executor, work: Work) -> bool:
        for task in work.take(offer_of({executor.role: executor.worker})):
            executor.task, self._holders[task.task_id] = task, executor
            packed = data.pack_task(task, self._endpoint.home)
            self._lines.send(executor.name, data.Order(task.task_id, packed))
        return executor.task is not None

    def _review(self, wanted: set[Role]) -> None:
        workers, now = self._workers.values(), self._now
        for executor in self._executors.values():
            if executor.is_idle and now - executor.since > IDLE_SECONDS:
                self._dismiss(executor)
        # The role with the fewest executors chooses first, so that one browser cannot take all.
        for role in sorted(wanted, key=lambda x: (sum(len(w.serving(x)) for w in workers), str(x))):
            for worker in (hosts := hosts_for(role, workers, now)):
                self._start(role, worker)
            if not hosts and (victim := victim_for(role, workers, now)):
                self._dismiss(victim)
        self._news += self._shortage.review(wanted, workers, now)

    def _start(self, role: Role, worker: Worker) -> None:
        # Dask's dashboard groups tasks by their keys, less a suffix of this form.
        name = f"rendler-{role.kind.name.lower()}-{secrets.token_hex(16)}"
        self._executors[name] = Executor(name, worker, role, self._now)
        worker.executors.append(self._executors[name])
        self._lines.open(name)
        self._link.start(name, worker.id, self._endpoint.home)

    def _dismiss(self, executor: Executor) -> None:
        executor.is_leaving, executor.since = True, self._now
        self._lines.close(executor.name)

    def _remove(self, executor: Executor, blame: str | None) -> None:
        del self._executors[executor.name]
        executor.worker.executors.remove(executor)
        self._lines.close(executor.name)
        self._link.forget(executor.name)
        if task := executor.task:
            del self._holders[task.task_id]
            self._news.append(Failure(task.task_id, blame) if blame else Lost(task.task_id))
