"""States from the command line to the exports."""

import csv

from tests.support.command import verdicts
from tests.support.site import page

HEADER = """<style>@media (prefers-color-scheme: dark) { nav p { color: %s } }</style>
<header><button aria-expanded=false onclick="m.hidden = false">Menu</button>
<nav id=m hidden><p>Tea and pots</p></nav></header><a href=b.html>On</a><p style="color: %s">Text"""
PANE = "<pre style='width: 99px; overflow: auto'>A long line of code <b style='color: %s'>ends</b>"
TOML = """browser = "chromium"
color-scheme = ["light", "dark"]
[[state]]
name = "phone"
viewport = "mobile"
element = "nav"
"""


def write_site(folder, menu, text):
    folder.mkdir(exist_ok=True)
    (folder / "index.html").write_text(page(HEADER % (menu, text)))
    (folder / "b.html").write_text(page(HEADER % (menu, "black") + PANE % text))


def test_a_dark_menu_differs_from_an_earlier_run_and_does_not_repeat_its_page(rendler):
    (rendler.folder / "rendler.toml").write_text(TOML)
    write_site(rendler.folder / "site", "navy", "black")
    rendler.run("site", "--explore", out="before")
    assert "“phone” was not captured: the run has no viewport 390x844" in rendler.printed.stdout

    write_site(rendler.folder / "site", "green", "purple")
    lines = rendler.run("site", "--explore", "--against", "before")
    assert verdicts(lines) == {"/": "differ", "/b.html": "differ", "/ [Menu]": "differ"}
    (finding,) = lines["/ [Menu]"]["findings"]
    assert (finding["view"], finding["label"]) == ("chromium 1280x800 dark", "Tea and pots")
    assert {each["label"] for each in lines["/ [Menu]"]["minor"]} == {"Text"}
    in_pane = lines["/b.html"]["findings"][0]
    assert (in_pane["label"], in_pane["cause"]["confirmed"]) == ("ends", False)
    assert "p0 -> p2" in (rendler.folder / "run/result.dot").read_text()

    rendler("export", "run", "--format", "csv", "--output", "run.csv")
    with (rendler.folder / "run.csv").open(encoding="utf-8-sig") as file:
        assert [row["state"] for row in csv.DictReader(file)] == ["", "", "Menu"]
