import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rendler.common.errors import InputError
from rendler.mesos.events import Envelope
from rendler.mesos.masters import Masters
from rendler.mesos.messages import Resource, Scalar
from rendler.mesos.resources import Amount, Pool, usable_by
from rendler.mesos.wire import WireError, records
from tests.support.command import ROOT

TRACES = sorted((ROOT / "tests/support/mesos/traces").glob("*.scheduler.jsonl"))


@given(st.lists(st.binary(min_size=1, max_size=30)), st.data())
def test_records_are_found_wherever_the_chunks_end(sent, data):
    stream = b"".join(b"%d\n%s" % (len(each), each) for each in sent)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)))))
    chunks = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert list(records(chunks)) == sent


@pytest.mark.parametrize("stream", [b"<html>", b"\n", b"-1\n", b"1" * 20, b"2\n{}x"])
def test_another_protocol_is_noticed_at_once(stream):
    with pytest.raises(WireError):
        list(records([stream]))


def test_every_event_of_a_real_master_is_read():
    lines = [json.loads(line) for trace in TRACES for line in trace.read_text().splitlines()]
    recorded = [line["event"] for line in lines if "event" in line]
    assert len(recorded) > 70
    for event in recorded:
        envelope = msgspec.json.decode(json.dumps(event), type=Envelope)
        filled = [name for name, value in msgspec.structs.asdict(envelope).items() if value]
        assert filled == ([] if event["type"] == "HEARTBEAT" else [event["type"].lower()])


def test_reserved_resources_are_used_first_and_keep_their_names():
    def cpus(value, role):
        return Resource("cpus", "SCALAR", Scalar(value), role)

    offered = [cpus(1, "*"), cpus(0.3, "web"), Resource("ports", "RANGES")]
    pool = Pool(offered)
    assert pool.take(Amount(100)) == (cpus(0.1, "web"),)
    assert pool.take(Amount(700)) == (cpus(0.2, "web"), cpus(0.5, "*"))
    totals = [Amount.of(usable_by(role, offered)).millicpus for role in ("web/qa", "webby", "*")]
    assert totals == [1300, 1000, 1000]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("mesos", "mesos:5050"),
        (" http://m.test:5051/#/frameworks ", "m.test:5051"),
        ("master@10.0.0.1:5050", "10.0.0.1:5050"),
        ("https://a,[::1]:1/", "https://a:5050,[::1]:1"),
        ("zk://me:p@ss/@a:2181,b:2181/mesos", "zk://a:2181,b:2181/mesos"),
    ],
)
def test_each_form_of_master_address_is_parsed(text, shown, tmp_path):
    (tmp_path / "zk").write_text(f"{text}\r\n", "utf-8-sig")
    assert str(Masters.parse(text)) == str(Masters.parse(f"file://{tmp_path}/zk")) == shown
    assert "p@ss" not in repr(Masters.parse(text))


@pytest.mark.parametrize("text", ["", "a b", "a:0", "ftp://a", "zk://a", "a,", "a:5050/x", "é"])
def test_a_bad_master_address_is_refused(text):
    with pytest.raises(InputError):
        Masters.parse(text)
