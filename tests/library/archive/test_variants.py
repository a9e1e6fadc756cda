"""Which other request at an address may answer, and that ReplayWeb.page then serves the same."""

import json

import pytest

from rendler.model.captures import Match
from tests.support.replayweb import Asked, replayweb  # noqa: F401
from tests.support.warcs import (
    TIME,
    answer_to,
    indexed,
    open_index,
    record,
    response,
    write_warc,
)

CSS, SCRIPT, IMAGE, DATA, PAGE = (
    "text/css",
    "text/javascript",
    "image/png",
    "application/json",
    "text/html",
)
FORM = "application/x-www-form-urlencoded"
# What is stored, what is asked for, and the answer's type. A space comes before a POST's body.
SAME = [
    ("s.css?v=1", "s.css?v=2", CSS),
    ("s.css?ver=6.4.1", "s.css", CSS),
    ("s.css?20240101", "s.css?20240102", CSS),
    ("s.css?4.7.0", "s.css?4.7.1", CSS),
    ("logo.png?m=1500000000", "logo.png?m=1600000000", IMAGE),
    ("app.js?id=0a1b2c3d4e", "app.js?id=ffe0997a11", SCRIPT),
    ("styles?bundle=main&v=1", "styles?v=2&bundle=main", CSS),
    ("photo.jpg?w=400&fit=crop", "photo.jpg?w=800", IMAGE),
    ("image?url=%2Fa.png&w=640", "image?url=%2Fa.png&w=1080", IMAGE),
    (f"feed?topic=3&now={TIME}", f"feed?topic=3&now={TIME + 99}", DATA),
    ("api q=tea", "api q=tea&client=web", DATA),
    ("api q=tea&client=web", "api q=tea", DATA),
    ("api q=tea&nonce=a1", "api q=tea&nonce=b2", DATA),
    (f'api {{"q":"tea","at":{TIME}000}}', f'api {{"at":{TIME}999,"q":"tea"}}', DATA),
    (
        'api {"q":"tea","sent":"2023-11-14T22:13:20Z"}',
        'api {"q":"tea","sent":"2024-01-01T00:00Z"}',
        DATA,
    ),
    ('api {"q":"tea"}', 'api {"q":"tea","context":{"screen":"wide"}}', DATA),
]
OTHER = [
    ("article?id=1", "article?id=2", PAGE),
    ("watch?v=1", "watch?v=2", PAGE),
    ("list?topic=1", "list?topic=1&nr=2", PAGE),
    (f"article?id={TIME}", f"article?id={TIME + 1}", PAGE),
    ("log?at=1500000000", "log?at=1500000001", DATA),
    ("s.css", "s.css?v=2", CSS),
    ("css?family=Lato", "css?family=Roboto", CSS),
    ("embed.js?article=1234", "embed.js?article=1235", SCRIPT),
    ("photo.jpg?id=3", "photo.jpg?id=4", IMAGE),
    ("thumbnail?v=one", "thumbnail?v=two", IMAGE),
    ("qr.png?q=one", "qr.png?q=two", IMAGE),
    ("items.json?t=news", "items.json?t=sport", DATA),
    ("items.json?page=1", "items.json?page=2", DATA),
    ("api q=tea", "api q=coffee", DATA),
    ("api q=tea", "api q=tea&page=2", DATA),
    ("api q=tea", "api q=tea&a=1&b=2", DATA),
    ("api ", "api chosen=2", DATA),
    ("api?topic=1 q=tea", "api?topic=2 q=tea", DATA),
    ('api {"q":"tea"}', 'api {"q":"tea","variables":{"afterCursor":"x"}}', DATA),
    ('api {"q":"tea","of":[1]}', 'api {"q":"tea","of":[1,2]}', DATA),
    ("api <q>tea</q>", "api <q>coffee</q>", DATA),
]


def asked(site, text):
    path, is_post, body = text.partition(" ")
    kind = DATA if body.startswith("{") else FORM
    return Asked(site + path, TIME, "POST" if is_post else "GET", kind, body.encode())


def stored(site, text, media_type, answer="stored"):
    sent = asked(site, text)
    head = f"{sent.method} / HTTP/1.1\r\nContent-Type: {sent.type}\r\n\r\n".encode()
    return response(sent.url, answer, media_type) + record("request", sent.url, head + sent.body)


@pytest.mark.parametrize("case", SAME + OTHER, ids=lambda case: f"{case[0]} for {case[1]}")
def test_a_variant_is_a_loose_match_and_another_resource_is_missing(tmp_path, case):
    wanted = asked("http://a.test/", case[1])
    with indexed(tmp_path, stored("http://a.test/", case[0], case[2])) as index:
        found = index.lookup(wanted.method, wanted.url, wanted.body, at=TIME)
    assert (found and found.match) == (Match.LOOSE if case in SAME else None)


@pytest.mark.slow
def test_replayweb_page_serves_each_of_those_variants_too(tmp_path, replayweb):  # noqa: F811
    sites = [f"http://{number}.test/" for number in range(len(SAME))]
    cases = list(zip(sites, SAME, strict=True))
    warc = write_warc(
        tmp_path / "a.warc.gz", *(stored(x, old, kind, x) for x, (old, _, kind) in cases)
    )
    _, answers = replayweb(warc, [asked(site, new) for site, (_, new, _) in cases])
    assert [each and each.body.decode() for each in answers] == sites


def test_a_field_that_is_seen_to_choose_the_answer_cannot_be_left_out(tmp_path):
    site = "http://a.test/"
    shelves = [stored(site, f"api q=tea&shelf={n}", DATA, json.dumps(n)) for n in (1, 2)]
    clients = [stored(site, f"same q=tea&client={n}", DATA, "alike") for n in (1, 2)]
    with indexed(tmp_path, *shelves, *clients) as index:
        assert answer_to(index, f"{site}api", "POST", "q=tea") is None
        assert answer_to(index, f"{site}api", "POST", "q=tea&shelf=2&client=web") == b"2"
        assert answer_to(index, f"{site}same", "POST", "q=tea") == b"alike"


def test_of_several_versions_the_pages_own_is_taken_and_then_the_nearest(tmp_path):
    url = "http://a.test/s.css?v="
    records = [response(f"{url}{n}", str(n), CSS, time=TIME + n, page_id=f"p{n}") for n in range(9)]
    with open_index(tmp_path, write_warc(tmp_path / "a.warc", *records)) as index:
        assert answer_to(index, f"{url}new", at=TIME + 4) == b"4"
        assert answer_to(index, f"{url}new", at=TIME + 4, page_id="p7") == b"7"
