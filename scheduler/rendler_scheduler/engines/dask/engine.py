"""The Dask engine: Dask starts executors on its workers, and the endpoint gives them tasks."""

import contextlib
import queue
import secrets
import time

from rendler.model.cluster import Cluster
from rendler.store.writer import RunWriter
from rendler_executors.cluster import protocol
from rendler_executors.messages import Breakdown, Failure, Lost, RenderResult
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.cluster import addresses
from rendler_scheduler.engines.cluster.endpoint import Delivery, Endpoint
from rendler_scheduler.engines.cluster.inbox import Inbox
from rendler_scheduler.engines.cluster.machines import (
    MAX_FAILED_STARTS,
    EnvironmentCheck,
    offer_of,
    roles_of,
)
from rendler_scheduler.engines.dask.client import DaskClient, Ended, TokenDigest, WorkerList
from rendler_scheduler.engines.dask.shortage import Shortage
from rendler_scheduler.engines.dask.task_streams import Ready, TaskStreams
from rendler_scheduler.engines.dask.workers import (
    IDLE_SECONDS,
    Executor,
    Worker,
    current_supply,
    executor_to_evict,
    hosts_for,
)
from rendler_scheduler.engines.engine import EngineEvent, Notice, Work

# A check looks at every worker, so a large cluster is checked less often.
_CHECK_SECONDS, _CHECK_SECONDS_PER_WORKER = 0.1, 0.001
_STOP_SECONDS = 5
_Event = WorkerList | TokenDigest | Ready | Ended | Delivery


class DaskEngine:
    """An executor has one task at a time, since the next reaches it without waiting for Dask."""

    def __init__(self, run: RunWriter, cluster: Cluster, address: str) -> None:
        self._roles = roles_of(run.plan)
        self._loopback_origin = addresses.loopback_origin(run.plan, run.pages())
        self._workers: dict[str, Worker] = {}
        self._executors: dict[str, Executor] = {}
        self._by_task: dict[str, Executor] = {}
        self._environments = EnvironmentCheck(self._workers)
        self._shortage = Shortage(cluster.offer_timeout)
        self._pending: list[EngineEvent] = []
        self._now = self._checked_at = time.monotonic()
        self._is_connected = self._has_new_supply = False
        self._inbox = Inbox[_Event]()
        self._streams = TaskStreams(self._inbox.put)
        self._endpoint = Endpoint(run, address, cluster.advertise, self._inbox.put)
        self._endpoint.find_tasks = self._streams.stream
        self._dask = DaskClient(address, self._inbox.put)

    def poll(self, timeout: float) -> list[EngineEvent]:
        received = list(self._inbox.events(0 if self._pending else timeout))
        self._now = time.monotonic()
        for event in received:
            self._read(event)
        pending, self._pending = self._pending, []
        if self._has_new_supply:
            # First, since the core needs it to decide whether a result must be rendered again.
            pending.insert(0, current_supply(self._roles, self._workers.values(), self._now))
            self._has_new_supply = False
        return pending

    def dispatch(self, work: Work) -> None:
        wanted = work.wanted()
        for role in (each for each in self._roles if each in wanted):
            idle = [x for x in self._executors.values() if x.role == role and x.is_idle]
            # The last to come free is the first to be used, so that spare ones stay idle and end.
            for executor in sorted(idle, key=lambda each: -each.since):
                if not self._offer(executor, work) and role not in work.wanted():
                    break
        pause = max(_CHECK_SECONDS, _CHECK_SECONDS_PER_WORKER * len(self._workers))
        if self._is_connected and self._now - self._checked_at > pause:
            self._checked_at = self._now
            self._check(work.wanted())

    def kill(self, task_id: str) -> None:
        """A task cannot be stopped without its executor."""
        if executor := self._by_task.pop(task_id, None):
            executor.task = None
            self._stop(executor)

    def close(self) -> None:
        running = {name for name, each in self._executors.items() if each.is_ready}
        for name in self._executors:
            self._streams.close(name)
        deadline = time.monotonic() + _STOP_SECONDS
        with contextlib.suppress(queue.Empty):
            while running and (left := deadline - time.monotonic()) > 0:
                if isinstance(event := self._inbox.get(timeout=left), Ended):
                    running.discard(event.executor)
        self._dask.close()
        self._endpoint.close()

    def _read(self, event: _Event) -> None:
        self._has_new_supply |= not isinstance(event, Delivery)
        match event:
            case WorkerList():
                self._on_worker_list(event)
            case TokenDigest(name, digest) if name in self._executors:
                self._endpoint.tokens.admit(digest)
            case Ready(name) if executor := self._executors.get(name):
                executor.is_ready = True
                executor.since = executor.worker.heard_at = self._now
            case Ended(name) if executor := self._executors.get(name):
                self._on_end(executor, event)
            case Delivery(data) if (task_id := protocol.task_id_in(data)) in self._by_task:
                self._on_answer(self._by_task[task_id], data)

    def _on_worker_list(self, listed: WorkerList) -> None:
        self._is_connected = True
        for address in self._workers.keys() - listed.workers.keys():
            for executor in list(self._workers.pop(address).executors):
                # It counts as an attempt, since the page may be what kills workers.
                self._remove(executor, "Its Dask worker was lost.")
        for address, info in listed.workers.items():
            if address not in self._workers:
                name = address if info.name == address else f"Worker {info.name}"
                addresses.check_reach(self._loopback_origin, info.host, f"worker at {info.host}")
                self._workers[address] = Worker(address, name, info.nthreads, info.memory_limit)
            self._workers[address].is_running = info.status == "running"

    def _on_answer(self, executor: Executor, encoded: bytes) -> None:
        assert executor.task
        answer = protocol.unpack_answer(executor.task, encoded)
        if isinstance(answer, protocol.Receipt | Breakdown):
            answer = Failure(executor.task.task_id, "The executor sent no result.")
        del self._by_task[answer.task_id]
        worker, role = executor.worker, executor.role
        executor.task, executor.has_answered = None, True
        executor.since = worker.heard_at = self._now
        del worker.failed_starts[role]
        self._shortage.note_answer(role)
        if isinstance(answer, RenderResult) and worker.environments.get(role) != answer.environment:
            self._has_new_supply = True
            self._pending += self._environments.record(worker, role, answer.environment)
        self._pending.append(answer)

    def _on_end(self, executor: Executor, ended: Ended) -> None:
        worker, role = executor.worker, executor.role
        self._remove(executor, None if ended.is_breakdown else ended.reason)
        # If it has done tasks, the fault may be temporary, so the worker gets another try.
        if executor.is_stopping or executor.has_answered:
            return
        worker.failed_starts[role] += not executor.is_ready
        if ended.is_for_all_roles:
            if [x for each in self._roles for x in worker.exclude(each, ended.reason, self._now)]:
                self._pending.append(Notice(f"{worker.hostname} is left out: {ended.reason}"))
        elif ended.is_breakdown or worker.failed_starts[role] >= MAX_FAILED_STARTS:
            self._pending += worker.exclude(role, ended.reason, self._now)

    def _offer(self, executor: Executor, work: Work) -> bool:
        for task in work.take(offer_of({executor.role: executor.worker})):
            executor.task, self._by_task[task.task_id] = task, executor
            packed = protocol.pack_task(task, self._endpoint.info)
            self._streams.send(executor.name, protocol.StreamedTask(task.task_id, packed))
        return executor.task is not None

    def _check(self, wanted: set[Role]) -> None:
        workers, now = self._workers.values(), self._now
        for executor in self._executors.values():
            if executor.is_idle and now - executor.since > IDLE_SECONDS:
                self._stop(executor)
        # The role with the fewest executors chooses first, so that one browser cannot take all.
        for role in sorted(wanted, key=lambda x: (sum(len(w.serving(x)) for w in workers), str(x))):
            for worker in (hosts := hosts_for(role, workers, now)):
                self._start(role, worker)
            if not hosts and (evicted := executor_to_evict(role, workers, now)):
                self._stop(evicted)
        self._pending += self._shortage.check(wanted, workers, now)

    def _start(self, role: Role, worker: Worker) -> None:
        # Dask's dashboard groups tasks by their keys, less a suffix of this form.
        name = f"rendler-{role.kind.name.lower()}-{secrets.token_hex(16)}"
        self._executors[name] = Executor(name, worker, role, self._now)
        worker.executors.append(self._executors[name])
        self._streams.open(name)
        self._dask.start(name, worker.id, self._endpoint.info)

    def _stop(self, executor: Executor) -> None:
        executor.is_stopping, executor.since = True, self._now
        self._streams.close(executor.name)

    def _remove(self, executor: Executor, failure: str | None) -> None:
        del self._executors[executor.name]
        executor.worker.executors.remove(executor)
        self._streams.close(executor.name)
        self._dask.forget(executor.name)
        if task := executor.task:
            del self._by_task[task.task_id]
            self._pending.append(Failure(task.task_id, failure) if failure else Lost(task.task_id))
