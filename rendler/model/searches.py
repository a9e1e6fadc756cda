"""A search for causes: what the core asks of a browser, and what it gets back."""

from msgspec import Struct

from rendler.model.captures import Capture
from rendler.model.causes import Cause
from rendler.model.findings import Comparison, Finding

# The CSS that a browser drops, each with the prefixed property that it has instead, or "".
Dropped = dict[str, str]


class Search(Struct, frozen=True, kw_only=True):
    """With no findings, it asks only what the browser drops of the page's CSS."""

    own: Capture  # in the task's view
    findings: tuple[Finding, ...] = ()  # of `comparison`, and faults of its subject
    comparison: Comparison | None = None
    other: Capture | None = None  # the comparison's other side
    is_other_live: bool = False
    is_across_browsers: bool = False
    dropped_by_other: Dropped = {}

    @property
    def is_of_reference(self) -> bool:
        """Then its faults are the other side's."""
        return self.comparison is not None and self.comparison.reference == self.own.view


class SearchResult(Struct, frozen=True):
    causes: tuple[Cause | None, ...] = ()  # one for each finding
    dropped: Dropped | None = None  # across browsers
