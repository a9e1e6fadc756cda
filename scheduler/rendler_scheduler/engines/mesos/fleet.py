"""The executors that the framework has, and what Mesos's events mean for their tasks.

A task is blamed for its executor's end only if it was running. An agent is blamed for executors
that cannot start or cannot work, and is then left out of that role for a while.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rendler.mesos import events
from rendler.mesos.messages import TaskStatus
from rendler.mesos.resources import Amount
from rendler.model.reasons import Why
from rendler_executors.cluster import protocol
from rendler_executors.messages import Breakdown, Failure, Kind, Lost, RenderResult, Reply, Task
from rendler_executors.process import how_it_ended
from rendler_scheduler.core.events import Role, Started
from rendler_scheduler.engines.cluster.machines import MAX_FAILED_STARTS, EnvironmentCheck
from rendler_scheduler.engines.engine import Notice
from rendler_scheduler.engines.mesos import sizes
from rendler_scheduler.engines.mesos.state import Agent, Assignment, Executor

IDLE_SECONDS = 10
FROZEN_AGENT_SECONDS = 90
# An agent repeats an update after 10 s. What has not come by this time will not.
LATE_UPDATE_SECONDS = 15
_UNDER_WAY = ("TASK_STAGING", "TASK_STARTING", "TASK_RUNNING", "TASK_KILLING")
# These end a task before it reaches its executor, which may be healthy.
_UNDELIVERED = ("TASK_DROPPED", "TASK_ERROR")
_RECONCILED_FAILURE = ("TASK_FAILED", "REASON_RECONCILIATION")
_SHELL_STATUSES = {126: "may not be run", 127: "was not found"}
_NOT_FETCHED = (
    "Its executor does not fetch its tasks from the scheduler's endpoint, which keeps a login off "
    "the network. Upgrade it: see 'Fetching a task' in docs/executors.md."
)


@dataclass(frozen=True)
class ShutDown:
    """Ask Mesos to shut this executor down."""

    executor_id: str
    agent_id: str


@dataclass(frozen=True)
class AcceptToken:
    """Have the endpoint accept an executor's own token."""

    token_digest: str


Steps = Iterator[Reply | Started | Notice | ShutDown | AcceptToken]


class Fleet:
    def __init__(self, silence: float, first_silence: float, *, has_plain_tasks: bool) -> None:
        """The seconds that a busy executor may be silent, and one that has yet to start a task."""
        self._silence, self._first_silence = silence, first_silence
        self._has_plain_tasks = has_plain_tasks
        self.now = 0.0
        self.agents: dict[str, Agent] = {}
        self.executors: dict[str, Executor] = {}
        self.by_task: dict[str, Executor] = {}
        self.answered_at: dict[Role, float] = {}
        self.held = Amount()  # by all executors, with the room beside them
        self.changes = 0  # counts events that may change which render environments are available
        self._live: dict[Role, set[Executor]] = defaultdict(set)
        self._environments = EnvironmentCheck(self.agents)
        self._sizes = dict(sizes.EXECUTORS)

    def size(self, role: Role) -> Amount:
        return self._sizes[role.kind]

    def live(self, role: Role) -> Collection[Executor]:
        return self._live[role]

    def task(self, task_id: str) -> Task | None:
        """Any thread may ask."""
        executor = self.by_task.get(task_id)
        assignment = executor.tasks.get(task_id) if executor else None
        return assignment.task if assignment else None

    def add(self, executor: Executor) -> None:
        executor.is_admitted = self._has_plain_tasks
        self.executors[executor.id] = executor
        executor.agent.executors.append(executor)
        self._live[executor.role].add(executor)
        self.held += executor.size + sizes.ROOM
        self.changes += 1

    def assign(self, task: Task, executor: Executor) -> None:
        if not executor.tasks:
            executor.heard_at = self.now
        executor.tasks[task.task_id] = Assignment(task)
        self.by_task[task.task_id] = executor

    def on_message(self, message: bytes) -> Steps:
        if (task_id := protocol.task_id_in(message)) in self.by_task:
            yield from self._on_answer(task_id, message)

    def on_update(self, status: TaskStatus) -> Steps:
        task_id = status.task_id.value
        if (executor := self.by_task.get(task_id)) is None:
            if status.state in _UNDER_WAY and status.executor_id and status.agent_id:
                yield from self.on_executor_seen(status.executor_id.value, status.agent_id.value)
            return
        assignment = executor.tasks[task_id]
        assignment.is_unconfirmed = False
        if status.source == "SOURCE_EXECUTOR":
            executor.agent.heard_at = self.now
        is_reconciled_failure = (status.state, status.reason) == _RECONCILED_FAILURE
        if status.source == "SOURCE_EXECUTOR" and not executor.is_admitted:
            yield from self._on_first_update(executor, status)
        elif status.state == "TASK_RUNNING":
            assignment.has_started = executor.has_started = True
            self._note_progress(executor, task_id)
            yield Started(task_id)
        elif status.state in _UNDER_WAY:
            return
        elif status.data:
            yield from self._on_answer(task_id, status.data)
        elif status.state == "TASK_FINISHED" or is_reconciled_failure:
            # A reconciled state comes without the data, which the real update will bring.
            assignment.due = self.now + LATE_UPDATE_SECONDS
        else:
            yield from self._on_task_failure(executor, status)

    def on_executor_seen(self, executor_id: str, agent_id: str) -> Steps:
        """It may be an earlier scheduler's, or one that was given up and has come back."""
        if executor_id not in self.executors:
            yield ShutDown(executor_id, agent_id)

    def on_exit(self, event: events.Exit) -> Steps:
        """An executor's tasks end with their own updates, which follow this event."""
        if event.executor_id:
            if executor := self.executors.get(event.executor_id.value):
                self._mark_ended(executor)
                executor.exit_status = event.status or 0
        elif agent := event.agent_id and self.agents.pop(event.agent_id.value, None):
            for executor in list(agent.executors):
                yield from self.stop(executor)

    def on_reconnection(self) -> None:
        """The time without a subscription does not count as an executor's silence."""
        for executor in self.executors.values():
            executor.heard_at = self.now
            for assignment in executor.tasks.values():
                assignment.is_unconfirmed = True

    def check(self) -> Steps:
        """Apply the timeouts."""
        for executor in list(self.executors.values()):
            for task_id in [k for k, v in executor.tasks.items() if v.due and v.due < self.now]:
                yield self._end(Failure(task_id, "The executor finished without a result."))
            quiet = self.now - executor.heard_at
            if executor.ended_at is not None:
                is_over = executor.exit_status is not None and not executor.tasks
                if is_over or self.now - executor.ended_at > LATE_UPDATE_SECONDS:
                    yield from self._remove(executor)
            elif not executor.tasks and quiet > IDLE_SECONDS:
                yield from self.stop(executor)
            elif quiet > (self._silence if executor.has_started else self._first_silence):
                executor.start_error = f"Its executor said nothing for {quiet:.0f} s."
                yield from self.stop(executor, failure="The executor stopped answering.")
                yield from self._exclude_if_frozen(executor)

    def stop(self, executor: Executor, failure: str | None = None) -> Steps:
        self._mark_ended(executor)
        yield ShutDown(executor.id, executor.agent.id)
        yield from self._release(executor, failure)

    def _mark_ended(self, executor: Executor) -> None:
        executor.ended_at = self.now
        self._live[executor.role].discard(executor)
        self.changes += 1

    def _on_first_update(self, executor: Executor, status: TaskStatus) -> Steps:
        if status.state != "TASK_STARTING":
            yield from self._on_answer(status.task_id.value, status.data)
        elif status.data:
            executor.is_admitted = True
            yield AcceptToken(status.data.decode(errors="replace").strip().lower())

    def _on_answer(self, task_id: str, encoded: bytes) -> Steps:
        executor = self.by_task[task_id]
        agent, role = executor.agent, executor.role
        answer = protocol.unpack_answer(executor.tasks[task_id].task, encoded)
        if not (executor.is_admitted or isinstance(answer, Breakdown)):
            answer = Breakdown(_NOT_FETCHED)  # It has taken the task's address for a page's.
        if isinstance(answer, protocol.Receipt):
            executor.tasks[task_id].due = self.now + LATE_UPDATE_SECONDS
        elif isinstance(answer, Breakdown):
            # If it has done tasks, the fault may be temporary, so the agent gets another try.
            if not executor.has_answered:
                yield from agent.exclude(role, answer.reason, self.now)
            yield from self.stop(executor)
        else:
            executor.note_answer(self.now)
            self.answered_at[role] = self.now
            del agent.failed_starts[role]
            known = agent.environments.get(role)
            if isinstance(answer, RenderResult) and answer.environment != known:
                self.changes += 1
                yield from self._environments.record(agent, role, answer.environment)
            yield self._end(answer)

    def _on_task_failure(self, executor: Executor, status: TaskStatus) -> Steps:
        task_id, message = status.task_id.value, status.message.partition("\n")[0] or status.state
        if status.source == "SOURCE_EXECUTOR" and status.state == "TASK_FAILED":
            executor.note_answer(self.now)
            why = Why.OTHER(text=message).why
            yield self._end(Failure(task_id, f"The executor failed: {message}", why=why))
            return
        has_failed = status.state == "TASK_FAILED"
        if status.source == "SOURCE_AGENT" or status.state == "TASK_ERROR":
            advice = " (see --containerizer)" * bool(executor.info.container)
            executor.start_error = f"Mesos says: {message.rstrip('.')}{advice}."
        is_healthy = status.state in _UNDELIVERED or status.source == "SOURCE_EXECUTOR"
        failure = None
        if has_failed and executor.tasks[task_id].has_started:
            failure = self._cause_of_death(executor, status)
        yield self._end(Failure(task_id, failure) if failure else Lost(task_id))
        if executor.is_live and not (is_healthy and (executor.has_started or executor.tasks)):
            self._mark_ended(executor)
            yield ShutDown(executor.id, executor.agent.id)
            if status.state in _UNDELIVERED:
                executor.exit_status = 0  # It never ran, so it holds nothing.

    def _cause_of_death(self, executor: Executor, status: TaskStatus) -> str | None:
        """None if the task is to run again with more memory, without using an attempt."""
        if status.reason != "REASON_CONTAINER_LIMITATION_MEMORY":
            return f"The executor {_exit_phrase(executor.exit_status)}."
        agent, kind, had = executor.agent, executor.role.kind, executor.size
        held = sum((each.size + sizes.ROOM for each in agent.executors), agent.spare)
        megabytes = min(had.megabytes * 3 // 2, (held - sizes.ROOM * 2).megabytes)
        if megabytes > self._sizes[kind].megabytes:
            self._sizes[kind] = Amount(had.millicpus, megabytes)
        if self._sizes[kind] != had:
            return None
        what = "browser" if kind is Kind.RENDER else "executor"
        return f"The {what} needed more than the {had.megabytes:,} MB that its agent could give."

    def _remove(self, executor: Executor) -> Steps:
        agent, role, status = executor.agent, executor.role, executor.exit_status
        yield from self._release(executor, f"The executor {_exit_phrase(status)}.")
        del self.executors[executor.id]
        agent.executors.remove(executor)
        self.held -= executor.size + sizes.ROOM
        self.changes += 1
        if executor.has_started or not (reason := executor.start_error):
            return
        agent.failed_starts[role] += 1
        code = os.waitstatus_to_exitcode(status) if status and status > 0 else 0
        command = f"The executor's command, {executor.info.command.value},"
        if code in _SHELL_STATUSES:
            reason = f"{command} {_SHELL_STATUSES[code]} (see --executor-command)."
        elif code > 0:
            reason = f"{command} {_exit_phrase(status)}. Its stderr is in Mesos's sandbox."
        if code in _SHELL_STATUSES or agent.failed_starts[role] >= MAX_FAILED_STARTS:
            yield from agent.exclude(role, reason, self.now)

    def _exclude_if_frozen(self, silent: Executor) -> Steps:
        """The master goes on offering a frozen agent for over a minute."""
        agent, role = silent.agent, silent.role
        others = (each for each in self.agents.values() if each is not agent)
        is_frozen = self.now - agent.heard_at > self._silence
        if is_frozen and any(not each.why_excluded(role, self.now) for each in others):
            if self.now >= agent.silent_until:
                yield Notice(f"{agent.hostname} is left out for a while: it has fallen silent.")
            agent.silent_until = self.now + FROZEN_AGENT_SECONDS

    def _release(self, executor: Executor, failure: str | None) -> Steps:
        for task_id, assignment in list(executor.tasks.items()):
            was_running = assignment.has_started and not (
                assignment.due or assignment.is_unconfirmed
            )
            yield self._end(Failure(task_id, failure) if failure and was_running else Lost(task_id))

    def _end(self, reply: Reply) -> Reply:
        executor = self.by_task.pop(reply.task_id)
        self._note_progress(executor, reply.task_id)
        del executor.tasks[reply.task_id]
        return reply

    def _note_progress(self, executor: Executor, task_id: str) -> None:
        """Only its oldest task counts, so that one which never arrived is noticed."""
        oldest = next((key for key, each in executor.tasks.items() if not each.due), task_id)
        if task_id == oldest:
            executor.heard_at = self.now


def _exit_phrase(status: int | None) -> str:
    return how_it_ended(os.waitstatus_to_exitcode(status)) if status and status > 0 else "ended"
