"""--check fails on pages that a run could not see, through the command."""

from tests.support.command import verdicts
from tests.support.site import Answer, page, redirect


def test_what_an_earlier_run_has_and_this_one_cannot_reach_fails_the_check(rendler, site):
    site.routes |= {"/": page("Home", links=["a"]), "/a": page("A"), "/orphan": page("Alone")}
    (rendler.folder / "list.txt").write_text(f"{site.url}/orphan")
    rendler.run(site.url, "--urls", "list.txt", "--browser", "chromium", out="old")
    site.routes["/robots.txt"] = Answer("User-agent: *\nDisallow: /a", type="text/plain")
    del site.routes["/orphan"]
    lines = rendler.run(site.url, "--against", "old", "--sitemap", "--check", status=1)
    assert verdicts(lines) == {"/": "match", "/a": "unchecked", "/orphan": "differ"}
    said = rendler.printed.stdout.partition("Check failed: ")[2]
    assert said.startswith("1 page is broken and 1 page is unchecked.")
    assert f"The sitemap {site.url}/sitemap.xml is left out" in said
    assert f"{site.url}/a was not checked: The reference has it. On the subject: robots" in said


def test_a_site_that_puts_a_session_in_front_of_every_path_is_crawled_once(rendler, site):
    for session in ("", "/(S(abc123))"):
        site.routes[f"{session}/docs/"] = page("Home", links=["a"])
        site.routes[f"{session}/docs/a"] = page("A", links=["./"])
    site.routes |= {path: redirect(f"/(S(abc123)){path}") for path in ("/docs/", "/docs/a")}
    lines = rendler.run(f"{site.url}/docs/", "--browser", "chromium")
    assert [(path, len(x["captures"])) for path, x in lines.items()] == [
        ("/docs/", 1),
        ("/docs/a", 1),
    ]
