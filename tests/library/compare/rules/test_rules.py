"""Each rule, on stored captures."""

import pytest
from msgspec.structs import astuple, replace

from rendler.compare.captures import compare_captures
from rendler.compare.registry import all_rules
from rendler.model.findings import FindingKind, Verdict
from tests.library.compare.rules.pages import FAULTS, LINKED, PAGE, bars, canvas, styled
from tests.support.stored_captures import BLOBS, capture_of, compare


def rules_of(comparison):
    return [each.rule for each in comparison.findings]


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_one_finding_with_its_rule_element_and_values(name):
    subject, rule, element, change = FAULTS[name]
    (finding,) = compare(PAGE, subject).findings
    assert (finding.rule, finding.selector.rpartition("#")[2]) == (rule, element)
    assert finding.kind is all_rules()[rule].kind
    assert finding.changes
    assert change in (None, astuple(finding.changes[0]))


def test_every_rule_has_a_sentence_of_help():
    assert {rule for _, rule, *_ in FAULTS.values()} < all_rules().keys()
    assert all(each.help.endswith(".") for each in all_rules().values())


def test_the_other_way_round_a_hidden_element_is_revealed():
    assert rules_of(compare(FAULTS["#title { visibility: hidden }"][0], PAGE)) == ["revealed"]


def test_an_element_that_changes_its_place_in_the_document_is_reordered():
    title = "<h1 id=title>Prices</h1>"
    assert rules_of(compare(PAGE, PAGE.replace(title, "") + title))[0] == "reordered"


def test_a_page_that_shows_nothing_is_one_finding():
    assert rules_of(compare(PAGE, styled("body { visibility: hidden }"))) == ["blank"]


def test_a_failed_stylesheet_is_named_before_its_damage():
    cause, *damage = compare(LINKED % "look", LINKED % "lost").findings
    assert cause.rule == "failed-resource"
    assert astuple(cause.changes[0]) == ("request", "loaded", "404 Not Found")
    assert {(each.rule, each.group) for each in damage} == {
        (rule, cause.group) for rule in ("text-colour", "decoration")
    }


@pytest.mark.parametrize(
    ("css", "properties"),
    [
        ("color: red; background: pink", {"color", "background-color"}),
        ("color: red; position: relative; left: 200px", {"color", "offset-x"}),
        ("color: red; height: 60px", {"color", "height"}),
        ("height: 60px; position: relative; left: 200px", {"height", "offset-x"}),
        ("font-style: italic; font-weight: bold", {"font-style", "font-weight"}),
        ("outline: 1px solid; border-radius: 20px", {"outline", "border-radius"}),
    ],
)
def test_an_element_keeps_all_its_changes(css, properties):
    findings = compare(PAGE, styled(f"#foot {{ {css} }}")).findings
    assert {change.property for each in findings for change in each.changes} == properties


def test_ignoring_one_kind_hides_no_other_change_of_the_element():
    subject = styled("#foot { color: red; height: 60px }")
    assert rules_of(compare(PAGE, subject, ignore=[FindingKind.COLOR])) == ["resized"]


def test_a_wrapper_in_a_page_with_noise_is_no_fault_if_no_pixel_has_moved():
    row = "<div style='display: flex; margin: 0 -4px'><div style='margin: 0 4px'>%s</div></div>"
    before = [row % f"Visit {number}" for number in (1234, 5678)]
    after = [f"<div>{row % f'Visit {number}'}</div>" for number in (9012, 3456)]
    assert compare(before, after).findings == ()


@pytest.mark.parametrize(
    ("takes", "rule"),
    [
        ([canvas(""), canvas("")], "empty-image"),
        ([bars("blue", 40), bars("blue", 60)], "drawing-colours"),
        ([bars("red", 40, "gold"), bars("red", 60, "gold")], "steady-part"),
    ],
    ids=["empty", "other colours", "other legend"],
)
def test_a_chart_that_varies_is_still_compared(takes, rule):
    assert rules_of(compare([bars("red", 30), bars("red", 50)], takes)) == [rule]


def test_a_page_size_that_varies_among_takes_is_noise_and_a_steady_one_is_not():
    short, tall = (f"<style>html {{ height: {x}px }}</style><h1>Tea</h1>" for x in (300, 400))
    assert rules_of(compare([tall, tall], [short, tall])) == []
    assert rules_of(compare([short, tall], [tall, tall])) == []
    assert rules_of(compare([tall, tall], [short, short])) == ["resized"]


def test_a_changed_backdrop_filter_that_the_screenshots_cannot_show_is_unchecked():
    bodies = (f"<p style='background: #fff8; backdrop-filter: blur({x}px)'>Tea" for x in (2, 9))
    old, new = (replace(capture_of(each), lacks_backdrop_filters=True) for each in bodies)
    verdicts = [compare_captures([old], [x], BLOBS.__getitem__)[0].verdict for x in (old, new)]
    assert (new.image, verdicts) == (old.image, ["match", "unchecked"])


def test_text_under_a_veil_in_another_browser_is_covered():
    veil = "content: ''; position: absolute; inset: 0 0 auto; height: 20px; background: #fffe"
    subject = styled(f"#title::after {{ {veil} }}")
    assert rules_of(compare(PAGE, subject, "firefox")) == ["text-covered"]


def test_other_words_count_where_a_box_must_be_scrolled_to_them():
    box = "<div id=list style='height: 20px; overflow: auto'><p>First<p>Second<p>%s</div>"
    (finding,) = compare(box % "Third", box % "Other").findings
    assert (finding.rule, finding.changes[0].subject) == ("scrolled-text", "Other")


def cells(number, word, more=""):
    row = "".join(f"<b>{word}{index % 30}</b>" for index in range(number))
    return f"<style>b {{ float: left; width: 14px; font: 4px/5px monospace }}</style>{more}{row}"


def test_findings_past_the_listed_ones_still_count():
    dot = "<svg width=9 height=50 style='display:block'><rect width=9 height=9 fill=%s /></svg>"
    before, after = cells(30, "a", dot % "red"), cells(30, "b", dot % "blue")
    comparison = compare(before, after)
    assert (len(comparison.findings), len(comparison.unlisted)) == (20, 21)
    assert rules_of(compare(before, after, ignore=[FindingKind.TEXT])) == ["pixels"]


def test_a_page_with_too_many_changes_to_examine_is_no_match():
    before, after, passes = cells(450, "a"), cells(450, "b"), []
    comparison = compare(before, after, ignore=[FindingKind.TEXT], passes=passes)
    assert "unexamined" in {each.suppression.id for each in passes}
    assert (comparison.verdict, comparison.why.rule) == (Verdict.UNCHECKED, "incomplete")
