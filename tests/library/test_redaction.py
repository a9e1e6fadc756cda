import base64
import gzip
import json
from urllib.parse import quote

import pytest

from rendler.auth.login import Cookie, Login
from rendler.auth.redaction import Redactor, values_of
from rendler.net.recording import Exchange
from rendler.net.scrubbing import without_secrets
from rendler.net.upstream import Request

TOKEN = "k9/Qz+7f3a-secret=="
ORIGIN = "http://a.test/"


def in_base64(text):
    return base64.b64encode(text.encode()).decode()


def stored(value):
    return Login(storage={ORIGIN: {"state": value}})


def cookie(value):
    return Login(cookies=(Cookie("id", value, "a.test"),))


def scrubbed(login, url=ORIGIN, sent=(), sent_body=b"", headers=(), body=b""):
    exchange = Exchange(0, Request("POST", url, [*sent], sent_body), 200, [*headers], body)
    return next(without_secrets([exchange], login, Redactor(values_of(login))))


@pytest.mark.parametrize(
    "login",
    [
        stored(json.dumps({"user": {"sessions": [{"accessToken": TOKEN}]}})),
        stored(json.dumps({"auth": json.dumps({"token": TOKEN})})),
        stored("base64-" + in_base64(json.dumps({"access_token": TOKEN}))),
        cookie(TOKEN),
        cookie(quote(TOKEN, safe="")),
        cookie(quote(json.dumps({"token": TOKEN}))),
        cookie(in_base64(TOKEN)),
        Login(headers=(("Authorization", f"Bearer {TOKEN}"),)),
        Login(headers=(("Authorization", f"Basic {in_base64(f'me:{TOKEN}')}"),)),
        Login(headers=(("Cookie", f"theme=dark; sid={TOKEN}"),)),
    ],
)
def test_a_token_is_taken_out_of_all_parts_of_an_exchange(login):
    url = f"{ORIGIN}api?key={quote(TOKEN, safe='')}"
    text = json.dumps({"token": TOKEN}).replace("/", "\\/").encode()
    sent = [("X-A", f"Bearer {TOKEN}"), ("X-B", in_base64(f"you:{TOKEN}")), ("Referer", url)]
    headers = [("X-Echo", TOKEN), ("Location", url), ("Content-Encoding", "gzip"), ("X-Kept", "1")]
    kept = scrubbed(login, url, sent, text, headers, gzip.compress(text))

    assert "7f3a" not in repr(kept)
    assert dict(kept.request.headers) == {"Referer": kept.request.url, "Content-Length": "32"}
    assert [name for name, _ in kept.headers] == ["Location", "X-Kept", "Content-Length"]
    # A replayed page that reads it from the answer asks for what was recorded.
    assert kept.request.url == f"{ORIGIN}api?key={quote(json.loads(kept.body)['token'])}"


def test_a_short_or_plain_value_is_in_no_header_of_the_sites_own():
    login = stored(json.dumps({"pin": 4711, "who": "Ada Lovelace"}))
    sent = [("X-Pin", "pin 4711"), ("X-Who", "Ada%20Lovelace"), ("X-Trace", "147110")]
    assert scrubbed(login, sent=sent).request.headers == [("X-Trace", "147110")]


@pytest.mark.parametrize("password", ["p@ss.word", "this&that=1", "100%25-sure"])
def test_a_password_is_a_token_whatever_it_looks_like(password):
    login = Login(headers=(("Authorization", f"Basic {in_base64(f'me:{password}')}"),))
    assert password.encode() not in scrubbed(login, body=password.encode()).body


def test_a_token_that_the_site_issues_during_the_visit_is_taken_out_too():
    headers = [("Set-Cookie", "session=fresh-7f3a; Path=/")]
    assert "7f3a" not in repr(scrubbed(cookie("old"), headers=headers, body=b"fresh-7f3a"))


def test_what_else_a_login_holds_is_left_in_urls_and_bodies():
    values = {
        "theme": "midnight-blue",
        "sessionState": "authenticated",
        "authHost": "login2.staging.a.test",
        "loginEmail": "ada1815@example.test",
        "loginAt": "2026-01-02T03:04:05Z",
        "sidebar": "expanded-left",
        "lastSeen": "model-15-pro",
        "orderId": "7f3a91c2d4e5f607",
        "afterLogin": "/orders/2026/january",
    }
    text = " ".join(values.values())
    assert Redactor(values_of(stored(json.dumps(values)))).hide(text) == text


def test_a_link_gets_its_token_back_only_for_the_logins_own_site():
    login, link = cookie(TOKEN), f"?key={quote(TOKEN, safe='')}"
    hidden = Redactor(values_of(login)).hide(link)
    assert hidden != link
    assert Redactor(values_of(login.part_for(ORIGIN))).restore(hidden) == link
    assert Redactor(values_of(login.part_for("http://b.test/"))).restore(hidden) == hidden
