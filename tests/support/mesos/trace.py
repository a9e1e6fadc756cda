"""A recorded trace, and the names that differ between it and a replay."""

import json
import re
from pathlib import Path

TRACES = Path(__file__).with_name("traces")
_ALLOCATING = ("SUBSCRIBE", "REVIVE")


def read_pair(name):
    """The scheduler's lines and the executor's, both on the scheduler's clock."""
    scheduler, executor = (
        [json.loads(text) for text in (TRACES / f"{name}.{who}.jsonl").read_text().splitlines()]
        for who in ("scheduler", "executor")
    )
    sent = next(line for line in executor if "update" in line.get("call", {}))
    uuid = sent["call"]["update"]["status"]["uuid"]
    offset = next(line["t"] for line in scheduler if uuid in json.dumps(line)) - sent["t"]
    return scheduler, [line | {"t": line["t"] + offset} for line in executor]


def tick_phase(lines):
    """When in each second the recorded master made its offers: the first that no call caused."""
    caused = [line["t"] for line in lines if line.get("call", {}).get("type") in _ALLOCATING]
    for line in lines:
        is_offer = line.get("event", {}).get("type") == "OFFERS"
        if is_offer and all(abs(line["t"] - time) > 0.1 for time in caused):
            return line["t"] % 1
    return 0.9


def _status(event):
    return event.get("update", {}).get("status", {})


def _chosen_names(event):
    """What Mesos makes up anew in each run."""
    subscribed, status = event.get("subscribed", {}), _status(event)
    ids = [subscribed.get("framework_id"), subscribed.get("container_id")]
    for offer in event.get("offers", {}).get("offers", []):
        ids += [offer["id"], offer["agent_id"]]
    names = [each["value"] for each in ids if each]
    if "master_info" in subscribed:
        names.append(subscribed["master_info"]["id"])
    if status.get("source") == "SOURCE_AGENT":
        names.append(status.get("uuid", ""))
    return names


class Names:
    def __init__(self, known):
        self._live = known
        self.ports = {}

    def learn(self, recorded, live):
        """The first meaning stays, so that a name which changes later shows as a difference."""
        self._live.setdefault(recorded, live)

    def live(self, recorded):
        names = {old: json.dumps(new)[1:-1] for old, new in self._live.items()}
        for old, new in self.ports.items():
            names |= {f'"port": {old}': f'"port": {new}', f".1:{old}": f".1:{new}"}
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return json.loads(re.sub(pattern, lambda match: names[match[0]], json.dumps(recorded)))


class Side:
    """The scheduler's or the executor's part: what it is to do, and what it has heard."""

    def __init__(self, lines, path):
        self.lines, self.path = lines, path
        self.steps = list(lines)
        self.expected = [
            {"t": line["t"], "event": line.get("event") or {"type": line["stream"]}}
            for line in lines
            if "event" in line or "stream" in line
        ]
        self.stream = None
        self.answers = []
        self.heard = []

    def _heard_of(self, kind):
        return sum(line["event"]["type"] == kind for line in self.heard)

    def is_ready(self, now):
        """A call waits for the offers, updates and orders before it, to which it may be the answer.

        Other events may be its own effects, since a call was logged only when its answer came.
        """
        line = self.steps[0]
        if line["t"] > now + 1e-6:
            return False
        event = line.get("event", {})
        if event.get("type") not in ("OFFERS", "LAUNCH", "KILL") and "uuid" not in _status(event):
            return True
        earlier = self.lines[: len(self.lines) - len(self.steps)]
        count = sum(each.get("event", {}).get("type") == event["type"] for each in earlier)
        return self._heard_of(event["type"]) > count

    def hear(self, event, now, names):
        alike = [line["event"] for line in self.expected if line["event"]["type"] == event["type"]]
        for recorded in alike[self._heard_of(event["type"]) :][:1]:
            for pair in zip(_chosen_names(recorded), _chosen_names(event), strict=False):
                names.learn(*pair)
        self.heard.append({"t": now, "event": event})
