"""An exported WACZ in ReplayWeb.page's engine."""

import gzip
import json
import zipfile

import pytest

from rendler.archive.wacz import writing_wacz
from rendler.net.recording import Exchange
from rendler.net.upstream import Request
from tests.support.replayweb import Asked, replayweb  # noqa: F401
from tests.support.warcs import TIME, open_index, response, write_wacz

A = "https://a.test/"
FORM, JSON = "application/x-www-form-urlencoded", "application/json"
PARTS = '--b\r\nContent-Disposition: form-data; name="q"\r\n\r\n{}\r\n--b--\r\n'
SENT = [
    *((FORM, x) for x in ("q=1", "q=2", "q=a+b", "q=caf%C3%A9%26more", "q=100%25", "")),
    *((JSON, json.dumps({"q": x, "e": "", "n": [1, 2.0, None]})) for x in ("a b", "é", "&")),
    *((JSON, x) for x in ("[1]", "[2]")),
    *(("text/plain;charset=UTF-8", x) for x in ('{"q": 3}', '{"q": 4}')),
    *(("application/xml", x) for x in ("<one/>", "<twö/>")),
    *(("multipart/form-data; boundary=b", PARTS.format(x)) for x in ("one", "two")),
    *((JSON, json.dumps({"query": "x" * 600, "n": n})) for n in (1, 2, 3)),
]


@pytest.mark.slow
def test_it_lists_every_page_and_serves_every_request(tmp_path, replayweb):  # noqa: F811
    gets = ["", "caf%C3%A9?a=%20&b", "count", "count", "same", "copy"]
    asked = [Asked(A + path, TIME + n / 100) for n, path in enumerate(gets)]
    for path in ("json", "text?x=1"):
        sent = (x for x in SENT if path == "json" or len(x[1]) < 300)  # It cuts those short.
        asked += (Asked(A + path, TIME + 1, "POST", kind, body.encode()) for kind, body in sent)
    bodies = [b"alike" if n in (4, 5, 23, 24) else b"answer %d" % n for n in range(len(asked))]
    with writing_wacz(path := tmp_path / "a.wacz", "Test") as wacz:
        for each, body in zip(asked, bodies, strict=True):
            request = Request(each.method, each.url, [("Content-Type", each.type)], each.body)
            kind = JSON if each.url.endswith("json") else "text/plain"
            headers = [("Content-Type", kind), ("Content-Encoding", "gzip")]
            wacz.add_exchange(
                Exchange(each.time, request, 200, headers, gzip.compress(body, mtime=0)), "p"
            )
        for each in asked[:2]:
            wacz.add_page(page_id=each.url, url=each.url, time=TIME, title="", status=200, depth=0)
    pages, answers = replayweb(path, asked)
    assert sorted(pages) == [each.url for each in asked[:2]]
    assert [each and each.body for each in answers] == bodies


def test_a_wacz_whose_warc_is_deflated_gets_a_warning(tmp_path):
    for compression, expected in ((zipfile.ZIP_STORED, 0), (zipfile.ZIP_DEFLATED, 1)):
        wacz = write_wacz(tmp_path / "a.wacz", response(A, "<p>"), compression=compression)
        with open_index(tmp_path, wacz) as index:
            assert (index.notes(), len(index.warnings())) == ([], expected)
