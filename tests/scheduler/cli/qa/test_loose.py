"""Pages whose archive has what they need, but not under the URL or the method that they use."""

from tests.support.command import verdicts
from tests.support.site import page
from tests.support.warcs import post, response, write_wacz

A, WWW = "http://a.test/", "http://www.a.test/"
HEAD = '<link rel=stylesheet href="/s.css?v=2"><script src="/a.js?_=5"></script>'


def test_they_replay_and_each_loose_match_is_shown(rendler):
    files = (
        response(f"{WWW}s.css?v=1", "p {}", "text/css"),
        response(f"{WWW}a.js", "1", "text/javascript"),
    )
    records = (
        response(WWW, page("<p>Tea", head=HEAD)),
        post(f"{A}found", "q=1", page("<p>One"), "text/html"),
    )
    write_wacz(rendler.folder / "a.wacz", *files, *records, pages=[A, f"{A}found"])
    lines = rendler.qa("a.wacz", "--check")
    assert verdicts(lines) == {"/": "clean", "/found": "clean"}
    served = {x["url"]: x.get("served") for x in lines["/"]["captures"][-1]["resources"]}
    assert served[f"{WWW}s.css?v=2"] == f"{WWW}s.css?v=1"
    for words in (
        f"s.css?v=2 from {WWW}s.css?v=1, on 1 page\n",
        "on 1 page. ReplayWeb.page misses it.",
    ):
        assert words in rendler.printed.stdout
    rendler("export", "qa", "--format", "missing-urls", "--output", "seeds.txt")
    assert (rendler.folder / "seeds.txt").read_text() == f"{WWW}a.js?_=5\n"
