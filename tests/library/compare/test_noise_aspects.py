"""A mask hides only what was seen to vary: each noisy page matches itself, and each fault shows."""

import functools
import itertools
import random

import pytest
from msgspec.structs import replace

from rendler.compare.captures import compare_captures
from rendler.model.findings import Verdict
from rendler.model.plan import MAX_TAKES
from rendler.model.views import BrowserType
from tests.library.compare.noisy_pages import PAGES, STEADY, code, total
from tests.support.site import Site

FAULTS = [(name, fault) for name, (_, faults) in PAGES.items() for fault in faults]


@pytest.fixture(scope="module")
def compare(studio, take):
    """Adds takes for as long as the comparison asks for them, as a run does."""
    with Site() as site:
        capture = functools.cache(lambda body, engine: take(site, body + STEADY, engine))

        def takes(page, seed, engine):
            chance = random.Random(seed)
            return (capture(page(chance), engine) for _ in itertools.count())

        def compare(before, after, *, engine=BrowserType.CHROMIUM, is_stored=False, has_vdom=True):
            sources = takes(before, "old", BrowserType.CHROMIUM), takes(after, "new", engine)
            olds, news = [], []
            for _ in range(MAX_TAKES):
                for side, source in zip((olds, news), sources, strict=True):
                    if not (is_stored and side is olds and olds):
                        side.append(next(source) if has_vdom else replace(next(source), vdom=None))
                comparison, more_takes = compare_captures(olds, news, studio[1].get)
                if not more_takes:
                    break
            return comparison

        yield compare


@pytest.mark.parametrize("is_stored", [False, True], ids=["live", "earlier run"])
@pytest.mark.parametrize("name", PAGES)
def test_a_noisy_page_matches_itself(compare, name, is_stored):
    page = PAGES[name][0]
    comparison = compare(page, page, is_stored=is_stored)
    assert (comparison.verdict, comparison.findings) == (Verdict.MATCH, ())


@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_a_fault_in_or_beside_noise_is_found(compare, name, fault):
    page, faults = PAGES[name]
    broken, blamed = faults[fault]
    comparison = compare(page, broken)
    assert comparison.verdict is Verdict.DIFFER
    assert blamed in comparison.findings[0].selector


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("steady total", "an error with an id"),
        ("total and time", "another amount"),
        ("total and time", "white on white"),
        ("shuffled list", "one lost"),
        ("photo", "flat"),
        ("controls before a canvas", "another label"),
        ("controls before a canvas", "another icon"),
    ],
)
@pytest.mark.parametrize("means", [{"is_stored": True}, {"has_vdom": False}], ids=str)
def test_a_fault_is_found_against_an_earlier_run_and_without_a_vdom(compare, name, fault, means):
    page, faults = PAGES[name]
    assert compare(page, page, **means).verdict is Verdict.MATCH
    assert compare(page, faults[fault][0], **means).verdict is Verdict.DIFFER


@pytest.mark.parametrize(
    ("name", "fault"), [("total and time", "another amount"), ("bars", "empty")]
)
def test_a_fault_in_noise_is_found_across_browsers(compare, name, fault):
    page, faults = PAGES[name]
    assert compare(page, page, engine=BrowserType.FIREFOX).verdict is Verdict.MATCH
    assert compare(page, faults[fault][0], engine=BrowserType.FIREFOX).verdict is Verdict.DIFFER


def test_a_finding_in_a_varying_text_names_only_its_steady_words(compare):
    page, faults = PAGES["steady total"]
    (finding,) = compare(page, faults["an error with an id"][0]).findings
    assert "reads “Payment service unavailable. Request id …”, not “Your total" in finding.message


def test_a_clock_that_is_wrapped_on_one_side_is_still_noise(compare):
    def wrapped(chance):
        return total()(chance).replace("updated ", "updated <time>")

    assert compare(total(), wrapped).verdict is Verdict.MATCH


def test_a_main_element_of_nothing_but_noise_is_unchecked(compare):
    def page(chance):
        return f"<main><p>{code(chance)}</p><p>{code(chance)}</p></main>"

    assert compare(page, page).verdict is Verdict.UNCHECKED


def test_a_moving_canvas_behind_all_of_the_page_leaves_it_checked(compare):
    def page(label):
        return lambda chance: (
            f"""<button id="b">{label}</button><canvas id="c" style="position: fixed; inset: 0;
            width: 100%; height: 100%; z-index: -1"></canvas><script>const g = c.getContext("2d");
            g.fillStyle = "hsl({chance.randrange(360)} 50% 90%)";
            g.fillRect(0, 0, 250, 140)</script>"""
        )

    assert compare(page("Wallet"), page("Wallet")).verdict is Verdict.MATCH
    assert [x.selector for x in compare(page("Wallet"), page("Passkey")).findings] == ["button#b"]
