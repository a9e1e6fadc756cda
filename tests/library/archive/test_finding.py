"""What an archive holds, though not as one response to a GET of its URL."""

import sqlite3

import pytest

from rendler.archive.index import Index
from rendler.archive.indexing import build_index
from rendler.model.captures import Match
from tests.support.warcs import (
    TIME,
    answer_to,
    digest,
    http_head,
    indexed,
    open_index,
    post,
    record,
    redirect,
    response,
    write_wacz,
    write_warc,
)

A, WWW, FILE = "http://a.test/", "http://www.a.test/", "http://a.test/file"
BODY = bytes(range(256)) * 400


def listing(folder, pages, *records):
    return open_index(folder, write_wacz(folder / "a.wacz", *records, pages=pages))


def test_a_listed_page_that_a_form_led_to_is_its_own_visits_answer(tmp_path):
    url = f"{A}search"
    pages = [{"url": url, "id": "tea"}, {"url": url, "id": "lost", "ts": "2024-01-01T00:00:00Z"}]
    pages.append(f"{url}?__wb_method=POST&q=milk")
    posts = [post(url, f"q={x}", f"<p>{x}", "text/html", page_id=x) for x in ("milk", "tea")]
    unlisted = post(f"{A}other", "q=1", "<p>Other", "text/html")
    with listing(tmp_path, pages, *posts, unlisted) as index:
        assert answer_to(index, url, page_id="tea") == b"<p>tea"
        assert answer_to(index, pages[2]) == b"<p>milk"
        assert answer_to(index, url, page_id="lost") is answer_to(index, f"{A}other") is None


@pytest.mark.parametrize(("listed", "kept"), [(A, WWW), (WWW, A)])
def test_a_listed_page_leads_to_its_record_with_or_without_www(tmp_path, listed, kept):
    records = response(kept), response(f"{kept}a.css"), redirect(f"{kept}back", f"{listed}back")
    with listing(tmp_path, [listed, f"{listed}back"], *records) as index:
        found = index.lookup("GET", listed, at=TIME)
        assert (found.status, found.headers, found.match) == (
            302,
            [("Location", kept)],
            Match.LOOSE,
        )
        assert answer_to(index, f"{listed}a.css") is answer_to(index, f"{listed}back") is None


def part(first, last, etag='"1"', body=BODY):
    headers = {"Content-Range": f"bytes {first}-{last}/{len(BODY)}", "ETag": etag}
    return response(FILE, body[first : last + 1], "image/png", status=206, headers=headers)


def ranged(index, header):
    found = index.lookup("GET", FILE, at=TIME, wanted_range=header)
    return found and (found.status, dict(found.headers).get("Content-Range"), b"".join(found.body))


def test_ranges_are_joined_in_any_order_and_served_whole_or_as_asked(tmp_path):
    parts = part(70_000, 102_399), part(0, 9), part(5, 79_999), part(0, 99, '"2"', BODY[::-1])
    with indexed(tmp_path, *parts) as index:
        assert ranged(index, "") == (200, None, BODY)
        assert ranged(index, "bytes=8-70001") == (206, "bytes 8-70001/102400", BODY[8:70_002])
        assert ranged(index, "bytes=-2") == (206, "bytes 102398-102399/102400", BODY[-2:])


@pytest.mark.parametrize(
    "rest",
    [part(11, 102_399), part(10, 102_399, '"2"'), part(10, 102_399, body=BODY[:-1])],
    ids=["gap", "other version", "short"],
)
def test_ranges_that_make_no_whole_are_not_joined_nor_served_for_each_other(tmp_path, rest):
    with indexed(tmp_path, part(0, 9), rest) as index:
        assert ranged(index, "")[0] == 206
        assert ranged(index, "bytes=0-") == (206, "bytes 0-9/102400", BODY[:10])
        assert ranged(index, "bytes=500-") is None


def segments(last=BODY[60_000:]):
    head, name = http_head(200, "image/png"), "<urn:test:first>"
    first = {"WARC-Record-ID": name, "WARC-Segment-Number": 1, "WARC-Payload-Digest": digest(BODY)}
    later = {"WARC-Segment-Origin-ID": name, "WARC-Segment-Number": 2}
    end = later | {"WARC-Segment-Number": 3, "WARC-Segment-Total-Length": len(head + BODY)}
    return [
        record("response", FILE, head + BODY[:10], fields=first),
        record("continuation", FILE, BODY[10:60_000], fields=later),
        record("continuation", FILE, last, fields=end),
    ]


def test_segments_are_joined_across_files(tmp_path):
    files = [write_warc(tmp_path / f"{9 - n}.warc.gz", x) for n, x in enumerate(segments())]
    with open_index(tmp_path, *sorted(files)) as index:
        assert (answer_to(index, FILE), index.notes()) == (BODY, [])


@pytest.mark.parametrize(
    ("records", "note"),
    [
        (segments()[:2], "lacks some of its segments"),
        (segments()[::2], "lacks some of its segments"),
        (segments(BODY[60_000:][::-1]), "does not fit its digest"),
    ],
)
def test_a_segment_that_is_lost_or_altered_is_damage(tmp_path, records, note):
    with indexed(tmp_path, *records) as index:
        assert index.notes() == [f"{FILE} {note}."]


def test_an_index_of_the_first_version_is_built_anew_with_its_pages_in_their_order(tmp_path):
    files = [write_warc(tmp_path / f"{x}.warc", response(f"{A}{x}", f"<p>{x}")) for x in "ba"]
    build_index(files, path := tmp_path / "index")
    with sqlite3.connect(path) as old:
        old.executescript("DROP TABLE pieces; DROP TABLE ranges; PRAGMA user_version = 1")
    with Index(path, files[::-1]) as index:
        assert [answer_to(index, each.url) for each in index.pages()] == [b"<p>b", b"<p>a"]
