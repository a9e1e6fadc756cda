"""Bugs that people have reported, in which three real engines differ, and their mended twins."""

import csv
import shutil

from tests.support.command import ROOT

PAGES = ROOT / "tests/pages"
BROWSERS = "chromium,firefox,webkit"


def run_all(rendler, folder, *options):
    shutil.copytree(PAGES / folder, site := rendler.folder / folder)
    links = "".join(f"<a href={each.name}>{each.stem}</a><br>" for each in site.glob("*.html"))
    (site / "index.html").write_text(f"<!doctype html><title>Cases</title>{links}")
    return rendler.run(site, "--browser", BROWSERS, "--workers", 3, *options)


def test_each_bug_is_blamed_on_its_element_and_the_odd_browser_and_its_twin_matches(rendler):
    lines = run_all(rendler, "across-browsers")
    with (PAGES / "across-browsers/expected.tsv").open() as file:
        bugs = [x for x in csv.DictReader(file, delimiter="\t") if x["broken in"] != "-"]
    differing = {path for path, line in lines.items() if line["verdict"] != "match"}
    assert differing == {f"/{bug['page']}.html" for bug in bugs}
    for bug in bugs:
        broken = set(bug["broken in"].split(","))
        (odd,) = broken if len(broken) == 1 else set(BROWSERS.split(",")) - broken
        first = lines[f"/{bug['page']}.html"]["findings"][0]
        assert first["blamed"] == [f"{odd} 1280x800"], bug
        assert first["selector"].partition(" ")[0].endswith(f"#{bug['element id']}"), bug


def test_sound_pages_match_on_a_desktop_and_a_phone(rendler):
    lines = run_all(rendler, "sound", "--viewport", "desktop", "--viewport", "mobile")
    assert [line["verdict"] for line in lines.values()] == ["match"] * 4
