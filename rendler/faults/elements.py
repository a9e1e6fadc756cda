"""Faults that are about elements: each proof, named and weighed."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rendler import vdom
from rendler.browser.faults.evidence import Proof, Sight, Suspect, Suspicion
from rendler.common.dates import without_times
from rendler.common.wording import shorten
from rendler.compare.api import Change, Finding, Item, Rule
from rendler.compare.findings import naming, selectors
from rendler.compare.matching.outline import Outline
from rendler.compare.rules import faults as rules
from rendler.model.approvals import digest, group_of

# A rule, its severity at its worst, and the amount from which it has that.
_RULES: dict[Suspicion | Sight, tuple[Rule, float, int]] = {
    Suspicion.SIDEWAYS: (rules.SIDEWAYS, 0.8, 300),
    Sight.EMPTY_SPACE: (rules.EMPTY_SIDEWAYS, 0.45, 300),
    Suspicion.CUT: (rules.CUT_OFF, 0.7, 150),
    Suspicion.FIELD: (rules.CUT_OFF, 0.7, 150),
    Suspicion.LINES: (rules.LINES_OVERLAP, 0.6, 0),
    Suspicion.SPILL: (rules.SPILLS_OUT, 0.6, 150),
    Suspicion.OVERLAP: (rules.OVERLAPS, 0.75, 150),
    Sight.COVERED: (rules.COVERED, 0.75, 150),
    Suspicion.PANELS: (rules.OVERLAPS, 0.6, 150),
    Suspicion.FAINT: (rules.FAINT_TEXT, 0.65, 48),
    Suspicion.BROKEN_IMAGE: (rules.BROKEN_IMAGE, 0.7, 400),
    Suspicion.STRETCHED: (rules.STRETCHED_IMAGE, 0.5, 300),
    Suspicion.GLYPH: (rules.NO_GLYPH, 0.4, 0),
}
# A page that scrolls sideways by less has only a minor fault.
_LEAST_SCROLL = 6  # px
_LEAST_EMPTY_SPACE = 0.1  # of the window's width
_UNBOUNDED = 10**7  # px
_PARTS = ("NAV", "HEADER", "FOOTER", "ASIDE", "FORM", "TABLE")
_TALLEST_LOGO = 200  # px
_LOGO = re.compile(r"logo|brand", re.I)


class Named(NamedTuple):
    proof: Proof
    finding: Finding
    is_minor: bool


class _Element(NamedTuple):
    item: Item  # its own or, if it has none, that of the nearest element around it
    shape: vdom.Element | None = None  # if it is a text in a drawing

    @property
    def label(self) -> str:
        if self.shape:
            return naming.words_in_drawing(self.shape)
        value = str(self.item.style.get("value", "")) if self.item.shows_a_value else ""
        return naming.label(self.item) or shorten(value, naming.QUOTE)

    @property
    def noun(self) -> str:
        if self.shape or _is_logo(self.item):
            return "label" if self.shape else "logo"
        return naming.noun(self.item, has_label=bool(self.label))


def element_faults(proofs: Iterable[Proof]) -> Iterator[Named]:
    elements_of = functools.cache(_elements_of)
    for proof in proofs:
        elements, (own, second) = elements_of(proof.vdom), proof.elements
        finding = _finding(proof, elements[own], None if second is None else elements[second])
        yield Named(proof, finding, _is_minor(proof))


def suspicions_of(fault: Finding) -> set[Suspicion]:
    """Those whose proofs can give it."""
    sights = {Sight.EMPTY_SPACE: [Suspicion.SIDEWAYS], Sight.COVERED: [Suspicion.OVERLAP]}
    keys = (key for key, (rule, _, _) in _RULES.items() if rule.id == fault.rule)
    return {each for key in keys for each in (sights[key] if isinstance(key, Sight) else [key])}


def _elements_of(dump: str) -> list[_Element]:
    window = vdom.parse(dump)
    items = {each.node: each for each in Outline(window, _UNBOUNDED, _UNBOUNDED).items}
    for item in items.values():
        item.is_seen = not item.is_hidden  # Words that are cut off name their element too.
    return [
        _Element(items[each])
        if each in items
        else _Element(next(items[x] for x in each.ancestors() if x in items), each)
        for each in window.walk()
        if isinstance(each, vdom.Element)
    ]


def _finding(proof: Proof, element: _Element, other: _Element | None) -> Finding:
    suspect = proof.suspect
    rule, worst, full = _RULES.get(proof.sight) or _RULES[suspect.suspicion]
    if other and rule is rules.OVERLAPS:  # It is the upper one that overlaps.
        element, other = other, element
    named = element
    if other and suspect.suspicion is Suspicion.OVERLAP:
        parts = _part_of_page(element, other), _part_of_page(other, element)
        if parts[0].noun != parts[1].noun:  # "The form overlaps the form" would say little.
            named, other = parts
    cause = _cause(suspect, named.item, other.item if other else None)
    # Its words and its rough size, so that an approval covers no further harm.
    size = suspect.count, suspect.amount.bit_length()
    share = min(1, suspect.amount / full) ** 0.5 if full else 1
    return rule.finding(
        *_changes(suspect, element, other),
        noun=named.noun,
        label=named.label,
        **selectors.selectors(*element),
        subject_box=proof.box,
        count=suspect.count if named is element and rule is not rules.OVERLAPS else 1,
        severity=round(worst * (1 + share) / 2, 2),
        group=group_of(rule.id, *cause),
        fingerprints=(digest(rule.id, *cause, without_times(named.label), *size),),
        widths=proof.widths,
    )


def _cause(suspect: Suspect, item: Item, other: Item | None) -> tuple[str, ...]:
    """The same for this fault of a site's template, on each of its pages."""
    match suspect.suspicion:
        case Suspicion.BROKEN_IMAGE:
            return (naming.file_name(suspect.detail),)
        case Suspicion.FAINT | Suspicion.SIDEWAYS if suspect.detail:
            return (suspect.detail,)
        case Suspicion.GLYPH:
            return (str(item.style.get("fontFamily")),)
        case Suspicion.CUT | Suspicion.SPILL if other:
            return (naming.signature(other),)
    return naming.signature(item), naming.signature(other or item.parent or item)


def _changes(suspect: Suspect, element: _Element, other: _Element | None) -> Iterator[Change]:
    values = {"amount": f"{suspect.amount}px"}
    match suspect.suspicion:
        case Suspicion.CUT | Suspicion.FIELD | Suspicion.SPILL:
            values |= {"side": suspect.detail, "other": _frame(element, other)}
        case Suspicion.OVERLAP | Suspicion.PANELS if other:
            values["other"] = f"the {other.noun}" + f" “{other.label}”" * bool(other.label)
        case Suspicion.LINES:
            values = {"font-size": f"{suspect.amount}px"}
        case Suspicion.FAINT:
            values = {"colours": suspect.detail}
        case Suspicion.GLYPH:
            values = {"character": suspect.detail}
        case Suspicion.BROKEN_IMAGE:
            values = {"url": suspect.detail}
        case Suspicion.STRETCHED:
            values = {"factor": f"{suspect.amount / 100:.1f}", "way": suspect.detail}
    return (Change(name, None, value) for name, value in values.items())


def _is_minor(proof: Proof) -> bool:
    if proof.suspect.suspicion is Suspicion.GLYPH:
        # A visitor's own fonts may well have a letter or a symbol that this machine's lack.
        return not unicodedata.category(chr(int(proof.suspect.detail[2:], 16))).startswith("C")
    least = _LEAST_EMPTY_SPACE * proof.width if proof.sight is Sight.EMPTY_SPACE else _LEAST_SCROLL
    return proof.suspect.suspicion is Suspicion.SIDEWAYS and proof.suspect.amount < least


def _part_of_page(element: _Element, other: _Element) -> _Element:
    """Such as the navigation or the logo that it is in, unless the other is in there too."""
    around = [x for x in (element.item, *element.item.ancestors()) if not x.holds(other.item)]
    part = next(filter(_is_logo, around), None) or next(
        (x for x in around if x.tag in _PARTS), None
    )
    return _Element(part) if part and part is not element.item else element


def _is_logo(item: Item) -> bool:
    is_named = _LOGO.search(" ".join(map(item.own, ("id", "className", "alt"))))
    return bool(is_named) and item.box.h <= _TALLEST_LOGO


def _frame(element: _Element, frame: _Element | None) -> str:
    if frame is None or frame.item.tag == "BODY":
        return "the window"
    return "its own box" if frame == element else f"the {naming.noun(frame.item, has_label=False)}"
