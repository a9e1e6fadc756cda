import gzip
import random
import tracemalloc
import zlib

import brotlicffi
import h11
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rendler.archive import bodies, limits
from rendler.archive.limits import MB
from rendler.archive.messages import response_head
from tests.support.warcs import answer_to, http_head, indexed, record, response, revisit

A = "http://a.test/"
SMALL = b"<p>Some text</p>"
LARGE = b"<p>" + random.Random(1).randbytes(300_000).hex().encode()
CODERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotlicffi.compress(data, quality=1),
}


def chunked(data, size=1000):
    pieces = [data[at : at + size] for at in range(0, len(data), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def decoded(payload, headers, media_type="text/html", url=A, step=50_000):
    head = response_head(http_head(200, media_type, headers))
    stream = (payload[at : at + step] for at in range(0, len(payload), step))
    return b"".join(bodies.decode(stream, head, url))


@pytest.mark.parametrize("body", [SMALL, LARGE], ids=["small", "large"])
@pytest.mark.parametrize("coding", [None, *CODERS])
@pytest.mark.parametrize("said", [None, *CODERS])
def test_the_body_is_right_whatever_the_headers_say(body, coding, said):
    coded = CODERS[coding](body) if coding else body
    for payload in (coded, chunked(coded), chunked(coded, 200_000)):
        for framing in ({}, {"Transfer-Encoding": "chunked"}):
            assert decoded(payload, framing | ({"Content-Encoding": said} if said else {})) == body


@given(st.binary(min_size=1), st.integers(1, 20), st.integers(1, 20))
def test_chunks_can_be_of_any_size_and_arrive_in_any_pieces(body, size, step):
    framing = {"Transfer-Encoding": "chunked"}
    assert decoded(chunked(body, size), framing, "a/b", step=step) == body


@pytest.mark.parametrize("body", [b"12\r\nnot a chunk", b"0\n", b"1\n2\n3\n4\n", b"cafe\n", b"3"])
def test_text_that_begins_like_a_chunk_is_left_alone(body):
    assert decoded(body, {}) == body


@pytest.mark.parametrize("said", CODERS)
@pytest.mark.parametrize(
    "start", [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0", b"GIF89a", b"wOF2", b"RIFF", b"\0asm"]
)
def test_a_binary_file_that_was_decoded_already_is_left_alone(start, said):
    for size in (100, 100_000):
        body = start + random.Random(size).randbytes(size)
        assert decoded(body, {"Content-Encoding": said}, "image/png") == body


def test_raw_deflate_two_codings_and_a_cut_off_one():
    assert decoded(zlib.compress(SMALL, wbits=-15), {"Content-Encoding": "deflate"}) == SMALL
    assert decoded(CODERS["br"](gzip.compress(SMALL)), {"Content-Encoding": "gzip, br"}) == SMALL
    start = decoded(gzip.compress(LARGE)[:5000], {"Content-Encoding": "gzip"})
    assert len(start) > 5000
    assert LARGE.startswith(start)


def test_a_download_stays_packed():
    packed = gzip.compress(SMALL)
    assert decoded(packed, {}, "application/gzip") == packed
    assert decoded(packed, {}, "text/xml", f"{A}sitemap.xml.gz") == packed


@pytest.mark.parametrize("coding", ["gzip", "br"])
def test_a_compression_bomb_ends_early_and_takes_little_memory(tmp_path, monkeypatch, coding):
    monkeypatch.setattr(limits, "MAX_DECODED", 20 * MB)
    bomb = CODERS[coding](CODERS[coding](bytes(64 * MB)))
    records = response(A, bomb, headers={"Content-Encoding": f"{coding}, {coding}"})
    tracemalloc.start()
    try:
        with indexed(tmp_path, records) as index:
            assert sum(map(len, index.lookup("GET", A, at=0).body)) == 20 * MB
        assert tracemalloc.get_traced_memory()[1] < 10 * MB
    finally:
        tracemalloc.stop()


def test_a_revisit_is_decoded_as_its_original_was_coded(tmp_path):
    payload = chunked(CODERS["br"](SMALL))
    framing = {"Content-Encoding": "br", "Transfer-Encoding": "chunked", "Content-Length": 1}
    records = response(A, payload, "a/b", headers=framing), revisit(f"{A}b", payload, "a/b")
    with indexed(tmp_path, *records) as index:
        assert answer_to(index, A) == answer_to(index, f"{A}b") == SMALL
        assert index.lookup("GET", A, at=0).headers == [("Content-Type", "a/b")]


def test_zstd_is_decoded_through_all_its_frames(tmp_path):
    frame = b"\x28\xb5\x2f\xfd\x20\x01\x09\x00\x00x"
    said = {"media_type": None, "headers": {"Content-Encoding": "zstd"}}
    records = response(A, frame * 2, **said), response(f"{A}b", "plain", **said)
    with indexed(tmp_path, *records) as index:
        assert index.lookup("GET", A, at=0).headers == []
        assert (answer_to(index, A), answer_to(index, f"{A}b")) == (b"xx", b"plain")


def test_malformed_http_heads_are_read(tmp_path):
    block = b"HTTP/1.1 100 Continue\r\n\r\n"
    block += b"HTTP/2 201\nA : one\n two\n:status: 1\nno colon\nB: \xe9\n\nx"
    with indexed(tmp_path, record("response", A, block), record("response", f"{A}b", "y")) as index:
        answer = index.lookup("GET", A, at=0)
        assert (answer.status, answer.headers) == (201, [("A", "one two"), ("B", "é")])
        assert (answer_to(index, A), answer_to(index, f"{A}b")) == (b"x", b"y")


@given(st.lists(st.tuples(st.sampled_from([b"A", b"a b", b"", b"\xe9"]), st.binary())))
def test_h11_accepts_whatever_headers_a_record_had(fields):
    lines = b"".join(b"%s:%s\r\n" % field for field in fields)
    headers = response_head(b"HTTP/1.1 200 OK\r\n" + lines + b"\r\n").headers
    raw = [(name, value.encode("latin-1")) for name, value in headers]
    assert len(h11.Response(status_code=200, headers=raw).headers) == len(headers)
