"""A slice of benchmarks/accuracy, on the demo site's sound pages."""

from itertools import islice
from pathlib import Path

import pytest
from msgspec.structs import replace

import rendler_scheduler
from benchmarks.accuracy.cases import Mode
from benchmarks.accuracy.seeding import seed_site
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.trials import run_trials
from rendler.model import Engine

DEMO = Path(rendler_scheduler.__file__).with_name("demo_site")
BROKEN_IN_FIREFOX = {"tickets/passes.html", "summit/gallery.html", "summit/stargazing.html"}
PAGES = sorted({str(path.relative_to(DEMO)) for path in DEMO.rglob("*.html")} - BROKEN_IN_FIREFOX)
KINDS = {
    Mode.TWO_SOURCES: "invisible resized recoloured word paint font-size lost-stylesheet",
    Mode.TWO_BROWSERS: "missing moved clipped sideways broken-image",
}


def varied(noise):
    """With two creatives, one advert in 128 shows each side its own in all four takes."""
    return replace(noise, creatives=5) if noise.creatives else noise


@pytest.mark.parametrize("mode", Mode)
def test_seeded_faults_are_found_and_noise_is_not(mode, tmp_path):
    kinds = KINDS[mode].split()
    if mode == Mode.TWO_SOURCES:
        pages, engines = PAGES[: len(kinds)], [Engine.CHROMIUM]
    else:
        pages, engines = PAGES[len(kinds) :], [Engine.CHROMIUM, Engine.FIREFOX]
    cases = list(islice(seed_site("demo", DEMO, pages, kinds=kinds, engines=engines), len(kinds)))
    assert len(cases) == len(kinds)
    assert any(case.noise for case in cases)

    cases = [replace(case, noise=tuple(map(varied, case.noise))) for case in cases]
    with CaseServer({"demo": DEMO}) as server:
        outcomes = run_trials(cases, mode, server, tmp_path)

    wrong = [each for each in outcomes if each.verdict != ("differ" if each.is_broken else "match")]
    assert wrong == []
