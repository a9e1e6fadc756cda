"""The real core and the real Mesos engine, on a made-up cluster with a made-up clock."""

import itertools
from dataclasses import dataclass, field

import msgspec

from rendler.mesos import events, messages
from rendler.mesos.messages import Id
from rendler.mesos.resources import Amount
from rendler.model.cluster import Cluster
from rendler_executors.cluster.protocol import EndpointInfo
from rendler_executors.messages import Breakdown, Failure, Kind, RenderResult
from rendler_scheduler.core.events import Launch
from rendler_scheduler.engines.engine import Notice, Status
from rendler_scheduler.engines.mesos.engine import MesosEngine
from tests.support.world import World

STEP = 0.1
SECONDS = {Kind.CRAWL: 0.1, Kind.RENDER: 0.5, Kind.COMPARE: 0.1}


@dataclass(eq=False)
class Machine:
    cpus: float = 2
    mem: int = 4096
    fonts: str = "usual"
    version: str = "1"
    lacks: str | None = None  # a browser
    has_route: bool = True
    is_frozen: bool = False
    taken: Amount = field(default_factory=Amount)  # by other frameworks
    processes: dict = field(default_factory=dict)
    rendered: int = 0

    @property
    def total(self):
        return Amount(round(self.cpus * 1000), self.mem)

    @property
    def held(self):
        infos = [info for each in self.processes.values() for info in [each.info, *each.tasks]]
        return Amount.of(resource for info in infos for resource in info.resources)


@dataclass
class Process:
    info: messages.ExecutorInfo
    busy_until: float  # It is starting, or working on its first task.
    tasks: list = field(default_factory=list)
    is_running: bool = False
    has_sent_digest: bool = False


def resources(amount):
    values = {"cpus": amount.millicpus / 1000, "mem": amount.megabytes}
    return tuple(messages.Resource(k, "SCALAR", messages.Scalar(v)) for k, v in values.items())


class Simulation:
    """It is the engine's framework, master and work, all in one."""

    id, endpoint_info, is_connected = (
        "framework",
        EndpointInfo("https://scheduler.test", "token"),
        True,
    )

    def __init__(self, web, plan, machines, **options):
        self.world, self.master = World(web, plan), self
        self.machines = {f"m{number}": each for number, each in enumerate(machines)}
        self.now, self.peak_cpus, self.notices, self.replies = 0.0, 0, [], []
        self._inbox, self._offers = [events.Subscribed(Id(self.id))], {}
        self._offer_ids, self._offer_at, self._suppressed = itertools.count(), 0, False
        cluster = Cluster(master="master.test", **options)
        self.engine = MesosEngine(self, plan, cluster, clock=lambda: self.now)

    def step(self):
        self.now += STEP
        self._work()
        if self.now >= self._offer_at and not self._suppressed:
            self._offer()
        self.world.tick(STEP)
        for pending in self.engine.poll(0):
            if isinstance(pending, Notice):
                self.notices.append(pending.message)
            else:
                self.replies.append(pending)
                self.world.send(pending)
        self.engine.dispatch(self)
        assert not self._offers, "an offer was sat on"

    def run_until(self, condition, seconds=1000):
        while not condition():
            assert self.now < seconds, "it does not get there"
            self.step()

    def finish(self):
        self.run_until(lambda: self.world.core.is_done)
        return self.world.outcomes()

    def lose(self, name):
        for process in self.machines.pop(name).processes.values():
            for info in process.tasks:
                self._update(info, "TASK_LOST", "SOURCE_MASTER")

    def end(self, name, executor_id, reason="REASON_EXECUTOR_TERMINATED", status=9):
        if process := self.machines[name].processes.pop(executor_id, None):
            self._inbox.append(events.Exit(Id(name), Id(executor_id), status))
            for info in process.tasks:
                self._update(info, "TASK_FAILED", "SOURCE_AGENT", reason=reason)

    def running(self, kind=""):
        return [
            (name, executor_id, process)
            for name, machine in self.machines.items()
            for executor_id, process in machine.processes.items()
            if process.is_running and executor_id.startswith(kind)
        ]

    def take(self, offer):
        (answer,) = self.world.send(offer)
        return answer.tasks if isinstance(answer, Launch) else ()

    def wanted(self):
        return self.world.core.dispatcher.wanted()

    def status(self):
        return Status({}, 0, None)

    def receive(self, _):
        received, self._inbox = self._inbox, []
        return received

    def accept(self, offer_ids, tasks):
        machine = self._offers.pop(*offer_ids)
        for task in tasks:
            new = Process(task.executor, self.now + 1)
            process = machine.processes.setdefault(task.executor.executor_id.value, new)
            assert process.info == task.executor
            process.tasks.append(task)
        assert (machine.total - machine.taken).covers(machine.held)
        held = sum(each.held.millicpus for each in self.machines.values())
        self.peak_cpus = max(self.peak_cpus, held / 1000)

    def decline(self, offer_ids, _):
        for offer_id in offer_ids:
            del self._offers[offer_id]

    def suppress(self):
        self._suppressed = True

    def revive(self):
        self._suppressed, self._offer_at = False, self.now

    def shut_down(self, executor_id, agent_id):
        if agent_id in self.machines:
            self.end(agent_id, executor_id, status=0)

    def list_agents(self):
        agents = [
            messages.RegisteredAgent(
                messages.AgentInfo(Id(name), name), True, resources(each.total)
            )
            for name, each in self.machines.items()
        ]
        self._inbox.append(events.AgentList(tuple(agents)))

    def acknowledge(self, *_):
        """Nothing here is sent twice, or lost."""

    reconcile = admit = acknowledge

    def _offer(self):
        self._offer_at, offers = self.now + 1, []
        for name, machine in self.machines.items():
            free = machine.total - machine.taken - machine.held
            if free.millicpus >= 10 or free.megabytes >= 32:
                self._offers[offer_id := Id(str(next(self._offer_ids)))] = machine
                ours = tuple(map(Id, machine.processes))
                offers.append(
                    messages.Offer(offer_id, Id(name), name, None, resources(free), (), ours)
                )
        self._inbox.append(events.Offers(tuple(offers)))

    def _work(self):
        for machine in self.machines.values():
            for process in () if machine.is_frozen else machine.processes.values():
                if process.is_running and self.now >= process.busy_until:
                    process.is_running, info = False, process.tasks.pop(0)
                    answer = msgspec.json.encode(self._answer(info, machine))
                    self._update(info, "TASK_FINISHED", "SOURCE_EXECUTOR", data=answer)
                if process.tasks and self.now >= process.busy_until:
                    if not process.has_sent_digest:
                        process.has_sent_digest, first = True, process.tasks[0]
                        self._update(first, "TASK_STARTING", "SOURCE_EXECUTOR", data=b"digest")
                    seconds = SECONDS[Kind.of(process.tasks[0].name)]
                    process.is_running, process.busy_until = True, self.now + seconds - STEP / 2
                    self._update(process.tasks[0], "TASK_RUNNING", "SOURCE_EXECUTOR")

    def _answer(self, info, machine):
        if (task := self.find_task(info.name)) is None:
            return Failure(info.name, "It is withdrawn.")
        if not machine.has_route and hasattr(task, "url"):
            return Failure(task.task_id, "The network is unreachable.")
        if not isinstance(result := self.world.result_of(task), RenderResult):
            return result
        if (label := task.view.browser.label) == machine.lacks:
            return Breakdown(f"{label} is not installed.")
        machine.rendered += 1
        environment = {"browser": f"{label} {machine.version}", "fonts": machine.fonts}
        return msgspec.structs.replace(result, image=f"blobs/00/{'0' * 64}.png", **environment)

    def _update(self, info, state, source, **more):
        self._inbox.append(events.Update(messages.TaskStatus(info.task_id, state, source, **more)))
