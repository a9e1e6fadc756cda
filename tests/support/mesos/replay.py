"""Makes the calls of a pair of traces again, as the scheduler and as the executor.

The cluster's clock stands still but for the replay, and the stand-in sends all that a call causes
before it answers. So the outcome does not depend on how fast the machine is.
"""

import json
import shlex
import sys
import time
from pathlib import Path

from tests.support.mesos import Cluster
from tests.support.mesos.peer import ManualClock, Subscription, post
from tests.support.mesos.trace import Names, Side, read_pair, tick_phase

PUPPET = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("puppet.py"))])
_STEP = 0.02


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "What was waited for did not happen"
        time.sleep(0.005)
    return result


class Replay:
    def __init__(self, name, folder):
        scheduler_lines, executor_lines = read_pair(name)
        self.scheduler = Side(scheduler_lines, "/api/v1/scheduler")
        self.executor = Side(executor_lines, "/api/v1/executor")
        self.names = Names({"toy-executor": PUPPET, "WORK_DIR": str(folder.resolve())})
        self.environment = None
        self._clock = ManualClock()
        self._start = 1 - tick_phase(scheduler_lines)
        self._cluster = Cluster(folder, clock=self._clock)
        self._stream_ids = []
        self._rival = None

    def run(self):
        with self._cluster as cluster:
            self._agent = cluster.add_agent()
            self.names.ports = {5050: cluster.port, 5051: self._agent.port}
            cluster.loop.run(self._clock.advance, self._start)
            while sides := [side for side in (self.scheduler, self.executor) if side.steps]:
                ready = [side for side in sides if side.is_ready(self._now)]
                if ready:
                    side = min(ready, key=lambda side: side.steps[0]["t"])
                    self._act(side, side.steps.pop(0))
                elif self._now > min(side.steps[0]["t"] for side in sides) + 1:
                    break  # What the next call answers never came. The comparison will show it.
                else:
                    cluster.loop.run(self._clock.advance, _STEP)
                self._listen()
        return self

    @property
    def _now(self):
        return self._clock.now() - self._start

    def _listen(self):
        self._cluster.loop.run(self._clock.advance, 0)
        for side in (self.scheduler, self.executor):
            for event in side.stream.take() if side.stream else []:
                side.hear(event, self._now, self.names)

    def _act(self, side, line):
        if "call" in line:
            self._call(side, line)
        elif "environment" in line:
            shown = self._agent.started[0].sandbox / "environment.json"
            until(shown.exists)
            self.environment = json.loads(shown.read_text())
        elif "remark" in line:
            self._inflict(line["remark"])
        elif line.get("event", {}).get("type") == "FAILURE":
            self._let_exit(line["event"]["failure"])
        elif line.get("stream") == "broken" and side is self.executor:
            self._agent.kill()  # That is how each recording ended that shows this.

    def _call(self, side, line):
        call = self.names.live(line["call"])
        address = self._cluster.address if side is self.scheduler else self._agent.address
        if call["type"] == "SUBSCRIBE":
            side.stream = Subscription(address, side.path, call)
            if stream_id := side.stream.headers.get("Mesos-Stream-Id"):
                self.names.learn(line["headers"]["Mesos-Stream-Id"], stream_id)
                self._stream_ids.append(stream_id)
            side.answers.append({"status": side.stream.status, "headers": side.stream.headers})
            return
        status, body = post(address, side.path, call, self._headers(side, line.get("body", "")))
        side.answers.append({"status": status} | ({"body": body} if body else {}))

    def _headers(self, side, refusal):
        """The traces lack a call's headers, but a refusal tells what was wrong with them."""
        if side is self.executor or "should include the 'Mesos-Stream-Id'" in refusal:
            return {}
        if refusal.startswith("The stream ID"):
            return {"Mesos-Stream-Id": refusal.split("'")[1]}
        return {"Mesos-Stream-Id": self._stream_ids[-1]}

    def _let_exit(self, failure):
        for executor in self._agent.started:
            if executor.id == failure["executor_id"]["value"]:
                (executor.sandbox / f"exit-{failure['status'] >> 8}").touch()
                until(lambda executor=executor: executor.state == "TERMINATED")

    def _inflict(self, remark):
        cluster = self._cluster
        if remark.startswith("the scheduler drops its connection"):
            self.scheduler.hear(self.scheduler.stream.close(), self._now, self.names)
            until(lambda: not cluster.state()["frameworks"][0]["connected"])
        elif remark.startswith("the agent is killed"):
            self._agent.kill()
        elif remark.startswith("the master is killed"):
            cluster.restart_master(0, agents_return_after=60)  # Not within the recording.
        elif remark.startswith("a second scheduler subscribes"):
            # Its calls are not in the trace. The executor's SHUTDOWN shows its TEARDOWN.
            calls = [line["call"] for line in self.scheduler.lines if "call" in line]
            call = self.names.live([call for call in calls if call["type"] == "SUBSCRIBE"][-1])
            self._rival = Subscription(cluster.address, self.scheduler.path, call)
            self._stream_ids.append(self._rival.headers["Mesos-Stream-Id"])
            self.scheduler.steps.append({"t": self._now + 1, "remark": "the second one leaves"})
        elif remark == "the second one leaves":
            framework_id = self._rival.take()[0]["subscribed"]["framework_id"]
            call = {"type": "TEARDOWN", "framework_id": framework_id}
            post(cluster.address, self.scheduler.path, call, self._headers(self.scheduler, ""))
            self._rival.close()
