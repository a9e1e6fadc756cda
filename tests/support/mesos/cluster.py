"""What a test holds: a master, its agents, the faults to inflict and the records to read."""

import time
from functools import partial
from pathlib import Path

from tests.support.mesos import endpoints, executor_api, state
from tests.support.mesos.agent import Agent
from tests.support.mesos.launcher import Launcher
from tests.support.mesos.loop import Loop
from tests.support.mesos.master import Master
from tests.support.mesos.resources import Resources
from tests.support.mesos.wire import Server


class Cluster:
    def __init__(
        self,
        folder,
        *,
        heartbeat=15.0,
        offer_interval=1.0,
        resend=10.0,
        registration_timeout=60.0,
        credentials=None,
        tls=None,
        executor_tokens=False,
        clock=None,
    ):
        self.folder = Path(folder).resolve()
        self.heartbeat, self.offer_interval, self.resend = heartbeat, offer_interval, resend
        self.registration_timeout = registration_timeout
        self.credentials, self.executor_tokens = credentials, executor_tokens
        self.clock = clock
        self.port = 0
        self.agents = []
        self._tls = tls
        self._servers = []

        self.operator_api = True
        self.offers_to_rescind = 0
        self.suffixes_to_swallow = []

        self.calls = []
        self.messages = []
        self.updates = []
        self.complaints = []
        self.offers = []
        self.peak_cpus = 0

    def __enter__(self):
        self.loop = Loop()
        self.clock = self.clock or self.loop
        self.launcher = Launcher()
        self.loop.run(self._start_master)
        return self

    def __exit__(self, *_):
        try:
            self.loop.run(self._stop_everything)
        finally:
            self.launcher.close()
            self.loop.close()
        if self.loop.errors:
            raise RuntimeError("The stand-in for Mesos has a bug") from self.loop.errors[0]

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def add_agent(
        self,
        cpus=2,
        mem=4096,
        *,
        hostname=None,
        attributes=None,
        reserved=None,
        environment=None,
        ip=None,
        tls=None,
    ):
        resources = Resources.scalars({"cpus": cpus, "mem": mem, "disk": 10000})
        for role, amounts in (reserved or {}).items():
            resources += Resources.scalars(amounts, role)
        details = hostname or "localhost", ip or "127.0.0.1", attributes or {}, environment or {}

        async def add():
            server = await self._listen(lambda request: executor_api.serve(agent, request), tls)
            agent = Agent(
                self, f"{self.master.id}-S{len(self.agents)}", server, resources, *details
            )
            self.agents.append(agent)
            self._register(self.master, agent)
            return agent

        return self.loop.run(add)

    def state(self):
        """What the master's /state shows, without the need for credentials or a certificate."""
        return self.loop.run(lambda: state.of_master(self.master))

    def follower(self):
        server = self.loop.run(self._listen, partial(endpoints.follow, self), self._tls)
        return f"127.0.0.1:{server.port}"

    def stop_master(self):
        self.loop.run(self._stop_master)

    def start_master(self, agents_return_after=1.0):
        self.loop.run(self._start_master, agents_return_after)

    def restart_master(self, downtime=1.0, agents_return_after=1.0):
        self.stop_master()
        time.sleep(downtime)
        self.start_master(agents_return_after)

    def mute_streams(self):
        self.loop.run(lambda: [setattr(stream, "muted", True) for stream in self._streams()])

    def break_streams(self):
        self.loop.run(lambda: [stream.cut() for stream in self._streams()])

    def rescind_next(self, count):
        self.loop.run(setattr, self, "offers_to_rescind", count)

    def swallow_next(self, suffix):
        """The task stays queued on its agent, which therefore answers a KILL by itself."""
        self.loop.run(self.suffixes_to_swallow.append, suffix)

    def _streams(self):
        return [each.stream for each in self._master_server.connections if each.stream]

    async def _listen(self, handle, tls, port=0):
        self._servers.append(server := await Server(handle).listen(tls, port))
        return server

    async def _start_master(self, agents_return_after=0):
        given_up = self.master.unreachable if self.port else set()
        self.master = Master(self, {agent.id for agent in self.agents} - given_up)
        self.master.unreachable |= given_up
        lead = partial(endpoints.lead, self.master)
        self._master_server = await self._listen(lead, self._tls, self.port)
        self.port = self._master_server.port
        for agent in self.agents:
            self.clock.later(agents_return_after, self._register, self.master, agent)

    def _register(self, master, agent):
        if master.alive and agent.alive:
            master.register(agent)

    def _stop_master(self):
        self._master_server.close()
        self.master.die()

    def _stop_everything(self):
        self.master.die()
        for agent in self.agents:
            agent.alive = False
        for server in self._servers:
            server.close()
