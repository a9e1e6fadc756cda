import gzip
import json
import random
import tracemalloc
import zipfile

import pytest
from warcio.archiveiterator import ArchiveIterator

from rendler.archive.cdxj import surt
from rendler.archive.index import ArchivedPage
from rendler.archive.wacz import writing_wacz
from rendler.net.recording import Exchange
from rendler.net.upstream import Request
from tests.support.archive_tools import archive_tools, call  # noqa: F401
from tests.support.warcs import TIME, answer_to, open_index

A = "https://www.a.test/"
PAGE = b"<title>A page</title>"
CODED = gzip.compress(b"p {}")
FORM = "application/x-www-form-urlencoded"
GETS = {A: PAGE, f"{A}twin/?b=2&a=%C3%A9": PAGE, "http://127.0.0.1:8000/": b"port"}
POSTS = [
    (FORM, b"a=1+2&b=100%25"),
    (FORM, "b=é&a=%C3%A9".encode()),
    ("application/json", b'{"a": [1, 2.0, true, null], "b": {"a": "x y"}}'),
    ("text/plain", b"no JSON"),
    ("application/octet-stream", b"\xff\xfe\0"),
    (
        "multipart/form-data; boundary=x",
        b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nv\r\n--x--\r\n',
    ),
]


def exchange(wacz, url, body, method="GET", request_headers=(), request_body=b"", headers=None):
    request = Request(method, url, list(request_headers), request_body)
    headers = headers or [("Content-Type", "text/html")]
    wacz.add_exchange(Exchange(TIME + 0.123456, request, 200, headers, body), "p")


def add_page(wacz, url, page_id="p"):
    wacz.add_page(page_id=page_id, url=url, time=TIME + 0.123456, title="É", status=200, depth=1)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("wacz") / "a.wacz"
    with writing_wacz(path, "A title") as wacz:
        for url, body in GETS.items():
            exchange(wacz, url, body)
        headers = [
            ("Content-Encoding", "gzip"),
            ("Transfer-Encoding", "chunked"),
            ("X", "a\r\nY: b"),
        ]
        exchange(wacz, f"{A}a.css", CODED, headers=headers)
        for n, (media_type, sent) in enumerate(POSTS):
            sending = {"request_headers": [("Content-Type", media_type)], "request_body": sent}
            exchange(wacz, A, b"answer %d" % n, method="POST", **sending)
        name = wacz.add_resource(
            uri=f"urn:view:{A}", time=TIME, media_type="image/png", data=b"picture", page_id="p"
        )
        add_page(wacz, A)
    return path, name


def test_a_written_wacz_reads_back(written, tmp_path):
    with open_index(tmp_path, written[0]) as index:
        stamp = "2023-11-14T22:13:20.123456Z"
        assert list(index.pages()) == [ArchivedPage(0, A, stamp, "É", 200, 1, "p", True)]
        assert {url: answer_to(index, url) for url in GETS} == GETS
        assert answer_to(index, f"{A}a.css") == b"p {}"
        assert index.lookup("GET", f"{A}a.css", at=0).headers == [("X", "a  Y: b")]
        for n, (_, sent) in enumerate(POSTS):
            assert answer_to(index, A, "POST", sent) == b"answer %d" % n
        assert (index.payload(written[1]), index.notes()) == (b"picture", [])


def test_warcio_finds_the_digests_right_and_a_repeated_payload_stored_once(written):
    with zipfile.ZipFile(written[0]) as archive:
        assert {entry.compress_type for entry in archive.infolist()} == {zipfile.ZIP_STORED}
        lines = archive.read("indexes/index.cdx").splitlines()
        records = ArchiveIterator(archive.open("archive/data.warc.gz"), check_digests="raise")
        kinds = [(each.rec_type, each.content_stream().read())[0] for each in records]
    assert kinds[:5] == ["warcinfo", "response", "request", "revisit", "request"]
    assert lines == sorted(lines)


@pytest.mark.slow
def test_a_written_wacz_passes_wacz_validate(written, archive_tools):  # noqa: F811
    assert "Validation succeeded" in archive_tools.validate(written[0])


@pytest.mark.slow
def test_a_written_wacz_replays_in_pywb(written, archive_tools):  # noqa: F811
    with archive_tools.pywb(written[0]) as fetch:
        assert {url: fetch(url)[2] for url in GETS} == GETS
        assert fetch(f"{A}a.css")[2] in (CODED, b"p {}")
        for n, (media_type, sent) in enumerate(POSTS):
            assert fetch(A, "POST", sent, {"Content-Type": media_type})[2] == b"answer %d" % n


@pytest.mark.slow
def test_keys_are_those_that_pywb_looks_up(archive_tools):  # noqa: F811
    dice = random.Random(1)
    hosts = ["a.test", "www.a.test", "www65.b.a.test:8443", "127.0.0.1:8000", "xn--bcher-kva.test"]
    words = [
        "/",
        "//",
        "A",
        "b",
        "?",
        "&",
        "=",
        "%20",
        "%2F",
        "%25",
        "%C3%A9",
        "%23",
        "+",
        "|",
        "~",
    ]
    words.append("?sid=" + "a" * 32)
    urls = [f"https://{dice.choice(hosts)}/{''.join(dice.choices(words, k=6))}" for _ in range(500)]
    script = "import json, sys, surt; print(json.dumps([*map(surt.surt, json.load(sys.stdin))]))"
    theirs = json.loads(call(archive_tools.bin / "python", "-c", script, input=json.dumps(urls)))
    assert [(url, key) for url, key in zip(urls, theirs, strict=True) if surt(url) != key] == []


def test_a_failure_leaves_the_earlier_file(tmp_path):
    def fail():
        with writing_wacz(target, "A title") as wacz:
            exchange(wacz, A, PAGE)
            raise KeyboardInterrupt

    (target := tmp_path / "a.wacz").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_memory_does_not_grow_with_the_pages(tmp_path):
    tracemalloc.start()
    try:
        with writing_wacz(tmp_path / "a.wacz", "A title") as wacz:
            for n in range(1500):
                exchange(wacz, f"{A}{n}/{'x' * 1000}", b"%d" % n)
                add_page(wacz, f"{A}{n}/{'x' * 1000}", str(n))
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
