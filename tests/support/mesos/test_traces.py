"""The stand-in must answer the recorded calls as Mesos did, word for word and on time."""

import json
import re

import pytest

from tests.support.mesos.replay import Replay

pytestmark = pytest.mark.slow
NAMES = [
    "one-task",
    "mistakes",
    "unacknowledged",
    "executor-failures",
    "scheduler-failover",
    "agent-lost",
    "master-restart",
]


@pytest.fixture(scope="module", params=NAMES)
def replay(request, tmp_path_factory):
    return Replay(request.param, tmp_path_factory.mktemp("mesos")).run()


def comparable(lines):
    """Heartbeats go last, since the first one races with the first offer."""
    text = json.dumps(sorted(lines, key=lambda line: line["event"]["type"] == "HEARTBEAT"))
    lines = json.loads(re.sub(r'"(timestamp|executor_pid)": [\d.]+', r'"\1": 0', text))
    return [line["event"] for line in lines], [line["t"] for line in lines]


def assert_same(heard, expected):
    (events, times), (expected_events, expected_times) = comparable(heard), comparable(expected)
    assert events == expected_events
    assert times == pytest.approx(expected_times, abs=0.15)


def test_the_scheduler_hears_what_it_heard_from_mesos(replay):
    assert_same(replay.scheduler.heard, replay.names.live(replay.scheduler.expected))


def test_the_executor_hears_what_it_heard_from_mesos(replay):
    heard, expected = replay.executor.heard, replay.names.live(replay.executor.expected)
    # The recorded executor did not live to log the end of its stream, or what followed a last call.
    unlogged = ["ACKNOWLEDGED", "ended"] if "call" in replay.executor.lines[-1] else ["ended"]
    assert [line["event"]["type"] for line in heard[len(expected) :]] in ([], unlogged)
    assert_same(heard[: len(expected)], expected)


@pytest.mark.parametrize("who", ["scheduler", "executor"])
def test_calls_get_the_answers_that_mesos_gave(replay, who):
    side = getattr(replay, who)
    expected = [
        {key: line[key] for key in ("status", "headers", "body") if key in line}
        for line in side.lines
        if "call" in line
    ]
    assert side.answers == replay.names.live(expected)


def test_the_executor_has_the_same_environment(replay):
    recorded = replay.names.live(replay.executor.lines[0])
    set_by_bash = {"SHLVL", "_"}  # where that is /bin/sh
    assert sorted(replay.environment.keys() - set_by_bash) == recorded["all_names"]
    assert replay.environment.items() >= recorded["environment"].items()
