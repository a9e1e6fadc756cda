"""Every way of packing records, whole, cut off and mangled."""

import gzip
import io
import json
import random
import re
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rendler.archive import inflating, limits
from rendler.archive.files import is_archive
from rendler.archive.sources import FileBytes
from tests.support.warcs import (
    answer_to,
    http_head,
    open_index,
    pages_file,
    response,
    warc_bytes,
    write_warc,
    write_zip,
)

DICE = random.Random(1)
BODIES = {f"http://a.test/{n}": DICE.randbytes(300 + 100 * n).hex().encode() for n in range(12)}
URLS = list(BODIES)
RECORDS = [
    response(url, body, fields={"WARC-Record-ID": f"<urn:test:{url[14:]}>"})
    for url, body in BODIES.items()
]
PLAIN, GZIPPED = warc_bytes(*RECORDS, gzipped=False), warc_bytes(*RECORDS)


class Pipe(io.BytesIO):
    """Without `seek`, zipfile puts each member's size after its data, as crawlers do."""

    def seek(self, *_):
        raise OSError


def zipped(members, compression=zipfile.ZIP_STORED, file=io.BytesIO):
    with zipfile.ZipFile(data := file(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return data.getvalue()


def wacz(*how):
    return zipped({"archive/a.warc.gz": GZIPPED, "pages/pages.jsonl": pages_file(URLS)}, *how)


def arc_records():
    yield b"filedesc://a.arc 0.0.0.0 20080430204825 text/plain 4\n1 0\n\n"
    for url, body in BODIES.items():
        block = http_head() + body
        yield f"{url} 192.0.2.1 20080430204825 text/html {len(block)}\n".encode() + block + b"\n"


def in_members(size):
    return b"".join(
        gzip.compress(PLAIN[at : at + size], mtime=0) for at in range(0, len(PLAIN), size)
    )


FORMS = {
    "plain.warc": PLAIN,
    "version-1.0.warc": PLAIN.replace(b"WARC/1.1", b"WARC/1.0"),
    "records.warc.gz": GZIPPED,
    "one-stream.warc.gz": gzip.compress(PLAIN, mtime=0),
    "several-in-a-member.warc.gz": warc_bytes(
        *([b"".join(r[0] for r in RECORDS[n : n + 3])] for n in (0, 3, 6, 9))
    ),
    "members-across-records.warc.gz": in_members(173),
    "plain.arc": b"".join(arc_records()),
    "records.arc.gz": warc_bytes(arc_records()),
    "stored.wacz": wacz(),
    "deflated.wacz": wacz(zipfile.ZIP_DEFLATED),
    "streamed.wacz": wacz(zipfile.ZIP_STORED, Pipe),
    "multi.wacz": zipped({"a.wacz": wacz(zipfile.ZIP_STORED, Pipe)}, zipfile.ZIP_STORED, Pipe),
    "multi-deflated.wacz": zipped({"a.wacz": wacz(zipfile.ZIP_DEFLATED)}, zipfile.ZIP_DEFLATED),
}


def read(folder, name, data):
    """The URLs that come back whole, and the notes."""
    (folder / name).write_bytes(data)
    with open_index(folder, folder / name) as index:
        for page in index.pages():
            index.stored(page)
        return [url for url in URLS if answer_to(index, url) == BODIES[url]], index.notes()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damage")


@pytest.mark.parametrize("name", FORMS)
def test_each_form_is_read_whole(tmp_path, name):
    assert read(tmp_path, name, FORMS[name]) == (URLS, [])
    with open_index(tmp_path, tmp_path / name) as index:
        assert [page.url for page in index.pages()] == URLS


@pytest.mark.parametrize("name", FORMS)
def test_a_cut_off_file_gives_the_pages_before_the_cut(tmp_path, name):
    data = FORMS[name]
    urls, notes = read(tmp_path, name, data[: len(data) * 2 // 3])
    assert urls in (URLS[:8], URLS[:9])
    assert any(note.startswith(name) and "cut off" in note for note in notes)
    assert is_archive(tmp_path / name)
    with open_index(tmp_path, tmp_path / name) as index:
        assert [page.url for page in index.pages()] == urls


@pytest.mark.parametrize("name", ["plain.warc", "records.warc.gz", "plain.arc", "records.arc.gz"])
@settings(max_examples=30)
@given(place=st.floats(0, 0.98), size=st.integers(8, 200), remove=st.booleans())
def test_damage_costs_only_the_records_that_it_touches(folder, name, place, size, remove):
    data = FORMS[name]
    start = int(place * len(data))
    mangled = data[:start] + (b"" if remove else bytes(size)) + data[start + size :]
    urls, notes = read(folder, name, mangled)
    assert len(urls) >= len(URLS) - 2
    if name.endswith(".gz") and len(urls) < len(URLS):
        assert notes


@settings(max_examples=300)
@given(
    name=st.sampled_from(list(FORMS)),
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.binary(max_size=6), st.integers(0, 6)), max_size=4
    ),
    keep=st.floats(0.01, 2),
)
def test_any_mangling_is_survived_and_leaves_the_file_alone(folder, name, edits, keep):
    data = bytearray(FORMS[name])
    for place, new, old in edits:
        at = int(place * len(data))
        data[at : at + old] = new
    data = data[: int(keep * len(data))]
    urls, _ = read(folder, name, data)
    assert (folder / name).read_bytes() == data
    assert urls == URLS or data != FORMS[name]


def test_the_note_says_which_bytes_were_skipped(tmp_path):
    start, size = len(warc_bytes(*RECORDS[:3])), len(warc_bytes(RECORDS[3]))
    data = bytearray(GZIPPED)
    data[start + size - 6] ^= 1  # in the checksum
    urls, notes = read(tmp_path, "a.warc.gz", data)
    assert urls == URLS[:3] + URLS[4:]
    assert notes == [f"a.warc.gz is damaged: skipped {size:,} bytes from offset {start:,}."]
    with open_index(tmp_path, tmp_path / "a.warc.gz") as index:
        assert index.explain_missing(URLS[3]) == "its record is damaged"
        assert index.explain_missing(URLS[4]) is index.explain_missing("http://b.test/") is None


@pytest.mark.parametrize("pack", [bytes, gzip.compress, None])
@pytest.mark.parametrize("length", [b"5", b"3000", b"99999999999", b"-1", b"many"])
def test_a_wrong_length_costs_one_record(tmp_path, pack, length):
    wrong = [re.sub(rb"Length: \d+", b"Length: " + length, RECORDS[1][0])]
    data = warc_bytes(RECORDS[0], wrong, *RECORDS[2:], gzipped=pack is None)
    urls, notes = read(tmp_path, "a.warc", (pack or bytes)(data))
    assert (urls, len(notes)) == (URLS[:1] + URLS[2:], 1)


def test_a_cut_off_multi_wacz_is_not_taken_for_the_last_wacz_in_it(tmp_path):
    halves = [zipped({"archive/a.warc.gz": warc_bytes(*RECORDS[n : n + 6])}) for n in (0, 6)]
    data = zipped({"1.wacz": halves[0], "2.wacz": halves[1]})
    urls, notes = read(tmp_path, "a.wacz", data[:-30])
    assert (urls, len(notes)) == (URLS, 1)


@pytest.mark.parametrize(
    ("second", "fault"),
    [
        ({"archive/b.warc.gz": GZIPPED}, None),
        ({"archive/b.warc.gz": warc_bytes(*RECORDS[:5])}, "but datapackage.json says"),
        ({}, "b.warc.gz is listed in datapackage.json, but is not there"),
    ],
    ids=["whole", "cut between two records", "gone"],
)
def test_a_wacz_is_checked_against_its_data_package(tmp_path, second, fault):
    listed = [{"path": f"archive/{name}.warc.gz", "bytes": len(GZIPPED)} for name in "ab"]
    package = {"datapackage.json": json.dumps({"resources": listed})}
    inner = zipped({"archive/a.warc.gz": GZIPPED} | second | package)
    outer = json.dumps({"resources": [{"path": "1.wacz", "bytes": len(inner)}]})
    for data in (inner, zipped({"1.wacz": inner, "datapackage.json": outer})):
        _, notes = read(tmp_path, "a.wacz", data)
        assert [fault in note for note in notes] == [True] * bool(fault)


def test_a_changed_byte_in_a_plain_warc_is_found_by_its_digest(tmp_path):
    _, notes = read(tmp_path, "a.warc", PLAIN.replace(BODIES[URLS[3]][:9], b"different"))
    assert notes == [f"a.warc is damaged: {URLS[3]} does not fit its digest."]


def test_many_damaged_places_are_counted(tmp_path):
    urls, notes = read(tmp_path, "a.warc", b"".join(r[0] + b"junk\n" for r in RECORDS * 2))
    assert urls == URLS
    assert notes[limits.MAX_NOTES :] == ["a.warc is damaged in 14 more places."]


def test_zip_member_names_are_only_labels(tmp_path):
    (work := tmp_path / "a/b").mkdir(parents=True)
    members = {"../../up.warc.gz": GZIPPED[:-50], f"{tmp_path}/abs\x1b[2J.warc": b"junk"}
    urls, notes = read(work, "a.wacz", zipped(members))
    assert (urls, len(notes)) == (URLS[:-1], 2)
    assert "\x1b" not in "".join(notes)
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {work}


def test_members_that_cannot_be_read_in_place_are_named(tmp_path):
    assert "another method than deflate" in read(tmp_path, "a.wacz", wacz(zipfile.ZIP_BZIP2))[1][0]
    data = wacz()
    for _ in range(limits.MAX_ZIP_DEPTH):
        data = zipped({"a.wacz": data})
    assert "lies inside 3 ZIP files" in read(tmp_path, "a.wacz", data)[1][0]


@pytest.mark.parametrize(
    ("name", "filler"),
    [
        (
            "archive/b.warc.gz",
            gzip.compress(response("http://b.test/", bytes(1 << 24))[0], mtime=0),
        ),
        (
            "archive/b.warc.gz",
            gzip.compress(RECORDS[0][0], mtime=0) + gzip.compress(b"", mtime=0) * 999,
        ),
        ("archive/b.warc", RECORDS[0][0] + b"\n" * 20_000),
        ("archive/b.warc", b"WARC/1.1\r\n" * 2000),
        ("pages/pages.jsonl", b"\n" * 20_000),
        ("pages/pages.jsonl", b" " * 20_000),
    ],
    ids=["zeros", "empty members", "newlines", "headers", "lines", "one line"],
)
def test_indexing_stops_at_a_compression_bomb(tmp_path, monkeypatch, name, filler):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", limits.MB)
    members = {"archive/a.warc.gz": GZIPPED, name: filler * 300}
    urls, notes = read(tmp_path, "a.wacz", zipped(members, zipfile.ZIP_DEFLATED))
    assert urls == URLS
    assert "compression bomb" in notes[-1]


def test_a_huge_record_is_indexed_and_served_in_little_memory(tmp_path):
    size = 100 * limits.MB
    warc = write_warc(tmp_path / "a.warc.gz", response(URLS[0], bytes(size), "video/mp4"))
    path = write_zip(tmp_path / "a.wacz", {"a.warc.gz": warc.read_bytes()}, zipfile.ZIP_DEFLATED)
    tracemalloc.start()
    try:
        with open_index(tmp_path, path) as index:
            assert sum(map(len, index.lookup("GET", URLS[0], at=0).body)) == size
        assert tracemalloc.get_traced_memory()[1] < 10 * limits.MB
    finally:
        tracemalloc.stop()


def test_a_long_stream_is_read_at_any_offset(tmp_path, monkeypatch):
    monkeypatch.setattr(inflating, "_BLOCK", 100)
    monkeypatch.setattr(inflating, "_MAX_CHECKPOINTS", 8)
    (tmp_path / "a").write_bytes(in_members(5000))
    source = inflating.Inflated(inflating.Inflater(FileBytes(tmp_path / "a"), 0))
    for offset in random.Random(1).sample(range(len(PLAIN) + 500), 300):
        assert source.read(offset, 250) == PLAIN[offset : offset + 250]


def test_zip_members_that_overlap_are_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 0)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("a.warc.gz", GZIPPED)
        archive.writestr("b.warc", bytes(limits.MB))
        archive.filelist += archive.filelist[1:] * 500
    urls, notes = read(tmp_path, "a.wacz", data.getvalue())
    assert urls == URLS
    assert any("compression bomb" in note for note in notes)
