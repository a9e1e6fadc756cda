"""Reasons as data: what an approval of an error covers, today and from format 1."""

import ast
import string
from pathlib import Path

import pytest

from rendler.model.reasons import Change, Explanation, Reason, Why, portable
from rendler.store.format1.reasons import reason_of

ROOT = Path(__file__).parents[2]
PAGE, SITE = "http://site.test:8000/shop/a", "http://site.test:8000/"
VIEW = "chromium 1280x800"


def key(explanation, page=PAGE):
    return explanation.why.portable([page])


def in_view(cause, view=VIEW):
    return Why.VIEW(cause, view=view)


def no_answer(cause):
    return Why.NO_ANSWER(cause, url=SITE)


# Each sentence is as release 51aea44 wrote it.
RELEASED = {
    "The server answered 404 Not Found.": Why.HTTP_STATUS(status=404),
    "The server answered 599.": Why.HTTP_STATUS(status=599),
    "The server answered 418 I'm a Teapot.": Why.HTTP_STATUS(status=418),
    "It is not a page. The server answered 204 No Content.": Why.NO_CONTENT(status=204),
    "It is not a page. The crawl got 304 Not Modified.": Why.NO_CONTENT(status=304),
    "It is a download, not a page.": Why.DOWNLOAD(),
    "It is not a page: it has no type.": Why.NO_MEDIA_TYPE(),
    "It is not a page: its type is image/png.": Why.MEDIA_TYPE(type="image/png"),
    "Its HTML is larger than 50 MB (see --max-size).": Why.LARGE_HTML(limit="50 MB"),
    "It has more than 100,000 links, the limit for one page (see --exclude).": Why.TOO_MANY(
        limit=100_000, things="links"
    ),
    "Its URL is longer than 8,000 characters.": Why.LONG_URL(limit=8000),
    "It redirects to a URL of more than 8,000 characters.": Why.LONG_REDIRECT(limit=8000),
    "It leads through more than 10 redirects, perhaps in a loop (see --max-redirects).": (
        Why.REDIRECT_LOOP(limit="10 redirects")
    ),
    f"It redirects to {SITE}b": Why.REDIRECT(url=f"{SITE}b"),
    f"It redirects to {SITE}b.html?v=1. The server answered 410 Gone.": Why.AFTER_REDIRECT(
        Why.HTTP_STATUS(status=410), url=f"{SITE}b.html?v=2"
    ),
    "It redirects to https://x.test/, which is out of scope.": Why.OUT_OF_SCOPE(
        url="https://x.test/"
    ),
    "It looks as if it logs out or deletes (see --follow-destructive).": Why.DESTRUCTIVE(),
    "It is blocked (see --block).": Why.BLOCKED(),
    "There is no reference: robots.txt forbids it (see --ignore-robots).": Why.NO_REFERENCE(
        Why.ROBOTS()
    ),
    f"{SITE}robots.txt answered 503 Service Unavailable. Until it can be read, nothing is "
    "fetched (see --ignore-robots).": Why.ROBOTS_STATUS(url=f"{SITE}robots.txt", status=503),
    f"{SITE} did not answer in 0.5 s (see --timeout).": Why.SITE_TIMEOUT(url=SITE, limit=0.5),
    "http://10.0.0.1/ is refused: its address is not a public one (see --allow-host).": (
        Why.SITE_REFUSED(Why.PRIVATE_ADDRESS(), url="http://10.0.0.1/")
    ),
    **{
        f"{SITE} does not answer: {clause}.": no_answer(cause)
        for clause, cause in {
            "the host name is not known": Why.UNKNOWN_HOST(),
            "the connection was refused": Why.CONNECTION_REFUSED(),
            "the server closed the connection without an answer": Why.CONNECTION_CLOSED(),
            "the connection broke off": Why.CONNECTION_BROKEN(),
            "its certificate is not valid (self-signed)": Why.CERTIFICATE(text="self-signed"),
            "its certificate is not trusted (expired)": Why.CERTIFICATE(text="expired"),
            "it does not speak TLS": Why.NOT_TLS(),
            "the answer is not HTTP": Why.NOT_HTTP(),
            "its compressed body is damaged": Why.BAD_COMPRESSION(),
            "no route to host": Why.OTHER(text="no route to host"),
            "the proxy p.test:3128 failed: the connection was refused": Why.PROXY_FAILED(
                Why.CONNECTION_REFUSED(), detail="other.test:8080"
            ),
            "the proxy failed: the answer is not HTTP": Why.PROXY_TUNNEL(Why.NOT_HTTP()),
            "the proxy answered 403 Forbidden": Why.PROXY_STATUS(status=403),
        }.items()
    },
    **{
        f"{VIEW}: {sentence}": in_view(cause)
        for sentence, cause in {
            f"The browser could not load {PAGE}: it is blocked.": Why.LOAD_FAILED(
                Why.REQUEST_BLOCKED(), url=PAGE
            ),
            f"The browser could not load {PAGE}: the crawl got no answer.": Why.LOAD_FAILED(
                Why.REQUEST_UNANSWERED(), url=PAGE
            ),
            f"The browser could not load {PAGE}: net::ERR_FAILED.": Why.LOAD_FAILED(
                Why.OTHER(text="net::ERR_FAILED"), url=PAGE
            ),
            f"{PAGE} answered the browser with 403 Forbidden.": Why.BROWSER_STATUS(
                url=PAGE, status=403
            ),
            "The page did not finish in 30 s (see --timeout).": Why.PAGE_TIMEOUT(limit=30),
            "The page ran out of memory: a browser may use 4 GB.": Why.OUT_OF_MEMORY(limit="4 GB"),
            "The browser crashed.": Why.BROWSER_CRASHED(),
            "The browser could not capture the page: No frame.": Why.CAPTURE_FAILED(
                text="No frame."
            ),
            "WebKit cannot read a page whose sandbox bars scripts.": Why.SANDBOXED(),
            "Nothing that matches a > b appeared (see --wait-for).": Why.WAIT_FOR(selector="a > b"),
            f"The --script failed: Error: 1x1: no\n  at {PAGE}": Why.SCRIPT_OPTION(
                text=f"Error: 1x1: no\n  at {PAGE}"
            ),
            f"It leads to {SITE}b: it is not in the archive.": Why.LEADS_TO_GAP(
                Why.NOT_ARCHIVED(), url=f"{SITE}b"
            ),
            "The executor failed: No luck.": Why.OTHER(text="No luck."),
            "Words of a user's own executor.": Explanation.of(
                "Words of a user's own executor.", None
            ),
        }.items()
    },
    **{
        sentence: Why.EXECUTOR_FAILED(detail="Any other words.")
        for sentence in (
            "The worker process died, with status -9.",
            "Its Dask worker was lost.",
            "The executor died (Killed).",
            "The executor exited with status 1.",
            "The executor stopped answering.",
            "The executor finished without a result.",
            "The executor did not store its picture.",
            "The browser needed more than the 2,048 MB that its agent could give.",
        )
    },
    f"old 390x844 reference: {SITE} does not answer: the connection was refused.": in_view(
        no_answer(Why.CONNECTION_REFUSED()), "old 390x844 reference"
    ),
    "The site asks for a login, so the one given is wrong or lost: it shows a login form.": (
        Why.LOGIN_LOST(detail="it shows a login form.")
    ),
    "It is not in the archive.": Why.NOT_ARCHIVED(),
    "It only redirects to itself.": Why.SELF_REDIRECT(),
    "It is a revisit whose original is in a file that was not given.": Why.ORPHAN_REVISIT(),
    "Its record is damaged.": Why.DAMAGED_RECORD(),
    "The crawl itself got 404 Not Found.": Why.ARCHIVED_STATUS(status=404),
    "The crawl itself got 403 Forbidden, a check for bots.": Why.ARCHIVED_BOT_CHECK(status=403),
    "The crawl itself got no answer (timeout).": Why.ARCHIVED_NO_ANSWER(detail="timeout"),
    "Its archived redirects form a loop.": Why.ARCHIVED_LOOP(),
    "The earlier run did not find it.": Why.NOT_FOUND_EARLIER(),
    "There is no reference: the earlier run stopped before it.": Why.NO_REFERENCE(
        Why.NOT_REACHED_EARLIER()
    ),
    "There is no reference: the earlier run has no picture.": Why.NO_REFERENCE(
        Why.NO_PICTURE_EARLIER()
    ),
    "The comparison failed: The executor stopped answering.": Why.COMPARISON_FAILED(
        Why.EXECUTOR_FAILED(detail="")
    ),
    f"Both sides lead to {SITE}b, so they are one page.": Why.SAME_PAGE(url=f"{SITE}b"),
    "With one browser and no --against, nothing is compared.": Why.NOTHING_COMPARED(),
    "Most of the page changes from one load to the next, so there is little to compare.": (
        Why.NOISY()
    ),
    "The page is larger than a picture can be. The part in the picture matches.": Why.CUT_OFF(),
}


@pytest.mark.parametrize(("sentence", "today"), RELEASED.items())
def test_a_released_sentence_gives_todays_reason(sentence, today):
    assert reason_of(portable(sentence, [PAGE])) == key(today)


def test_an_unknown_sentence_keeps_its_text():
    assert reason_of("KeyError: 'x'") == Reason("other", (Change("text", None, "KeyError: 'x'"),))


def test_a_reason_is_the_same_on_another_host_with_another_cache_buster_and_timeout():
    def late(site, version, limit):
        url = f"{site}app.js?v={version}"
        return key(in_view(Why.LATE_CODE(type="script", url=url, limit=limit)), f"{site}a")

    assert late(SITE, 1, 30) == late("https://staging.test/", 2, 60)


def test_different_causes_have_different_reasons():
    causes = [
        Why.HTTP_STATUS(status=404),
        Why.HTTP_STATUS(status=500),
        in_view(Why.HTTP_STATUS(status=500)),
        in_view(Why.HTTP_STATUS(status=500), f"{VIEW} reference"),
        Why.AFTER_REDIRECT(Why.HTTP_STATUS(status=404), url=f"{SITE}b"),
        Why.AFTER_REDIRECT(Why.HTTP_STATUS(status=404), url=f"{SITE}c"),
        no_answer(Why.CONNECTION_REFUSED()),
        no_answer(Why.UNKNOWN_HOST()),
        Why.BLANK(Why.NOTHING_DRAWN()),
        Why.LOADING(Why.NOTHING_DRAWN()),
        Why.BLANK(Why.REQUEST_FAILED(url=f"{SITE}a.js", status=404, detail="")),
        Why.BLANK(Why.REQUEST_FAILED(url=f"{SITE}a.js", status=500, detail="")),
    ]
    assert len(set(map(key, causes))) == len(causes)


def test_every_use_of_a_rule_gives_all_that_its_sentence_needs():
    files = (x for top in ("rendler", "executors", "scheduler") for x in (ROOT / top).rglob("*.py"))
    calls = [
        node
        for path in files
        if "Why." in (source := path.read_text())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("Why.")
    ]
    assert len(calls) > len(Why) / 2
    for call in calls:
        needed = {name for _, name, _, _ in string.Formatter().parse(Why[call.func.attr]) if name}
        given = {each.arg for each in call.keywords} | ({"cause"} if call.args else set())
        assert needed <= given, ast.unparse(call)
