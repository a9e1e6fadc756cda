import json

import pytest

from rendler.model.captures import Match
from tests.support.warcs import (
    TIME,
    answer_to,
    digest,
    indexed,
    open_index,
    post,
    record,
    redirect,
    request,
    resource,
    response,
    revisit,
    warc_bytes,
    write_warc,
    write_zip,
)

A, SECURE = "http://a.test/", "https://a.test/"


def match(index, url, method="GET", sent=b""):
    answer = index.lookup(method, url, sent, at=TIME)
    return answer.match if answer else Match.MISSING


def test_each_query_string_has_its_own_response(tmp_path):
    with indexed(tmp_path, response(f"{A}?n=1", "one"), response(f"{A}?n=2", "two")) as index:
        assert [answer_to(index, f"{A}?n={n}") for n in (1, 2, 3)] == [b"one", b"two", None]


@pytest.mark.parametrize(
    ("stored", "asked", "expected"),
    [
        (f"{A}café/日本?q=é", f"{A}caf%C3%A9/%e6%97%a5%e6%9c%ac?q=%C3%A9", Match.EXACT),
        ("<http://A.test:80/x>", f"{A}x#top", Match.EXACT),
        ("http://bücher.test", "http://xn--bcher-kva.test/", Match.EXACT),
        (f"{A}%7Ea b?f=A%7CB&l%5B%5D=1%2C2", f"{A}~a%20b?f=A|B&l[]=1,2", Match.EXACT),
        ("http://www65.a.test/", "http://www65.a.test/", Match.EXACT),
        (A, SECURE, Match.LOOSE),
        (f"{A}?a=1&b=2", f"{A}?b=2&a=1", Match.LOOSE),
        (f"{A}?a=1&_=123", f"{A}?cb=9&a=1&utm_source=x", Match.LOOSE),
        (f"{A}?t=1700000000000", f"{A}?0.123456789012", Match.LOOSE),
        ("http://www65.a.test/", "http://www.a.test/", Match.MISSING),
        ("http://www.a.test/", A, Match.MISSING),
        (A, "http://a.test:8080/", Match.MISSING),
        (f"{A}x", f"{A}X", Match.MISSING),
        (f"{A}x", f"{A}x/", Match.MISSING),
        (f"{A}a%2Fb", f"{A}a/b", Match.MISSING),
        (f"{A}?a=1%26b=2", f"{A}?a=1&b=2", Match.MISSING),
        (f"{A}?a=1&a=2", f"{A}?a=2&a=1", Match.MISSING),
        (f"{A}?t=1&v=1", f"{A}?t=2&v=1", Match.MISSING),
        (f"{A}?n=1&_=5", f"{A}?n=3&_=5", Match.MISSING),
        (f"{A}?callback=f", A, Match.MISSING),
        (A, "no URL", Match.MISSING),
    ],
)
def test_which_urls_match_exactly_loosely_or_not_at_all(tmp_path, stored, asked, expected):
    with indexed(tmp_path, response(stored, "x")) as index:
        assert match(index, asked) is expected


def test_exact_comes_first_then_the_page_then_the_time(tmp_path):
    records = [response(A, str(n), time=TIME + 100 * n, page_id=f"p{n}") for n in range(50)]
    with indexed(tmp_path, *records, response(f"{A}?_=1", "far", time=0)) as index:
        assert answer_to(index, A, at=TIME + 2040) == b"20"
        assert answer_to(index, A, at=TIME + 2060, page_id="other") == b"21"
        assert answer_to(index, A, page_id="p49") == b"49"
        assert answer_to(index, SECURE, page_id="p49") == b"49"
        assert answer_to(index, f"{A}?_=1", page_id="p0") == b"far"


def test_a_jsonp_response_calls_the_function_that_was_asked_for(tmp_path):
    script = '/**/ typeof jq_1 === "function" && jq_1({"name": "jq_1"})'
    with indexed(tmp_path, response(f"{A}?callback=jq_1&_=1", script, "text/javascript")) as index:
        assert answer_to(index, f"{A}?callback=$.cb2&_=2") == (
            b'/**/ typeof $.cb2 === "function" && $.cb2({"name": "jq_1"})'
        )


def test_posts_get_their_own_responses(tmp_path):
    sent = ["a=1+2", "a=1%202", "a=1 2", "a=100%", "a=é", "a=%C3%A9", b"\xff\0", "", "x" * 200_000]
    records = [post(A, body, f"answer {n}") for n, body in enumerate(sent)]
    with indexed(tmp_path, *records, response(A, "page")) as index:
        for n, body in enumerate(sent):
            assert answer_to(index, A, "POST", body) == f"answer {n}".encode()
        assert answer_to(index, A, "POST", "a=2") is answer_to(index, A, "PUT", "") is None
        assert answer_to(index, A) == b"page"


def test_requests_are_paired_by_either_link_or_as_neighbours(tmp_path):
    def own(n):
        return {"fields": {"WARC-Record-ID": f"<urn:test:{n}>"}}

    def link(n):
        return {"fields": {"WARC-Concurrent-To": f"<urn:test:{n}>"}}

    records = [
        *(request(A, "1", **own(1)), request(A, "2", **link(2))),
        *(response(A, "1", **link(1)), response(f"{A}other"), response(A, "2", **own(2))),
        *(request(f"{A}b", "3"), response(f"{A}b", "3")),
        *(request(f"{A}b", method="GET"), response(f"{A}b", "get")),
        *(response(f"{A}c", "get"), request(f"{A}c", method="GET")),
        *(response(f"{A}c", "4"), request(f"{A}c", "4")),
    ]
    with indexed(tmp_path, *records) as index:
        for path, body in [("", b"1"), ("", b"2"), ("b", b"3"), ("c", b"4")]:
            assert answer_to(index, A + path, "POST", body) == body
        assert [answer_to(index, A + path) for path in ("", "b", "c")] == [None, b"get", b"get"]


@pytest.mark.parametrize(
    ("stored", "asked", "expected"),
    [
        (b"a=1&b=2", b"b=2&a=1", Match.LOOSE),
        (b'{"a": 1.5, "b": [1, 2]}', b'{"b":[1,2],"a":1.5}', Match.LOOSE),
        (b"--x1\r\n\r\nv\r\n--x1--", b"--y22\r\n\r\nv\r\n--y22--", Match.LOOSE),
        (b"--x1\r\n\r\nv\r\n--x1--", b"--y22\r\n\r\nw\r\n--y22--", Match.MISSING),
        (b'{"b": [1, 2]}', b'{"b": [2, 1]}', Match.MISSING),
        (b"a=1&_=1", b"a=2&_=2", Match.MISSING),
    ],
)
def test_which_bodies_match(tmp_path, stored, asked, expected):
    with indexed(tmp_path, post(A, stored, "x")) as index:
        assert match(index, A, "POST", asked) is expected


def test_head_is_answered_from_get_but_not_the_reverse(tmp_path):
    records = response(A, "x"), request(f"{A}h", method="HEAD"), response(f"{A}h")
    with indexed(tmp_path, *records) as index:
        assert answer_to(index, A, "HEAD") == answer_to(index, f"{A}h", "HEAD") == b""
        assert answer_to(index, f"{A}h") is None


def test_a_redirect_to_https_does_not_loop(tmp_path):
    with indexed(tmp_path, redirect(A, SECURE), response(SECURE, "x", time=TIME + 9)) as index:
        assert index.lookup("GET", A, at=TIME).status == 301
        assert answer_to(index, SECURE) == answer_to(index, f"{A}?_=1") == b"x"
    with indexed(tmp_path, redirect(A, SECURE)) as index:
        assert (match(index, A), match(index, SECURE)) == (Match.EXACT, Match.MISSING)
    with indexed(tmp_path, redirect(A, SECURE), redirect(SECURE, A)) as index:
        assert match(index, A) is Match.MISSING
        assert index.explain_missing(A) == "it only redirects to itself"


@pytest.mark.parametrize(
    "bounce", [[redirect(A, "/")], [redirect(A, "/c"), redirect(f"{A}c", "/")]]
)
def test_a_redirect_that_only_sets_a_cookie_is_passed_over(tmp_path, bounce):
    with indexed(tmp_path, *bounce, response(A, "x", time=TIME + 9)) as index:
        assert answer_to(index, A) == b"x"


def test_a_revisit_has_its_own_headers_and_a_payload_from_another_file(tmp_path):
    first = write_warc(tmp_path / "1.warc", response(f"{A}old", "same", headers={"ETag": "1"}))
    named = {"WARC-Refers-To-Filename": "1.warc"}
    again = write_warc(tmp_path / "2.warc", revisit(A, "same", headers={"ETag": "2"}, fields=named))
    with open_index(tmp_path, again, first) as index:
        assert dict(index.lookup("GET", A, at=TIME).headers)["ETag"] == "2"
        assert (answer_to(index, A), index.notes()) == (b"same", [])
    with open_index(tmp_path, again) as index:
        assert answer_to(index, A) is None
        assert "original is in a file that was not given" in index.explain_missing(A)
        assert index.notes() == [
            "2.warc has 1 revisit whose original is in a file that was not given. Give 1.warc too."
        ]


def test_a_wacz_names_the_files_that_it_requires(tmp_path):
    members = {
        "archive/a.warc.gz": warc_bytes(revisit(A, "x"), revisit(f"{A}b", "y")),
        "datapackage.json": json.dumps({"relation": {"requires": [{"filename": "old.wacz"}]}}),
    }
    with open_index(tmp_path, write_zip(tmp_path / "a.wacz", members)) as index:
        (note,) = index.notes()
        assert "2 revisits" in note
        assert "Give old.wacz too" in note


@pytest.mark.parametrize(
    "later",
    [
        response(A, status=304, time=TIME + 9),
        revisit(A, "", status=304, time=TIME + 9),
        record("revisit", A, "", time=TIME + 9, fields={"WARC-Payload-Digest": digest("x")}),
        revisit(A, "", time=TIME + 9, fields={"WARC-Payload-Digest": "sha256:" + "0" * 64}),
    ],
    ids=["304", "not modified", "no headers", "another algorithm"],
)
def test_a_304_replays_as_the_original_response(tmp_path, later):
    with indexed(tmp_path, response(A, "x"), later, response(A, "y", time=TIME + 12)) as index:
        answer = index.lookup("GET", A, at=TIME + 9)
        assert (answer.status, b"".join(answer.body)) == (200, b"x")
        assert dict(answer.headers)["Content-Type"].startswith("text/html")


def test_a_revisit_never_gets_other_content_of_its_url(tmp_path):
    with indexed(tmp_path, response(A, "x"), revisit(A, "y", time=TIME + 9)) as index:
        assert "1 revisit" in index.notes()[0]


def test_a_resource_record_is_replayed_as_a_response(tmp_path):
    with indexed(tmp_path, resource(A, "HTTP/1.1 404 No\r\n\r\n", "text/plain")) as index:
        answer = index.lookup("GET", A, at=TIME)
        assert (answer.status, answer.headers) == (200, [("Content-Type", "text/plain")])
        assert b"".join(answer.body).startswith(b"HTTP")


def test_a_range_does_not_shadow_the_whole(tmp_path):
    def ranged(path, body, stated):
        return response(A + path, body, status=206, headers={"Content-Range": f"bytes {stated}"})

    records = ranged("v", "bc", "1-2/4"), ranged("all", "ab", "0-1/2"), ranged("p", "b", "1-1/4")
    with indexed(tmp_path, *records, response(f"{A}v", "abcd", time=0)) as index:
        assert answer_to(index, f"{A}v") == b"abcd"
        answers = [index.lookup("GET", A + path, at=TIME) for path in ("all", "p")]
        ranges = [(each.status, dict(each.headers).get("Content-Range")) for each in answers]
        assert ranges == [(200, None), (206, "bytes 1-1/4")]


def test_a_record_of_a_failed_request_is_not_replayed(tmp_path):
    with indexed(tmp_path, response(A, status=0)) as index:
        assert answer_to(index, A) is None
