"""A slice of benchmarks/accuracy, on the demo site's sound pages."""

from itertools import islice
from pathlib import Path

import pytest
from msgspec.structs import replace

import rendler_scheduler
from benchmarks.accuracy.cases import Mode
from benchmarks.accuracy.seed_further import seed_further
from benchmarks.accuracy.seeding import seed_site
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.trials import capture, score
from rendler.model.views import BrowserType

pytestmark = pytest.mark.slow
DEMO = Path(rendler_scheduler.__file__).with_name("demo_site")
BROKEN_IN_FIREFOX = {"tickets/passes.html", "summit/gallery.html", "summit/stargazing.html"}
PAGES = sorted({str(path.relative_to(DEMO)) for path in DEMO.rglob("*.html")} - BROKEN_IN_FIREFOX)
KINDS = {
    Mode.TWO_SOURCES: "invisible resized recoloured word paint font-size lost-stylesheet",
    Mode.TWO_BROWSERS: "missing moved clipped sideways broken-image",
}


def without_adverts(case):
    """About one in a hundred shows a side the same creative in all takes, and so differs."""
    return replace(case, noise=tuple(each for each in case.noise if each.kind != "advert"))


def wrong_outcomes(cases, mode, out):
    with CaseServer({"demo": DEMO}) as server:
        capture(list(map(without_adverts, cases)), mode, server, out / "run")
    outcomes = [x for each in enumerate(cases) for x in score(out / "run", mode, *each)]
    assert [x.verdict for x in outcomes] == [x.captured_verdict for x in outcomes]
    return [x for x in outcomes if not (x.is_flagged if x.is_broken else x.verdict == "match")]


@pytest.mark.parametrize("mode", Mode)
def test_seeded_faults_are_found_and_noise_is_not(mode, tmp_path):
    kinds = KINDS[mode].split()
    if mode == Mode.TWO_SOURCES:
        pages, engines = PAGES[: len(kinds)], [BrowserType.CHROMIUM]
    else:
        pages, engines = PAGES[len(kinds) :], [BrowserType.CHROMIUM, BrowserType.FIREFOX]
    cases = list(islice(seed_site("demo", DEMO, pages, kinds=kinds, engines=engines), len(kinds)))
    assert len(cases) == len(kinds)
    assert any(without_adverts(case).noise for case in cases)
    assert wrong_outcomes(cases, mode, tmp_path) == []


def test_seeded_faults_in_noise_are_found(tmp_path):
    kinds = ["error-with-id", "label-before-canvas"]
    cases = list(seed_further("demo", DEMO, PAGES, kinds, [BrowserType.CHROMIUM]))
    assert [case.fault.kind for case in cases] == kinds
    assert wrong_outcomes(cases, Mode.TWO_SOURCES, tmp_path) == []
