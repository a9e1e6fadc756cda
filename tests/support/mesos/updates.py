"""An agent's status updates: one line per task, whose head is sent until it is acknowledged."""

from collections import defaultdict, deque

from tests.support.mesos.messages import TERMINAL

_LONGEST_PAUSE = 600


class _Line:
    def __init__(self):
        self.waiting = deque()
        self.seen = set()
        self.timer = None

    def stop(self):
        if self.timer:
            self.timer.cancel()


class Updates:
    def __init__(self, agent):
        self._agent = agent
        self._cluster = agent.cluster
        self._lines = defaultdict(_Line)  # by (framework id, task id)

    def add(self, framework_id, status):
        key = framework_id, status["task_id"]["value"]
        line = self._lines[key]
        if status["uuid"] not in line.seen:
            line.seen.add(status["uuid"])
            line.waiting.append(status)
            if len(line.waiting) == 1:
                self._send(key, self._cluster.resend)

    def acknowledge(self, framework_id, task_id, uuid):
        key = framework_id, task_id
        line = self._lines.get(key)
        if not line or not line.waiting or line.waiting[0]["uuid"] != uuid:
            return
        line.stop()
        if line.waiting.popleft()["state"] in TERMINAL:
            del self._lines[key]
            self._agent.forget_task(framework_id, task_id)
        elif line.waiting:
            self._send(key, self._cluster.resend)

    def resume(self):
        for key, line in list(self._lines.items()):
            if line.waiting:
                self._send(key, self._cluster.resend)

    def drop(self, framework_id):
        for key in [key for key in self._lines if key[0] == framework_id]:
            self._lines.pop(key).stop()

    def _send(self, key, pause):
        line = self._lines[key]
        line.stop()
        if not self._agent.master:
            return
        status = line.waiting[0]
        line.timer = self._cluster.clock.later(
            pause, self._send, key, min(2 * pause, _LONGEST_PAUSE)
        )
        latest_state = status["state"]
        if executor := self._agent.executor_of(*key):
            task = executor.tasks[key[1]]
            task.forwarded, latest_state = status, task.state
        self._agent.master.status_update(key[0], status, latest_state)
