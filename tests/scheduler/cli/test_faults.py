import pytest

from tests.library.faults.pages import FAULTY, HEAD, WORDS
from tests.support.command import verdicts
from tests.support.site import page

_CUT, _PALE = (FAULTY[name][1] for name in ("a line cut in half", "pale words"))
_TOO_WIDE = f'<p class="wide" style="width:700px;background:#dde">{WORDS}</p>'


def test_a_fault_that_all_browsers_have_is_one_problem_and_fails_the_check(rendler, site):
    site.routes["/"] = page(WORDS, links=["/a", "/b"], head=HEAD)
    site.routes["/a"] = page(f"<h1>Fares</h1>{_TOO_WIDE}", head=HEAD)
    site.routes["/b"] = page(f"<h1>Trains</h1>{_TOO_WIDE}", head=HEAD)
    lines = rendler.run(site.url, "--viewport", "mobile", "--check", status=1)
    assert verdicts(lines) == {"/": "match", "/a": "broken", "/b": "broken"}
    assert [each["verdict"] for each in lines["/a"]["comparisons"]] == ["match"]
    assert [(each["view"], each["widths"]) for each in lines["/a"]["faults"]] == [
        ("chromium 390x844", [390, 390]),
        ("firefox 390x844", [390, 390]),
    ]
    assert "1 problem on 2 pages" in rendler.printed.stdout


def test_a_release_is_blamed_only_for_the_faults_that_it_has_made(rendler, site, other_site):
    for each in (site, other_site):
        each.routes["/"] = page(_CUT, links=["/edited", "/worse"], head=HEAD)
        each.routes["/edited"] = each.routes["/worse"] = page(f"<h1>Fares</h1>{_CUT}", head=HEAD)
    site.routes["/edited"] = page(f"<h1>Our fares</h1>{_CUT}", head=HEAD)
    site.routes["/worse"] = page(f"<h1>Fares</h1>{_CUT}{_PALE}", head=HEAD)
    lines = rendler.run(site.url, "--against", other_site.url, "--viewport", "mobile")
    assert verdicts(lines) == {"/": "match", "/edited": "differ", "/worse": "differ"}
    faults = {path: [each["rule"] for each in line["faults"]] for path, line in lines.items()}
    assert faults == {"/": [], "/edited": [], "/worse": ["faint-text"]}
    assert all([each["rule"] for each in line["minor"]] == ["cut-off"] for line in lines.values())


def test_lint_crawls_and_checks_every_width_and_each_device(rendler, site):
    site.routes["/"] = page(WORDS, links=["/wide", "/pale", "/blank"], head=HEAD)
    site.routes |= {"/wide": page(_TOO_WIDE, head=HEAD), "/pale": page(_PALE, head=HEAD)}
    site.routes["/blank"] = ""
    options = "--device", "Pixel 8", "--ignore", "invisible", "--check", "--out", "run"
    printed = rendler("lint", site.url, *options, status=1).stdout
    home, wide, pale, blank = rendler.lines()
    assert [x["verdict"] for x in (home, wide, pale, blank)] == [
        "clean",
        "broken",
        "clean",
        "error",
    ]
    swept, on_phone = wide["faults"]
    assert (swept["widths"], on_phone["view"]) == ([320, 704], "chromium pixel-8")
    assert (rendler.folder / "run" / swept["image"]).is_file()
    assert "From 320 to 704 px the paragraph" in printed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("run", "--device", "ipad", "--browser", "chromium,firefox"), "firefox cannot emulate"),
        (("lint", "--device", "nokia"), "give one of iphone-se,"),
        (("lint", "--browser", "chromium,firefox"), "lint uses one browser"),
        (("lint", "--against", "."), "For --against, use `rendler run`"),
    ],
)
def test_what_cannot_be_done_is_refused(rendler, site, arguments, words):
    assert words in rendler.refusal(*arguments, site.url)
