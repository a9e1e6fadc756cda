"""Choosing browsers and how they see pages."""

import os
import signal

import pytest

from rendler.browser.drivers import installed
from rendler.model.views import BrowserType
from rendler.store.run import Run
from tests.support.command import verdicts, wait_until
from tests.support.grid import PASSWORD, selenium_grid
from tests.support.places import Place
from tests.support.site import Answer, page
from tests.support.warcs import response, write_warc


@pytest.fixture(scope="module")
def grid():
    with selenium_grid() as grid:
        yield grid


def test_a_program_webkit_and_a_grid_see_a_folder(rendler, grid, tmp_path):
    (folder := tmp_path / "site").mkdir()
    text = "<h1>Title</h1>" + "<p>Some words in a row, and some more after them.</p>" * 40
    (folder / "index.html").write_text(page(text, links=["odd.html"]))
    unless_ours = (
        "/Version|Firefox/.test(navigator.userAgent) || navigator.webdriver && window.chrome"
    )
    hiding = f"<script>if ({unless_ours}) document.querySelector('h1').remove()</script>"
    (folder / "odd.html").write_text(page(text + hiding))
    rendler.environment |= {"NETRC": str(grid.netrc), "SE_DEBUG": "1"}
    browsers = f"old={installed.find(BrowserType.CHROMIUM)},webkit,chrome={grid.url}/wd/hub/"
    lines = rendler.run(folder, "--browser", browsers, "--viewport", "mobile", "--workers", 3)
    wait_until(lambda: grid.open_sessions == 0)
    assert PASSWORD not in rendler.printed.stdout + rendler.printed.stderr
    for file in (tmp_path / "run").rglob("*"):
        assert file.is_dir() or PASSWORD.encode() not in file.read_bytes()
    assert verdicts(lines) == {"/": "match", "/odd.html": "differ"}
    for comparison in lines["/odd.html"]["comparisons"]:
        assert [each["kind"] for each in comparison["findings"]] == ["missing"]
    captures = lines["/"]["captures"]
    assert [x["view"] for x in captures] == ["old 390x844", "webkit 390x844", "chrome 390x844"]
    assert [x["browser"].split()[0] for x in captures] == ["Chromium", "WebKitGTK", "chrome"]


@pytest.mark.parametrize("is_killed", [False, True], ids=["Ctrl-C as it starts", "kill -9"])
def test_an_interrupted_run_ends_its_grid_session(rendler, grid, site, is_killed):
    site.routes |= {"/": page("<img src=slow>"), "/slow": Answer(delay=60)}
    rendler.environment["NETRC"] = str(grid.netrc)
    ended = grid.log.count("Deleted session")
    run = rendler.start("lint", site.url, "--browser", f"chrome={grid.url}")
    if is_killed:
        wait_until(lambda: "/slow" in site.paths())
        for process in [run, *Place.local(rendler).executors()]:
            process.kill()
    else:
        wait_until(lambda: grid.open_sessions)
        os.killpg(run.pid, signal.SIGINT)
        assert run.wait() == 130
    wait_until(lambda: grid.log.count("Deleted session") > ended and grid.open_sessions == 0)


def test_a_later_run_has_the_earlier_ones_scheme_and_locale(rendler, site, tmp_path):
    site.routes["/"] = page("<style>:root { color-scheme: light dark }</style>Hello")
    look = ("--color-scheme", "dark", "--locale", "pt_br.UTF-8")
    rendler.run(site.url, "--browser", "chromium", *look, out="before")
    assert verdicts(rendler.run(site.url, "--against", "before")) == {"/": "match"}
    assert {each.headers["Accept-Language"][:5] for each in site.visits} == {"pt-BR"}
    with Run(tmp_path / "run") as run:
        assert run.plan.render.color_scheme == "dark"


@pytest.mark.parametrize(
    ("option", "value", "reason"),
    [
        ("--browser", "a=http://me:secret@grid.test", "~/.netrc"),
        ("--browser", "http://me:secret@grid.test", "needs a label"),
        ("--browser", "a=http://grid.test/?key=secret", "only for browserName"),
        ("--browser", "a=ws://grid.test", "such as http://grid:4444"),
        ("--browser", "grid", "is not known"),
        ("--locale", "German", "such as de or pt-BR"),
        ("--viewport", "phone", "mobile, tablet, desktop"),
    ],
)
def test_an_invalid_browser_viewport_or_locale_is_refused(rendler, site, option, value, reason):
    line = rendler.refusal("run", site.url, option, value)
    assert reason in line
    assert "secret" not in line


def test_a_grid_gets_no_archive(rendler, site, tmp_path):
    warc = write_warc(tmp_path / "a.warc", response("http://a.test/", page("Hi")))
    grid = ("--browser", f"chrome={site.url}")
    for command in (("qa", warc), ("run", site.url, "--against", warc)):
        assert "kept off the live web" in rendler.refusal(*command, *grid)
    assert not site.visits
