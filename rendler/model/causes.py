"""What lies behind a finding: a line of CSS, markup or script, or a file that failed."""

from enum import StrEnum

from msgspec import Struct


class CauseKind(StrEnum):
    CSS = "css"
    HTML = "html"
    SCRIPT = "script"
    RESOURCE = "resource"
    SUPPORT = "support"  # CSS that one browser does not have


class Source(Struct, frozen=True):
    """The author's file, as a source map names it."""

    file: str
    url: str | None
    line: int


class Support(Struct, frozen=True):
    """What is known of a feature that one browser lacks."""

    lacking: str  # the browser, with its version
    prefixed: str | None = None  # the property under which that browser has it
    since: tuple[tuple[str, str | None], ...] = ()  # each browser's first version with it, if any
    link: str | None = None


class Cause(Struct, frozen=True, omit_defaults=True):
    """docs/causes.md has its fields. Lines and columns count from 1."""

    kind: CauseKind
    what: str  # This, `place` and `remarks` make its message.
    url: str | None = None
    line: int | None = None
    column: int | None = None
    place: str = ""
    remarks: tuple[str, ...] = ()
    selector: str | None = None
    within: tuple[str, ...] = ()  # the at-rules and parent rules, the outermost first
    property: str | None = None
    value: str | None = None
    reference_value: str | None = None
    rule: str | None = None  # as CSS or a start tag, to be shown
    reference_rule: str | None = None
    is_edit: bool = False  # between two releases
    source: Source | None = None
    support: Support | None = None
    also: "tuple[Cause, ...]" = ()  # what had to be undone together with it
    confirmed: bool = False  # undoing it was tried, and took the finding away
    group: str | None = None  # of all findings with this cause; None leaves each in its own
    explains_all: bool = False  # undoing it left the comparison without any finding
    has_rival: bool = False  # another edit of the site's stylesheets could do the same elsewhere


def message_of(cause: Cause, *, briefly: bool = False) -> str:
    """Briefly, the place comes first, so that the end may be cut off."""
    lead = "Cause" if cause.confirmed else "Likely cause"
    if briefly:
        place = cause.place if cause.line else ""
        if cause.source:
            place = f"{cause.source.file.rpartition('/')[2]}:{cause.source.line}"
        return f"{lead}{f' at {place}' * bool(place)}: {cause.what}"
    sentences = [cause.what + f" ({cause.place})" * bool(cause.place), *cause.remarks]
    return f"{lead}: {'. '.join(sentences)}."


def surest(*causes: Cause | None) -> Cause | None:
    """The first that is confirmed, or else the first."""
    return max(filter(None, causes), key=lambda each: each.confirmed, default=None)
