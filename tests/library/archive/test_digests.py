"""A record or a WACZ that does not fit its digests is damaged, however soundly it was packed."""

import base64
import gzip
import hashlib
import json

import pytest

from tests.support.warcs import (
    digest,
    indexed,
    open_index,
    pages_file,
    response,
    warc_bytes,
    write_zip,
)

A, BODY = "http://a.test/", b"<p>Tea " * 20_000
PACKED = gzip.compress(BODY, mtime=0)
CHUNKED = b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED)
CODED = {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}
SHA256 = hashlib.sha256(BODY).digest()


def notes_on(folder, stored, stated, headers=None, name="WARC-Payload-Digest"):
    with indexed(folder, response(A, stored, headers=headers, fields={name: stated})) as index:
        return index.notes()


@pytest.mark.parametrize(
    "stated",
    [
        digest(BODY),
        f"sha-256:{SHA256.hex()}",
        f"SHA256:{base64.b32encode(SHA256).decode()}",
        f"sha256:{base64.b64encode(SHA256).decode()}",
        f"md5:{hashlib.md5(BODY).hexdigest()}",
    ],
)
def test_a_payload_in_sound_gzip_is_held_against_its_digest(tmp_path, stated):
    assert notes_on(tmp_path, BODY, stated) == []
    (note,) = notes_on(tmp_path, BODY[:-1] + b"!", stated)
    assert note.endswith(f"is damaged: {A} does not fit its digest.")


@pytest.mark.parametrize("digested", [CHUNKED, PACKED, BODY], ids=["as sent", "unchunked", "plain"])
def test_a_coded_payload_may_fit_in_any_form(tmp_path, digested):
    assert notes_on(tmp_path, CHUNKED, digest(digested), CODED) == []
    assert notes_on(tmp_path, CHUNKED, digest(digested + b"!"), CODED)


def test_a_digest_that_cannot_be_checked_is_no_damage_but_a_blocks_counts(tmp_path):
    assert notes_on(tmp_path, BODY, digest(PACKED), {"Content-Encoding": "gzip"}) == []
    assert notes_on(tmp_path, BODY, "whirlpool:1234") == []
    assert notes_on(tmp_path, BODY, digest(BODY), name="WARC-Block-Digest")


def sha256(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


@pytest.mark.parametrize(
    "altered", [None, "pages/pages.jsonl", "indexes/index.cdx", "datapackage.json"]
)
def test_each_file_of_a_wacz_is_held_against_its_hash(tmp_path, altered):
    members = {"archive/a.warc.gz": warc_bytes(response(A, "<p>Tea")), "indexes/index.cdx": b"a b"}
    members["pages/pages.jsonl"] = pages_file([A]).encode()
    listed = [{"path": x, "bytes": len(data), "hash": sha256(data)} for x, data in members.items()]
    members["datapackage.json"] = package = json.dumps({"resources": listed}).encode()
    members["datapackage-digest.json"] = json.dumps(
        {"path": "datapackage.json", "hash": sha256(package)}
    )
    if altered:
        members[altered] = members[altered].replace(b" ", b"\t", 1)
    with open_index(tmp_path, write_zip(tmp_path / "a.wacz", members)) as index:
        by = "datapackage-digest.json" if altered == "datapackage.json" else "datapackage.json"
        assert index.notes() == [f"a.wacz/{altered} does not fit its hash in {by}."] * bool(altered)
