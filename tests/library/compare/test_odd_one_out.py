"""Who is blamed for a finding, given the comparisons of three browsers or more."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rendler.compare.odd_one_out import pairs_to_compare
from rendler.model.blame import reported
from rendler.model.findings import FindingKind, Mask, Verdict
from rendler.model.views import Box
from tests.support.ballots import BOXES, SOUND, judged, record_of, views_of

FIVE = views_of("chromium", "firefox", "webkit", "edge", "safari")
C, F, W, E, S = (view.label for view in FIVE)
NO_LOGO = {C: {"logo": None}}
UNBLAMED = [("firefox", "The logo is new."), ("webkit", "The logo is new.")]


def said(faults, *comparisons, browsers=3):
    found = reported(record_of(faults, FIVE[:browsers], comparisons))
    return [(" ".join(x.split()[0] for x in each.views), each.finding.message) for each in found]


def changed(reference, subject, faults, **fields):
    """With other fields in its one finding."""
    comparison = judged(reference, subject, faults)
    return replace(comparison, findings=(replace(*comparison.findings, **fields),))


def test_the_first_browser_is_blamed_once_and_from_its_side():
    assert said(NO_LOGO) == [("chromium", "The logo is missing.")]


def test_nothing_more_is_compared_unless_most_browsers_differ_from_the_first():
    assert pairs_to_compare([judged(C, F, NO_LOGO)]) == []
    assert pairs_to_compare([judged(C, x, {F: {"logo": None}}) for x in (F, W)]) == []
    pairs = pairs_to_compare([judged(C, x, NO_LOGO) for x in (F, W)])
    assert set(pairs) == {(F, W), (W, F), (F, C), (W, C)}


@pytest.mark.parametrize("other", [F, W])
@pytest.mark.parametrize("own", ["logo", "page"])
def test_two_browsers_keep_their_own_bugs_even_one_inside_the_other(own, other):
    assert said({C: {own: "red"}, other: {"menu": None}}) == [
        (other.split()[0], "The menu is missing."),
        ("chromium", f"The {own} is red, not blue."),
    ]


def test_three_that_all_disagree_are_held_against_the_first():
    assert said({C: {"logo": "red"}, W: {"logo": "green"}}) == [
        ("firefox", "The logo is blue, not red."),
        ("webkit", "The logo is green, not red."),
    ]


def test_a_browser_that_lacks_an_element_cannot_agree_on_its_colour():
    faults = {C: {"page": "red"}, F: {"logo": "red"}, W: {"logo": None}}
    assert [views for views, _ in said(faults)] == ["webkit", "chromium", "firefox"]


def test_of_more_browsers_it_takes_over_half():
    gone = {"logo": None}
    assert said(NO_LOGO, browsers=4) == [("chromium", "The logo is missing.")]
    assert said({C: gone, E: gone}, browsers=4) == UNBLAMED
    assert said({C: gone, E: gone}, browsers=5) == [("chromium edge", "The logo is missing.")]
    assert said({C: gone, F: {"logo": "red"}}, browsers=5) == [
        ("chromium", "The logo is missing."),
        ("firefox", "The logo is new."),
    ]


def test_two_bugs_with_other_majorities_stay_two():
    faults = {C: {"page": "red", "logo": "red"}, F: {"logo": "red"}, W: {"page": "red"}}
    assert [message for _, message in said(faults, browsers=5)] == [
        "The page is red, not blue.",
        "The logo is red, not blue.",
    ]


@pytest.mark.parametrize("verdict", [Verdict.ERROR, Verdict.UNCHECKED])
def test_a_browser_that_failed_or_is_unchecked_has_no_vote(verdict):
    def silent(reference, subject):
        return replace(judged(reference, subject, {}), verdict=verdict)

    assert said(NO_LOGO, silent(C, W)) == UNBLAMED[:1]
    assert said(NO_LOGO, silent(F, W)) == UNBLAMED
    assert said(NO_LOGO, silent(C, E), browsers=4) == [("chromium", "The logo is missing.")]


def test_two_that_differ_in_more_than_is_listed_do_not_agree():
    assert said(NO_LOGO, replace(judged(W, F, {}), unlisted=("0",))) == UNBLAMED


def test_one_bug_that_gives_other_findings_in_each_comparison_is_one_problem():
    box = Box(0, 0, 200, 30)
    other = {"kind": FindingKind.RESIZED, "selector": "header", "group": "header"}
    other |= {"reference_box": box, "subject_box": box}
    comparisons = changed(C, W, NO_LOGO, **other), changed(W, C, NO_LOGO, **other)
    assert said(NO_LOGO, *comparisons) == [("chromium", "The logo is missing.")]


def test_what_only_the_second_witness_finds_is_said_from_the_first_browsers_side_too():
    more = {C: {"logo": None, "menu": "red"}}
    record = record_of(NO_LOGO, given=[judged(C, W, more), judged(W, C, more)])
    _, (menu, comparison, _) = reported(record)
    assert (menu.message, menu.blamed) == ("The menu is red, not blue.", (C,))
    # Its box in WebKit would be drawn on Firefox's picture.
    assert (comparison.reference, menu.reference_box, menu.subject_box) == (F, None, BOXES["menu"])


def test_harm_that_shows_in_one_direction_only_is_not_put_on_the_first_browser():
    faults = {F: {"logo": None}, W: {"menu": None}}
    blind = judged(F, W, {W: faults[W]}), judged(W, F, {F: faults[F]})
    assert said(faults, *blind) == [
        ("firefox", "The logo is missing."),
        ("webkit", "The menu is missing."),
    ]


def test_a_fault_that_two_share_stays_theirs_if_nothing_is_found_from_the_other_side():
    assert said(NO_LOGO, judged(F, C, {}), judged(W, C, {})) == UNBLAMED


def test_a_finding_that_counts_several_elements_may_hide_another_browsers():
    faults = {C: {"logo": "red"}, W: {"menu": "green"}}
    merged = [changed(*pair, {C: faults[C]}, count=2) for pair in ((C, W), (W, C))]
    assert [views for views, _ in said(faults, *merged)] == ["firefox", "webkit"]


def test_a_browser_in_which_the_place_is_noise_takes_no_side_there():
    faults = {C: {"logo": None}, F: {"menu": "red"}}
    masks = (Mask("menu", BOXES["menu"], BOXES["menu"]),)
    across = [replace(judged(*pair, {}), masks=masks) for pair in ((F, W), (W, F))]
    assert said(faults, *across) == [
        ("chromium", "The logo is missing."),
        ("firefox", "The menu is red, not blue."),
    ]


def test_the_blame_does_not_make_a_problem_less_severe():
    (found,) = reported(record_of({F: {"logo": None}, W: {"logo": None}}))
    assert (found.finding.message, found.finding.severity) == ("The logo is new.", 0.9)


looks = st.dictionaries(st.sampled_from(list(BOXES)), st.sampled_from(["red", "green", None]))


@given(st.lists(looks, min_size=3, max_size=5))
def test_no_finding_is_lost_and_only_a_majority_outvotes(each):
    faults = {view.label: look for view, look in zip(FIVE, each, strict=False)}
    record = record_of(faults, FIVE[: len(each)])
    found = reported(record)
    places = [
        x for one in found for x in (one.finding.restates if one.finding.blamed else [one.place])
    ]
    firsts = [x for x in record.comparisons.values() if x.reference == C]
    assert sorted(places) == sorted((x.subject, n) for x in firsts for n in range(len(x.findings)))
    for finding in (one.finding for one in found if one.finding.blamed):
        shown = {view: (SOUND | look)[finding.selector] for view, look in faults.items()}
        ((common, votes),) = Counter(shown.values()).most_common(1)
        assert 2 * votes > len(each)
        assert all(shown[view] != common for view in finding.blamed)
        for view, index in finding.restates:
            assert record.comparisons[C, view].findings[index].selector == finding.selector
            assert shown[view] == common
