"""Faults that are about elements: each proof, named and weighed."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rendler import vdom
from rendler.browser.faults.evidence import Proof, Sight, Suspicion
from rendler.common.dates import without_times
from rendler.compare.api import Change, Finding, Item, Rule
from rendler.compare.findings import naming
from rendler.compare.matching.outline import Outline
from rendler.compare.rules import faults as rules
from rendler.model.approvals import digest, group_of

# A rule, its severity at its worst, and the amount from which it has that.
_RULES: dict[Suspicion | Sight, tuple[Rule, float, int]] = {
    Suspicion.SIDEWAYS: (rules.SIDEWAYS, 0.8, 300),
    Sight.EMPTY_SPACE: (rules.EMPTY_SIDEWAYS, 0.45, 300),
    Suspicion.CUT: (rules.CUT_OFF, 0.7, 150),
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
_LOGO = re.compile(r"logo|brand", re.I)


class Named(NamedTuple):
    proof: Proof
    finding: Finding
    is_minor: bool


def element_faults(proofs: Iterable[Proof]) -> Iterator[Named]:
    items_of = functools.cache(_items_of)
    for proof in proofs:
        items, (own, second) = items_of(proof.vdom), proof.elements
        item, other = items[own], None if second is None else items[second]
        yield Named(proof, _finding(proof, item, other), _is_minor(proof))


def _items_of(dump: str) -> list[Item]:
    """For each element in order: its item or, if it has none, that of the nearest around it."""
    window = vdom.parse(dump)
    by_node = {each.node: each for each in Outline(window, _UNBOUNDED, _UNBOUNDED).items}
    for item in by_node.values():
        item.is_seen = not item.is_hidden  # Words that are cut off name their element too.
    elements = (each for each in window.walk() if isinstance(each, vdom.Element))
    return [
        by_node.get(each) or next(by_node[x] for x in each.ancestors() if x in by_node)
        for each in elements
    ]


def _finding(proof: Proof, item: Item, other: Item | None) -> Finding:
    suspect = proof.suspect
    rule, worst, full = _RULES.get(proof.sight) or _RULES[suspect.suspicion]
    named, beside = item, other
    if other and suspect.suspicion is Suspicion.OVERLAP:
        named, beside = _part_of_page(item, other), _part_of_page(other, item)
    if other and beside and rule is rules.OVERLAPS:  # It is the upper one that overlaps.
        item, other, named, beside = other, item, beside, named
    words = naming.label(named)
    where = naming.signature(named), naming.signature(beside) if beside else ""
    cause = {
        rules.BROKEN_IMAGE: (naming.file_name(suspect.detail),),
        rules.FAINT_TEXT: (suspect.detail,),
        rules.NO_GLYPH: (str(item.style.get("fontFamily")),),
        rules.CUT_OFF: where[1:] if beside else where,
        rules.SPILLS_OUT: where[1:],
    }.get(rule, where)
    # Its words and its rough size, so that an approval covers no further harm.
    key = digest(rule.id, *cause, without_times(words), suspect.count, suspect.amount.bit_length())
    return rule.finding(
        *_changes(proof, item, beside),
        noun=_noun(named, words),
        label=words,
        selector=naming.selector(item),
        subject_box=proof.box,
        count=1 if rule is rules.OVERLAPS or named is not item else suspect.count,
        severity=round(worst * (1 + min(1, suspect.amount / full) ** 0.5) / 2, 2)
        if full
        else worst,
        group=group_of(rule.id, *cause),
        fingerprints=(key,),
        widths=proof.widths,
    )


def _changes(proof: Proof, item: Item, other: Item | None) -> Iterator[Change]:
    suspect = proof.suspect
    values = {"amount": f"{suspect.amount}px"}
    match suspect.suspicion:
        case Suspicion.CUT | Suspicion.SPILL:
            values |= {"side": suspect.detail, "other": _frame(item, other)}
        case Suspicion.OVERLAP | Suspicion.PANELS if other:
            values["other"] = _name(other)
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


def _part_of_page(item: Item, other: Item) -> Item:
    """Such as the navigation or the logo that it is in, unless the other is in there too."""
    around = [each for each in (item, *item.ancestors()) if not each.holds(other)]
    logo = next(filter(_is_logo, around), None)
    return logo or next((each for each in around if each.tag in _PARTS), item)


def _is_logo(item: Item) -> bool:
    return bool(_LOGO.search(" ".join(map(item.own, ("id", "className", "alt")))))


def _noun(item: Item, words: str) -> str:
    return "logo" if _is_logo(item) else naming.noun(item, has_label=bool(words))


def _frame(item: Item, frame: Item | None) -> str:
    if frame is None or frame.tag == "BODY":
        return "the window"
    return "its own box" if frame is item else f"the {_noun(frame, '')}"


def _name(item: Item) -> str:
    words = naming.label(item)
    return f"the {_noun(item, words)}" + (f" “{words}”" if words else "")
