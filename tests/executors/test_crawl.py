import contextlib
import gzip
import time
from urllib.parse import quote

import msgspec
import pytest

from rendler.auth.login import Cookie, Login
from rendler.common.errors import PageError
from rendler.model.pages import Found
from rendler.model.plan import CrawlOptions
from rendler.net.folders import Folders
from rendler.web.scope import Scope
from rendler_executors.crawl import CrawlExecutor
from rendler_executors.messages import CrawlTask
from tests.support.site import Answer, closed_port_url, page, redirect


@pytest.fixture
def executor():
    with contextlib.closing(CrawlExecutor(Folders.local({}))) as executor:
        yield executor


@pytest.fixture
def crawl(executor, site):
    def crawl(answer=None, path="/", scope=None, **options):
        if answer is not None:
            site.routes[path] = answer
        return executor.run(
            CrawlTask("00000-crwl", site.url + path, CrawlOptions(**options), scope)
        )

    return crawl


def robots(text):
    return Answer(text, type="text/plain")


def test_a_url_goes_in_and_its_links_come_out(crawl, site):
    links = ["p#top", "p", "mailto:a@b", "http://[bad", "//other.test/?a=1&amp;b"]
    result = msgspec.to_builtins(crawl(page(links=links, head='<base href="/app/">')))
    assert (result["taskId"], result["url"]) == ("00000-crwl", f"{site.url}/")
    assert result["links"] == (f"{site.url}/app/p", "http://other.test/?a=1&b")
    assert site.visits[-1].headers["User-Agent"].startswith("Rendler/")


def test_links_are_relative_to_where_redirects_end(crawl, site):
    site.routes["/n%C3%A9w/"] = page(links=["./child"])
    result = crawl(redirect("/néw/".encode().decode("latin-1")), "/old/x")
    assert result.redirect == f"{site.url}/n%C3%A9w/"
    assert result.links == (f"{site.url}/n%C3%A9w/child",)


def test_a_redirect_that_sets_a_cookie_first_is_followed(crawl):
    def gate(request):
        if request.headers["Cookie"]:
            return page(title="in")
        return Answer(status=302, headers={"Location": "/", "Set-Cookie": "a=1"})

    assert (crawl(gate).title, crawl(gate).redirect) == ("in", None)


def test_a_redirect_out_of_scope_is_not_followed(crawl, site, other_site):
    result = crawl(redirect(other_site.url), scope=Scope((f"{site.url}/",)))
    assert (result.found, result.redirect) == (Found.OTHER, f"{other_site.url}/")
    assert other_site.visits == []


@pytest.mark.parametrize(("charset", "word"), [("shift_jis", "日本語"), ("windows-1252", "café €")])
def test_the_charset_of_a_meta_tag_is_used(crawl, site, charset, word):
    markup = f'<meta charset="{charset}"><title>{word}</title><a href="{word}">a</a>'
    result = crawl(Answer(markup.encode(charset)))
    assert (result.title, result.links) == (word, (f"{site.url}/{quote(word)}",))


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        (Answer(page(), type="application/xhtml+xml; charset=nonsense"), Found.PAGE),
        (Answer(page(), type=None), Found.PAGE),
        (Answer(""), Found.PAGE),
        (Answer(b"\x00\x01", type=None), Found.OTHER),
        (Answer(type="application/pdf"), Found.OTHER),
        (Answer(page(), headers={"Content-Disposition": "attachment; filename=a"}), Found.OTHER),
        (Answer(status=204), Found.OTHER),
        (Answer(status=410), Found.ABSENT),
        (Answer(status=403), Found.FAILED),
        (redirect("/"), Found.FAILED),
    ],
)
def test_only_html_that_answers_200_is_a_page(crawl, answer, found):
    result = crawl(answer)
    assert result.found is found
    assert (result.reason is None) == (found is Found.PAGE)


@pytest.mark.parametrize(
    "head", [b"200 OK\r\nContent-Type: video/mp4", b"302 Found\r\nLocation: /b"]
)
def test_an_unwanted_body_is_not_downloaded(crawl, site, head):
    sent = []

    def endless(request):
        request.wfile.write(b"HTTP/1.1 " + head + b"\r\n\r\n")
        for _ in range(2000):
            sent.append(request.wfile.write(bytes(1 << 20)))

    site.routes["/b"] = Answer(type="image/png")
    assert crawl(endless).found is Found.OTHER
    assert sum(sent) < 100 << 20


def test_a_body_that_unpacks_past_the_limit_is_refused(crawl):
    bomb = Answer(gzip.compress(bytes(50 << 20)), headers={"Content-Encoding": "gzip"})
    result = crawl(bomb, max_bytes=1_000_000)
    assert result.found is Found.FAILED
    assert "larger than 1 MB" in result.reason


@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"])
def test_a_server_that_sends_byte_by_byte_meets_the_time_limit(crawl, start):
    def drip(request):
        request.wfile.write(start)
        for _ in range(600):
            request.wfile.write(b"H")
            time.sleep(0.1)

    with pytest.raises(PageError, match=r"did not answer in 0\.7 s"):
        crawl(drip, timeout=0.7)
    assert crawl(page()).found is Found.PAGE


def test_a_cut_off_body_is_no_page(crawl):
    def cut_off(request):
        request.wfile.write(
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99\r\n\r\n<p>"
        )

    with pytest.raises(PageError, match="broke off"):
        crawl(cut_off)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_says_when_to_come_back(crawl, status):
    with pytest.raises(PageError) as raised:
        crawl(Answer(status=status, headers={"Retry-After": "7"}))
    assert (raised.value.status, raised.value.retry_after) == (status, 7)


def test_a_dead_server_is_named(executor):
    with pytest.raises(PageError, match="does not answer: the connection was refused"):
        executor.run(CrawlTask("1", closed_port_url() + "/"))


def test_a_certificate_is_checked(executor, self_signed_site):
    with pytest.raises(PageError, match=r"certificate is not valid \(self.signed"):
        executor.run(CrawlTask("1", f"{self_signed_site.url}/"))


def test_robots_txt_is_obeyed_and_read_once(crawl, site):
    rules = "\ufeffUser-agent: rendler\r\nDisallow: /private\r\nCrawl-delay: 2.5\r\n"
    site.routes["/robots.txt"] = robots(rules + "\r\nUser-agent: *\r\nDisallow: /\r\n")
    assert (crawl(page()).found, crawl().delay) == (Found.PAGE, 2.5)
    assert crawl(page(), "/private").found is Found.UNKNOWN
    assert crawl(redirect("/private"), "/door").found is Found.UNKNOWN
    assert site.paths() == ["/robots.txt", "/", "/", "/door"]
    assert crawl(path="/private", obey_robots=False).found is Found.PAGE


def test_nothing_is_fetched_while_robots_txt_is_unreachable(crawl, site):
    site.routes["/robots.txt"] = Answer(status=500)
    with pytest.raises(PageError, match="--ignore-robots"):
        crawl(page())
    assert site.paths() == ["/robots.txt"]


@pytest.mark.parametrize(
    ("head", "end"),
    [
        ("<meta http-equiv=Refresh content=\"0; URL='/end'\">", "/end"),
        ('<meta http-equiv="refresh" content="30; url=/end">', None),
        ('<meta http-equiv="refresh" content="1">', None),
        ('<noscript><meta http-equiv="refresh" content="0;/end"></noscript>', None),
    ],
)
def test_a_prompt_meta_refresh_is_a_redirect(crawl, site, head, end):
    site.routes["/end"] = page()
    assert crawl(page(head=head)).redirect == (end and site.url + end)


def test_links_are_those_that_a_browser_would_follow(crawl, site):
    markup = '<template><a href="{{url}}">a</a></template><a href="é?q=é">b</a>'
    result = crawl(Answer(markup.encode("latin-1"), type="text/html; charset=latin-1"))
    assert result.links == (f"{site.url}/%C3%A9?q=%E9",)


def test_a_redirect_loop_ends_and_says_why(crawl):
    result = crawl(redirect("/"))
    assert (result.found, "perhaps in a loop" in result.reason) == (Found.FAILED, True)


def test_a_link_is_one_link_whether_raw_or_encoded(crawl, site):
    raw = ["/" + "\u0628" * 100, "/a b", "http://bücher.test/"]
    encoded = ["/" + "%d8%a8" * 100, "/a%20b", "http://xn--bcher-kva.test/"]
    assert len(crawl(page(links=[*raw, *encoded, "javascript:x()", "file:///x"])).links) == 3
    assert crawl(page(), "/" + "%D8%A8" * 100).found is Found.PAGE


@pytest.mark.parametrize("target", ["/users/sign_in", "/start"])
def test_a_redirect_to_a_login_page_means_that_the_login_is_lost(executor, site, target):
    site.routes |= {"/": redirect(target), target: page("<input type=password>")}

    def crawl(**more):
        login = Login(cookies=(Cookie("id", "\u0436", "127.0.0.1"),), **more)
        return executor.run(CrawlTask("0-crwl", f"{site.url}/", login=login))

    with pytest.raises(PageError, match="wrong or lost"):
        crawl()
    assert crawl(allows_login_pages=True).redirect == site.url + target
    assert site.visits[-1].headers["Cookie"].encode("latin-1").decode() == "id=\u0436"


@pytest.mark.parametrize(
    ("piece", "times", "words"),
    [("<a href=/{}>", 100_001, "100,000 links"), ("<br>", 500_001, "500,000 elements")],
)
def test_a_page_with_too_much_in_it_says_so(crawl, piece, times, words):
    result = crawl("".join(map(piece.format, range(times))))
    assert (result.found, f"more than {words}" in result.reason) == (Found.FAILED, True)


def test_a_url_that_is_too_long_is_reported_and_not_fetched(crawl, site):
    long = "/search?q=" + "a" * 8000
    cut, other = crawl(page(links=[long, "/other"])).links
    assert (cut, other) == (f"{site.url}/search…", f"{site.url}/other")
    assert crawl(path="/search…").reason == "Its URL is longer than 8,000 characters."
    with pytest.raises(PageError, match="a URL of more than 8,000 characters"):
        crawl(redirect(long))
    assert site.paths() == ["/robots.txt", "/", "/"]


def test_a_redirect_to_an_attachment_is_no_page(crawl, site):
    headers = {"Content-Disposition": "attachment", "Content-Length": 2 << 30}
    site.routes["/file"] = Answer(headers=headers)
    assert crawl(redirect("/file")).reason == "It is a download, not a page."
