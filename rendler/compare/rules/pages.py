"""A page that only one side has. The scheduler's core finds those."""

from rendler.compare.registry import Rule
from rendler.model.findings import FindingKind as Kind

NEW_PAGE = Rule(
    "new-page",
    Kind.NEW_PAGE,
    "Only the subject has the page.",
    "This page is new. On the reference: {old}",
)
MISSING_PAGE = Rule(
    "missing-page",
    Kind.MISSING_PAGE,
    "Only the reference has the page.",
    "This page is gone. On the subject: {new}",
)
