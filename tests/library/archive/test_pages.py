import gzip
import json

from rendler.archive.index import ArchivedPage
from rendler.model.captures import Resource
from tests.support.warcs import (
    TIME,
    date,
    digest,
    indexed,
    open_index,
    pageinfo,
    pages_file,
    post,
    redirect,
    resource,
    response,
    revisit,
    warc_bytes,
    write_wacz,
    write_warc,
    write_zip,
)

A = "http://a.test/"


def paths(index):
    return [page.url.removeprefix(A) for page in index.pages()]


def test_pages_come_from_the_pages_files(tmp_path):
    seed = {"id": "p", "url": "HTTP://a.test#/route", "ts": "2024-01-02T04:04:05.678+01:00"}
    odd = {"url": f"{A}odd", "ts": None, "title": "\ud800\x1b", "depth": "x", "status": 10**30}
    members = {
        "pages/extraPages.jsonl": pages_file([{"url": f"{A}gone", "depth": 2, "status": 404}, odd]),
        "pages/pages.jsonl": "\ufeff" + pages_file([seed]).replace("\n", "\r\n") + "{bad\n[]\n\n",
        "archive/a.warc.gz": warc_bytes(
            response(A, "<title>T</title>"), response(f"{A}frame", "f")
        ),
    }
    with open_index(tmp_path, write_zip(tmp_path / "a.wacz", members)) as index:
        assert paths(index) == ["#/route", "gone", "odd"]
        stamp = "2024-01-02T03:04:05.678Z"
        assert index.page(0) == ArchivedPage(0, f"{A}#/route", stamp, "T", 200, 0, "p", False)
        assert (index.page(1).depth, index.page(1).status) == (2, 404)
        assert index.notes() == ["a.wacz/pages/pages.jsonl has 2 unreadable lines."]


def test_a_cut_off_pages_file_loses_no_page(tmp_path):
    members = {
        "archive/a.warc.gz": warc_bytes(response(A, "a"), response(f"{A}b", "b")),
        "pages/pages.jsonl": pages_file([A, f"{A}b"])[:-9],
    }
    with open_index(tmp_path, write_zip(tmp_path / "a.wacz", members)) as index:
        assert paths(index) == ["", "b"]


def test_without_a_list_the_pages_are_the_html_responses(tmp_path):
    title = gzip.compress("<title>\n Caf\xe9 &amp; tea</title>".encode("latin-1"))
    records = [
        response(A, title, "text/html; charset=latin1", headers={"Content-Encoding": "gzip"}),
        response(f"{A}xhtml", "<html/>", "application/xhtml+xml"),
        response(f"{A}untyped", "<!DOCTYPE html>", None),
        response(f"{A}robots.txt", "<p>Not found"),
        response(f"{A}empty"),
        response(f"{A}blank", "\n"),
        response(f"{A}404", "<p>", status=404),
        response(f"{A}style", "p {}", "text/css"),
        response(f"{A}file", "<p>", headers={"Content-Disposition": "attachment"}),
        response(f"{A}fragment", "<p>", fields={"WARC-Resource-Type": "xhr"}),
        response("file:///provenance-summary.html", "<p>"),
        redirect(f"{A}moved", A),
        post(f"{A}form", "a=1", "<p>", "text/html"),
    ]
    with indexed(tmp_path, *records) as index:
        assert paths(index) == ["", "xhtml", "untyped"]
        assert index.page(0).title == "Café & tea"


def test_a_deduplicated_page_counts_once_and_a_changed_one_twice(tmp_path):
    no_digest = {"fields": {"WARC-Payload-Digest": None}}
    records = [
        response(A, "same"),
        revisit(A, "same", time=TIME + 1),
        response(A, "same", time=TIME + 2, **no_digest),
        revisit(f"{A}twin", "same", time=TIME + 3),
        response(A, "changed", time=TIME + 4.5),
        revisit(f"{A}orphan", "elsewhere"),
    ]
    with indexed(tmp_path, *records) as index:
        assert paths(index) == ["", "twin", "", "orphan"]
        assert index.find_page("https://a.test").timestamp == "2023-11-14T22:13:24.500Z"
        assert index.find_page(f"{A}other") is None


def test_pages_of_two_crawls_that_share_a_payload_count_once(tmp_path):
    first = write_wacz(tmp_path / "1.wacz", response(A, "x"), pages=[A])
    listed = [{"url": A, "ts": date(TIME + 9)}]
    second = write_wacz(tmp_path / "2.wacz", revisit(A, "x", time=TIME + 9), pages=listed)
    with open_index(tmp_path, first, second) as index:
        assert paths(index) == [""]


def test_browsertrix_records_tell_pages_from_frames_across_files(tmp_path):
    def document(path, page_id, time=TIME):
        fields = {"WARC-Resource-Type": "document"}
        return response(A + path, path, page_id=page_id, time=time, fields=fields)

    first = write_warc(tmp_path / "1.warc", document("a", "1"), document("frame", "1"))
    records = pageinfo(f"{A}a", {}, page_id="1"), document("ad", "2", TIME + 1), document("b", "2")
    with open_index(tmp_path, first, write_warc(tmp_path / "2.warc", *records)) as index:
        assert [(page.url, page.page_id) for page in index.pages()] == [
            (f"{A}a", "1"),
            (f"{A}b", "2"),
        ]


def test_the_crawls_screenshots_text_and_resources_are_read(tmp_path):
    loaded = {
        A: {"status": 200, "type": "document"},
        f"{A}frame": {"status": 200, "type": "document"},
        f"{A}api": {"status": 404, "type": "xhr"},
        f"{A}a.png": {"status": 0, "type": "Image", "error": "net::ERR_FAILED"},
        f"{A}ping": {"status": 204, "type": "ping"},
        "data:,x": {"status": 200},
    }
    records = [
        response(A, "<p>"),
        pageinfo(A, loaded, page_id="p"),
        resource(f"urn:view:{A}", b"view"),
        resource(f"urn:fullPage:{A}", b"full", fields={"WARC-Record-ID": "<urn:test:1>"}),
        resource(f"urn:thumbnail:{A}", b"small"),
        resource(f"urn:textFinal:{A}", "later"),
        resource(f"urn:text:{A}", "café"),
        *(resource(f"urn:rendler:{A}", json.dumps(n), page_id="p") for n in (1, 2)),
    ]
    with indexed(tmp_path, *records) as index:
        (page,) = index.pages()
        stored = index.stored(page)
        assert page.has_screenshot
        screenshots = {name: read() for name, read in stored.screenshots.items()}
        assert screenshots == {"view": b"view", "fullPage": b"full"}
        assert (stored.text, stored.own) == ("café", [b"1", b"2"])
        assert stored.resources == (
            Resource(A, "document", 200),
            Resource(f"{A}frame", "frame", 200),
            Resource(f"{A}api", "fetch", 404),
            Resource(f"{A}a.png", "image", None, "net::ERR_FAILED"),
            Resource(f"{A}ping", "other", 204),
        )
        assert (index.payload("<urn:test:1>"), index.payload("<urn:test:2>")) == (b"full", None)


def test_the_end_of_a_redirect_is_no_frame(tmp_path):
    statuses = {A: 301, f"{A}end": 200, f"{A}frame": 200}
    loaded = {url: {"status": status, "type": "document"} for url, status in statuses.items()}
    with indexed(tmp_path, pageinfo(A, loaded)) as index:
        types = [each.type for each in index.stored(index.page(0)).resources]
        assert types == ["document", "document", "frame"]


def test_a_screenshot_belongs_to_one_capture_of_its_url(tmp_path):
    records = [
        *(response(A, str(n), time=TIME + 100 * n) for n in range(3)),
        resource(f"urn:view:{A}", "by time", time=TIME + 110),
        resource(f"urn:view:{A}", "by id", time=TIME + 110, page_id="2"),
    ]
    pages = [
        {"id": str(n), "url": A, "ts": date(TIME + 100 * n), "text": f"t{n}"} for n in range(3)
    ]
    with open_index(tmp_path, write_wacz(tmp_path / "a.wacz", *records, pages=pages)) as index:
        stored = [index.stored(page) for page in index.pages()]
        screenshots = [[read() for read in each.screenshots.values()] for each in stored]
        assert screenshots == [[], [b"by time"], [b"by id"]]
        assert (stored[0].text, stored[0].resources) == ("t0", None)


def test_a_screenshot_can_be_a_revisit(tmp_path):
    records = [
        *(response(A + path, path) for path in "abc"),
        resource(f"urn:view:{A}a", "same", fields={"WARC-Payload-Digest": digest("same")}),
        revisit(f"urn:view:{A}b", "same"),
        revisit(f"urn:view:{A}c", "elsewhere"),
    ]
    with indexed(tmp_path, *records) as index:
        assert [page.has_screenshot for page in index.pages()] == [True, True, False]
        assert index.stored(index.page(1)).screenshots["view"]() == b"same"
        assert "1 revisit" in index.notes()[0]
