import io
import itertools
import os
import pty
import subprocess

import pypdf
from PIL import Image

from rendler.model.states import with_state
from tests.support.command import ROOT, verdicts
from tests.support.pictures import opened
from tests.support.site import Answer, page, redirect

ONE = ("--browser", "chromium")


def test_the_demo_finds_its_faults_and_no_others(rendler):
    printed = rendler("demo").stdout
    (folder,) = (rendler.folder / "rendler-runs").iterdir()
    lines = {
        with_state(line["url"].removeprefix("http://rendler.localhost"), line["state"]): line
        for line in rendler.lines(folder)
    }
    assert {path: verdict for path, verdict in verdicts(lines).items() if verdict != "match"} == {
        "/tickets/passes.html": "differ",
        "/tickets/ [Dogs and bicycles]": "differ",
        "/summit/gallery.html": "differ",
        "/summit/stargazing.html": "differ",
        "/journey/trains.html": "broken",
        "/summit/cafe.html": "broken",
        "/about/volunteer.html": "error",
    }
    assert "16 pages and 1 state" in printed
    assert "6 problems on 6 pages" in printed
    causes = ("sibling-count()", "-webkit-cross-fade", "gallery.js:28", ".card has height: 336px")
    assert [each for each in causes if each not in printed] == []
    assert "/about/volunteer.html  linked from /about/workshop.html" in printed
    assert "/img/terrace.svg: 404 Not Found" in printed
    assert f"rendler-runs/{folder.name}/result.pdf\n" in printed
    assert printed.endswith(f"rendler review rendler-runs/{folder.name}\n")
    left = {"blobs", "result.dot", "result.jsonl", "result.pdf", "run.log", "run.sqlite"}
    assert {path.name for path in folder.iterdir()} == left
    assert (rendler.processes(), list(rendler.scratch.iterdir())) == ([], [])

    subprocess.run([ROOT / "bin/make-pdf"], cwd=rendler.folder, check=True)
    assert "Stargazing" in pypdf.PdfReader(rendler.folder / "result.pdf").pages[0].extract_text()
    assert "7 pages are broken" in rendler("check", folder, status=1).stdout


def test_a_crawl_gives_each_kind_of_line(rendler, site, other_site):
    script = """<script>document.write('<a href="scripted">made</a>')</script>"""
    links = ["old", "file.pdf", "private", "dead", "flaky", "down", "/outside", other_site.url]
    flaky = iter([Answer(status=500)])
    site.routes |= {
        "/robots.txt": Answer("User-agent: *\nDisallow: /docs/private", type="text/plain"),
        "/docs": redirect("/docs/"),
        "/docs/": page(script, "Home", links),
        "/docs/old": redirect("/docs/new"),
        "/docs/new": page("new"),
        "/docs/scripted": page("scripted"),
        "/docs/file.pdf": Answer(type="application/pdf"),
        "/docs/flaky": lambda _: next(flaky, page("at last")),
        "/docs/down": Answer(status=500),
    }
    lines = rendler.run(site.url.removeprefix("http://") + "/docs")
    assert {
        path: (line["verdict"], line["status"], line["depth"]) for path, line in lines.items()
    } == {
        "/docs/": ("match", 200, 0),
        "/docs/old": ("skipped", 200, 1),
        "/docs/file.pdf": ("skipped", 200, 1),
        "/docs/private": ("skipped", None, 1),
        "/docs/dead": ("error", 404, 1),
        "/docs/flaky": ("match", 200, 1),
        "/docs/down": ("error", 500, 1),
        "/docs/new": ("match", 200, 1),
        "/docs/scripted": ("match", 200, 1),
    }
    assert all((line["reason"] is None) == (line["verdict"] == "match") for line in lines.values())
    assert site.paths().count("/docs/down") == 3
    assert set(site.paths(by_crawler=False)) == {
        f"/docs/{each}" for each in ("", "new", "flaky", "scripted")
    }
    assert other_site.visits == []

    home = lines["/docs/"]
    assert home["links"][-3:] == [
        f"{site.url}/outside",
        f"{other_site.url}/",
        f"{site.url}/docs/scripted",
    ]
    assert [each["view"] for each in home["captures"]] == ["chromium 1280x800", "firefox 1280x800"]
    assert opened((rendler.folder / "run" / home["captures"][1]["image"]).read_bytes()).size == (
        1280,
        800,
    )
    (comparison,) = home["comparisons"]
    assert 0.99 < comparison["scores"]["screenshot"] <= comparison["scores"]["text"] == 1


def test_only_captures_of_one_size_are_compared(rendler, site):
    narrow = """<style>@media (max-width: 500px) {
        @supports (-moz-appearance: none) { p { display: none } } }</style>"""
    site.routes["/"] = page("<p>words</p>", head=narrow)
    line = rendler.run(site.url, "--viewport", "1000x600", "--viewport", "400x600")["/"]
    assert line["verdict"] == "differ"
    assert [
        (each["reference"], each["subject"], each["verdict"]) for each in line["comparisons"]
    ] == [
        ("chromium 1000x600", "firefox 1000x600", "match"),
        ("chromium 400x600", "firefox 400x600", "differ"),
    ]


def test_a_list_is_checked_in_its_order_and_not_followed(rendler, site):
    site.routes |= {
        "/b": page(links=["/c"]),
        "/a": redirect("/d"),
        "/d": page("moved"),
        "/c": page(),
    }
    (rendler.folder / "list.txt").write_text(f"URL\r\n{site.url}/b\r\n{site.url}/a\r\n", "utf-16")
    lines = rendler.run("--urls", "list.txt", *ONE, "--check", status=1)
    assert list(verdicts(lines).items()) == [("/b", "unchecked"), ("/a", "unchecked")]
    assert lines["/b"]["links"] == [f"{site.url}/c"]
    assert "nothing was compared" in rendler.printed.stdout


def test_the_summary_says_when_a_limit_cut_the_crawl(rendler, site):
    site.routes |= {f"/{number}": page(links=[number + 1]) for number in range(9)}
    assert list(rendler.run(f"{site.url}/0", *ONE, "--max-pages", 2)) == ["/0", "/1"]
    assert "--max-pages 2 cut the run" in rendler.printed.stdout


def test_crawl_delay_spaces_the_crawler_and_the_browser_alike(rendler, site):
    site.routes["/robots.txt"] = Answer("User-agent: *\nCrawl-delay: 0.5", type="text/plain")
    site.routes |= {"/": page(links=["a", "b"]), "/a": page(), "/b": page()}
    rendler.run(site.url, *ONE, "--workers", 3)
    times = [visit.time for visit in site.visits if visit.path in ("/", "/a", "/b")]
    assert len(times) >= 6
    assert min(later - earlier for earlier, later in itertools.pairwise(times)) >= 0.5


def test_options_come_from_rendler_toml_and_the_command_line_wins(rendler, site):
    site.routes |= {"/": page("<b>advert</b>kept", links=["a"]), "/a": page()}
    settings = f"""seeds = "{site.url}"\r\nbrowser = ["chromium"]\r\nhide = "b"\r\n
        viewport = "500x400"\r\n[run]\r\nmax_pages = 1\r\n[diff]\r\nthreshold = 0.2"""
    (rendler.folder / "rendler.toml").write_text(settings, "utf-8-sig")
    (line,) = rendler.run("--viewport", "600x400").values()
    (capture,) = line["captures"]
    assert capture["view"] == "chromium 600x400"
    assert (rendler.folder / "run" / capture["text"]).read_text() == "keptlink"


def test_a_terminal_gets_a_bar_and_none_of_a_pages_escape_codes(rendler, site, other_site):
    other_site.routes["/"] = page("before")
    site.routes["/"] = page("[blink]\x1b]0;owned\x07", "\x1b[2J", links=["%1B[2J"])
    ours, theirs = pty.openpty()
    rendler.environment["TERM"] = "xterm"
    process = rendler.start(
        "run", site.url, "--against", other_site.url, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown = subprocess.run(["cat"], stdin=ours, capture_output=True, text=True).stdout
    os.close(ours)
    assert process.wait() == 0
    assert "━" in shown
    assert "[blink]" in shown
    assert "\x1b]0" not in shown
    assert "\x1b[2J" not in shown


def test_a_seed_that_fails_once_and_then_sends_retry_after_gets_its_pause(rendler, site):
    answers = iter([None, Answer(status=429, headers={"Retry-After": "2"})])
    site.routes["/"] = lambda _: next(answers, page())
    assert verdicts(rendler.run(site.url, *ONE)) == {"/": "unchecked"}
    times = [visit.time for visit in site.visits if visit.path == "/"]
    assert times[2] - times[1] >= 2


def test_what_browsers_draw_their_own_way_is_no_fault(rendler, site, other_site):
    pdf = io.BytesIO()
    Image.new("RGB", (99, 99), "red").save(pdf, "pdf")
    other_site.routes["/"] = page("elsewhere")
    site.routes |= {
        "/": page("<video controls></video><audio controls></audio>", links=["pdf", "away"]),
        "/pdf": page('<embed src="a.pdf" width="600" height="400"><iframe src="a.pdf"></iframe>'),
        "/a.pdf": Answer(pdf.getvalue(), type="application/pdf"),
        "/away": page(f'<script>location = "{other_site.url}"</script>'),
    }
    lines = rendler.run(site.url, "--timeout", 10)  # Firefox takes all of it over the PDF.
    assert verdicts(lines) == {"/": "match", "/pdf": "match", "/away": "skipped"}


def test_a_file_in_a_subfolder_keeps_what_lies_above_it(rendler):
    (rendler.folder / "site/docs").mkdir(parents=True)
    (rendler.folder / "site/index.html").write_text(page())
    (rendler.folder / "site/a.js").write_text("")
    (rendler.folder / "site/docs/a b.html").write_text(
        page('<script src="../a.js"></script>', links=["../"])
    )
    (line,) = rendler.run("site/docs/a b.html", *ONE).values()
    assert line["url"] == "http://rendler.localhost/docs/a%20b.html"
    assert [each["status"] for each in line["captures"][0]["resources"]] == [200, 200]


def test_a_link_too_long_for_a_file_name_is_a_dead_link(rendler):
    (rendler.folder / "index.html").write_text(page(links=["x" * 300]))
    lines = rendler.run("index.html", "--browser", "chromium")
    assert lines["/" + "x" * 300]["status"] == 404
