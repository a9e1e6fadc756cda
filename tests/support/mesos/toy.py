"""A toy framework, with which the stand-in is tested where the traces are silent."""

import getpass

from tests.support.mesos.peer import Subscription, post

PATH = "/api/v1/scheduler"


def cpus(amount, **more):
    return {"name": "cpus", "type": "SCALAR", "scalar": {"value": amount}, **more}


def pass_time(cluster, seconds):
    cluster.loop.run(cluster.clock.advance, seconds)


class Toy:
    def __init__(self, cluster, headers=None, **info):
        self._cluster, self._headers = cluster, headers or {}
        capabilities = [{"type": "MULTI_ROLE"}, {"type": "PARTITION_AWARE"}]
        usual = {"user": getpass.getuser(), "name": "toy", "roles": ["*"]}
        info = usual | {"capabilities": capabilities} | info
        call = {"type": "SUBSCRIBE", "framework_id": info.get("id")}
        call["subscribe"] = {"framework_info": info}
        self.stream = Subscription(cluster.address, PATH, call, headers)
        self._events = self.stream.take(wait=30)
        self.id = self._events[0].get("subscribed", {}).get("framework_id")

    def call(self, kind, **content):
        call = {"type": kind, "framework_id": self.id, kind.lower(): content}
        headers = self._headers | {"Mesos-Stream-Id": self.stream.headers["Mesos-Stream-Id"]}
        return post(self._cluster.address, PATH, call, headers)

    def heard(self, kind, wait=False):
        """Takes the events of one kind that have come."""
        self._cluster.loop.run(lambda: None)  # Whatever is under way has then been sent.
        self._events += self.stream.take()
        while wait and not any(event["type"] == kind for event in self._events):
            events = self.stream.take(wait=30)
            assert events, f"No {kind} came"
            self._events += events
        found = [event.get(kind.lower()) for event in self._events if event["type"] == kind]
        self._events = [event for event in self._events if event["type"] != kind]
        return found

    def offers(self):
        return [offer for event in self.heard("OFFERS") for offer in event["offers"]]

    def fates(self, wait=False):
        statuses = [update["status"] for update in self.heard("UPDATE", wait)]
        return [(status["state"], status.get("reason")) for status in statuses]

    def launch(self, offers, command="exec sleep 600", resources=None, name="t", **executor):
        task = {
            "name": name,
            "task_id": {"value": name},
            "agent_id": offers[0]["agent_id"],
            "resources": resources or [cpus(0.1)],
            "executor": {"executor_id": {"value": "e"}, "command": {"value": command}} | executor,
            "data": "c2VjcmV0",
        }
        return self.call(
            "ACCEPT",
            offer_ids=[offer["id"] for offer in offers],
            operations=[{"type": "LAUNCH", "launch": {"task_infos": [task]}}],
            filters={"refuse_seconds": 0},
        )
