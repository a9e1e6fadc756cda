"""The whole texts of two pages, where a side has no VDOM."""

from collections.abc import Iterator

from rendler.compare.api import Finding, Kind, Rule
from rendler.compare.findings.messages import words_phrase
from rendler.compare.noise import words
from rendler.compare.rules.text import reworded
from rendler.compare.suppressions import NOISE

PAGE_TEXT = Rule("page-text", Kind.TEXT, "A page without a VDOM has other words.", words_phrase)
SEVERITY = 0.3  # of words that have no place in the screenshot
WORDS_BEFORE = 3  # that are quoted with them


def page_text_findings(before: words.Readings, after: words.Readings) -> Iterator[Finding]:
    change = reworded(before[0], after[0])
    if len(set(before)) > 1 or len(set(after)) > 1:
        olds, news = words.without_shared_lines(before, after)
        if NOISE.applies(not words.differ(olds, news), "the page", change):
            return
        change = reworded(words.template(olds), words.template(news))
    yield PAGE_TEXT.finding(change, severity=SEVERITY)
