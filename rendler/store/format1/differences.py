"""The differences of format 1, read from their sentences. Those must stay as they are here."""

import re
from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from rendler.model.approvals import ANY, ERROR, FORMAT, UNCHECKED, Approvals, Difference
from rendler.model.reasons import Change
from rendler.store.format1.reasons import reason_of

AnyDifference = TypeVar("AnyDifference", bound=Difference)
_LONGEST = 5000  # characters of a sentence that is read
_VERB = r"(?:is|has|reads|cannot|shows|loads|looks|makes|was)\b"
_SENTENCE = re.compile(
    rf"(?:The [\w ]+? “(?P<label>.{{1,32}}?)” (?={_VERB})|(?:The|An) .*? (?={_VERB})|)"
    r"(?P<phrase>.*?)(?: \(and (?P<more>[\d,]+) more like it\))?\.?"
)
# Each pattern that begins the phrase gives its rule, if that is the only one with these words, and
# a change: property, reference and subject.
_PHRASES: list[tuple[str, str, *tuple[str | None, ...]]] = [
    ("has changed its place", "reordered", "order", ANY, ANY),
    ("is missing", "missing"),
    ("is new", "added"),
    ("cannot be seen: it is (.*)", "hidden", "visibility", "visible", r"\1"),
    ("shows, and was (.*)", "revealed", "visibility", r"\1", "visible"),
    ("reads “(.*)”, not “(.*)”", "", "text", r"\2", r"\1"),
    ("has lost the words “(.*)”", "", "text", r"\1", ""),
    ("has gained the words “(.*)”", "", "text", "", r"\1"),
    ("is ((?:not )?ticked)", "checked", "checked", ANY, r"\1"),
    ("is broken", "image-broken", "image", "loaded", "broken"),
    ("loads, and was broken", "image-broken", "image", "broken", "loaded"),
    (r"shows (.*), not (.*?)(: \S+ fails .*)?$", "image-source", "src", r"\2", r"\1"),
    (r"is set in (\S+) px, not (\S+) px", "font-size", "font-size", r"\2px", r"\1px"),
    ("has the (weight|style) (.*), not (.*)", "font-face", r"font-\1", r"\3", r"\2"),
    ("has the font (.*), not (.*)", "font-face", "font-family", r"\2…", r"\1…"),
    ("has the case (.*), not (.*)", "font-face", "text-transform", r"\2", r"\1"),
    (r"has lines (\d+) px high, not (\d+)", "line-height", "line-height", r"\2px", r"\1px"),
    (r"is set (\d+%) wider", "text-width", "text width", ANY, r"+\1"),
    (r"is set (\d+%) narrower", "text-width", "text width", ANY, r"-\1"),
    (r"has its lines (\d+) px further", "line-spacing", "line spacing", ANY, r"\1px"),
    (r"has its lines (\d+) px closer", "line-spacing", "line spacing", ANY, r"-\1px"),
    ("cannot be read", "text-unreadable"),
    ("has the colour (.*), not (.*)", "text-colour", "color", r"\2", r"\1"),
    ("has the background (.*), not (.*)", "background-colour", "background-color", r"\2", r"\1"),
    ("is (.*) opaque, not (.*)", "opacity", "opacity", r"\2", r"\1"),
    ("is set in columns|has lost its columns", "columns"),
    ("has (display|float|position) (.*), not (.*)", "layout-mode", r"\1", r"\3", r"\2"),
    ("has all of its columns", "column-widths"),
    ("has its contents laid out", "rearranged"),
    ("is cut off by", "clip-path"),
    (r"is cut off: (\d+) px of its (\d+)", "clipped", ANY, r"\2px", r"\1px"),
    (r"makes the page .* (\d+) px wide, not (\d+)", "sideways-scroll", ANY, r"\2px", r"\1px"),
    (r"has moved (\d+) px down", "", "offset-y", ANY, r"\1px"),
    (r"has moved (\d+) px up", "", "offset-y", ANY, r"-\1px"),
    (r"has moved (?:.*? and )??(\d+) px to the right", "", "offset-x", ANY, r"\1px"),
    (r"has moved (?:.*? and )??(\d+) px to the left", "", "offset-x", ANY, r"-\1px"),
    (r"is (\d+)(?: x \d+ px| px wide), not (\d+)", "", "width", r"\2px", r"\1px"),
    (r"is \d+ x (\d+) px, not \d+ x (\d+)", "", "height", r"\2px", r"\1px"),
    (r"is (\d+) px high, not (\d+)", "", "height", r"\2px", r"\1px"),
    (r"has a (margin|padding) of (.*?) px, not ([-\d ]+)", "", r"\1", r"\3", r"\2"),
    (".*, and overlaps (?:“(.*)”|its neighbour)", "overlap", "overlaps", None, r"\1"),
    ("has (?:an)?other (.*)", "decoration", r"\1", ANY, ANY),
    ("has gained (?!the words)(?:an? )?(.*)", "decoration", r"\1", None, ANY),
    ("has lost its (?!columns)(.*)", "decoration", r"\1", ANY, None),
    ("looks different|is covered or faded", "", "pixels", None, ANY),
    ("is blank", "blank"),
    ("was not there when", "not-in-stored-text"),
    ("was shown a check for bots", "archived-challenge"),
    (r"Lesser findings .* pixels (\S+), ", "", "pixels", None, r"\1"),
    (r"Lesser findings .* text (\S+)", "", "text", None, r"\1"),
]
_PROPERTIES = {
    "bullet": "list-style",
    "underlining": "text-decoration",
    "background picture": "background-image",
    "shadow": "box-shadow",
    "rounding": "border-radius",
    "generated content": f"::{ANY}",
}
_FAILED = re.compile(r" (\S+) (?:fails( in the reference)? \((\d{3})?|(is no longer loaded))")
_NOT_ARCHIVED = re.compile(r"The \w+ (https?://\S+) (?!is no longer)(?:is|cannot) ")
_ONE_SIDED = re.compile(r"This page is (?:new|gone)\. On the \w+: (.*)")
# Format 1 listed only the first of an element's changes, in this order.
_LISTED_FIRST = (
    *("sideways-scroll", "clipped", "clip-path", "hidden", "text-unreadable", "image-broken"),
    *("image-source", "reordered", "revealed", "columns", "layout-mode", "background-colour"),
    *("opacity", "decoration", "font-size", "font-face", "line-height", "text-colour", "padding"),
)


def upgraded_approvals(approvals: Approvals) -> Approvals:
    return replace(approvals, format=FORMAT, approved=tuple(map(upgraded, approvals.approved)))


def upgraded(old: AnyDifference) -> AnyDifference:
    """One that is only a sentence gets its rule and changes. Any other stays as it is."""
    if old.rule or old.changes or old.fingerprints:
        return old
    what = " ".join(old.what.split())
    if old.kind in (ERROR, UNCHECKED):
        reason = reason_of(what)
        return replace(old, rule=reason.rule, changes=reason.changes)
    unknown = replace(old, changes=(Change("message", None, what),))
    if found := _ONE_SIDED.fullmatch(what):
        reason = reason_of(found[1])
        changes = Change("reason", ANY, ANY), Change("cause", None, reason.rule), *reason.changes
        return replace(old, rule=old.kind, changes=changes)
    if old.kind in ("resource", "image") and (found := _NOT_ARCHIVED.match(what)):
        return replace(old, rule="not-archived", changes=(Change("url", None, found[1]),))
    if old.kind == "resource":
        request = tuple(_request(what))
        return (
            replace(old, rule="failed-resource", changes=request, loose=True)
            if request
            else unknown
        )
    sentence = _SENTENCE.fullmatch(what[:_LONGEST])
    assert sentence
    if not (rows := list(_rows(sentence["phrase"], old.kind))):
        return unknown
    changes = (*(x for _, x in rows if x), *(_request(what) if old.kind == "image" else ()))
    return replace(
        old,
        rule=rows[-1][0],
        label=sentence["label"] or "",
        count=1 + int((sentence["more"] or "0").replace(",", "")),
        changes=changes,
        digest="" if what.startswith("The page ") else old.digest,  # That was of the sentence.
        loose=rows[-1][0] in _LISTED_FIRST,
    )


def was_hidden_by(first: Difference, other: Difference) -> bool:
    """Whether format 1 left out the other finding on an element. A move or a size never counts."""
    places = [(x.view, x.element, x.label) for x in (first, other)]
    later = _LISTED_FIRST[_LISTED_FIRST.index(first.rule) :] if first.rule in _LISTED_FIRST else ()
    return places[0] == places[1] and other.rule in later[1:]


def _rows(phrase: str, kind: str) -> Iterator[tuple[str, Change | None]]:
    prefix = "text-" if phrase.startswith("has its text moved") else ""
    if kind != "text":
        phrase = re.sub(
            r"(?<=\d),(?=\d{3}\b[^“”]*($|“))", "", phrase.replace("its text moved", "moved")
        )
    for pattern, rule, *parts in _PHRASES:
        if not (found := re.match(pattern, phrase)):
            continue
        if not parts:
            yield rule, None
            continue
        name, *values = (each and found.expand(each) for each in parts)
        if name in ("margin", "padding"):
            values = [" ".join(f"{edge}px" for edge in str(each).split()) for each in values]
        name = _PROPERTIES.get(str(name), str(name))
        yield rule, Change(prefix + name if name.startswith("offset") else name, *values)


def _request(what: str) -> Iterator[Change]:
    if found := _FAILED.search(what):
        url, in_reference, status, is_dropped = found.groups()
        failure = None if is_dropped else f"{status or ''}{ANY}"
        yield Change("request", *((failure, "loaded") if in_reference else ("loaded", failure)))
        yield Change("url", None, url)
