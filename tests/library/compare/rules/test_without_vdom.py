"""The rules for a reference that has only a screenshot or a text, as other crawlers store."""

from msgspec.structs import replace

from rendler.compare.captures import compare_captures
from rendler.compare.suppressions import recording
from tests.library.compare.rules.pages import FAULTS, PAGE
from tests.support.stored_captures import BLOBS, capture_of

LINES = "Prices\nPlan 1\nThe end"


def judged(reference, subject, blobs=BLOBS):
    """The findings, and the ids of the suppressions."""
    with recording(passes := []):
        comparison, _ = compare_captures([reference], [subject], blobs.__getitem__)
    return comparison.findings, {each.suppression.id for each in passes}


def rules_for(fault):
    findings, _ = judged(replace(capture_of(PAGE), vdom=None), capture_of(FAULTS[fault][0]))
    return {each.rule for each in findings}


def with_stored_text(stored, replayed, body=PAGE):
    reference = replace(capture_of(PAGE), image=None, vdom=None, crawler_text="stored")
    subject = replace(capture_of(body), crawler_text="replayed")
    texts = {"stored": stored.encode(), "replayed": replayed.encode()}
    return judged(reference, subject, BLOBS | texts)


def test_another_colour_is_a_changed_area():
    assert rules_for("#foot { background: pink }") == {"screenshot"}


def test_other_words_are_found_in_the_text_too():
    assert rules_for("word") == {"screenshot", "page-text"}


def test_a_wider_page_is_a_finding():
    assert "page-width" in rules_for("#foot { width: 1200px }")


def test_a_stored_line_that_the_replay_lacks_is_a_finding():
    (finding,), _ = with_stored_text(LINES, "Prices\nThe end")
    assert (finding.rule, finding.changes[0].reference) == ("stored-text", "Plan 1")


def test_an_element_whose_words_were_not_stored_is_a_finding():
    (finding,), _ = with_stored_text(LINES, f"{LINES}\nSale", FAULTS["new"][0])
    assert (finding.rule, finding.selector) == ("not-in-stored-text", "p#sale")


def test_other_digits_in_a_stored_line_are_let_pass():
    assert with_stored_text(LINES, LINES.replace("1", "7")) == ((), {"same-stored-words"})
