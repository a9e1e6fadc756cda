"""A page that only one side has. The scheduler's core finds those."""

from rendler.compare.findings.messages import worded
from rendler.compare.registry import Rule
from rendler.model.approvals import digest
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.reasons import Change, Explanation

NEW_PAGE = Rule(
    "new-page",
    Kind.NEW_PAGE,
    "Only the subject has the page.",
    "This page is new. On the reference: {reference}",
)
MISSING_PAGE = Rule(
    "missing-page",
    Kind.MISSING_PAGE,
    "Only the reference has the page.",
    "This page is gone. On the subject: {subject}",
)


def one_sided_page(rule: Rule, absence: Explanation) -> Finding:
    text, why = absence
    values = (text, None) if rule is NEW_PAGE else (None, text)
    changes = Change("reason", *values), Change("cause", None, why.rule), *why.changes
    key = digest(rule.id, *changes[1:])  # without the sentence, which may be reworded
    return worded(rule.finding(*changes, group=rule.id, fingerprints=(key,)))
