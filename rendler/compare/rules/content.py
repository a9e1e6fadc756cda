"""Changes to what is there: elements gone, added or hidden, other words, other pictures."""

import functools
import re
from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from rendler.common.wording import shorten
from rendler.compare.matching.outline import Item, Outline
from rendler.compare.matching.pairing import strays
from rendler.compare.matching.sides import Change, Sides
from rendler.compare.noise.aspects import PLACE, SOURCE, WORDS
from rendler.model.findings import FindingKind as Kind

_QUOTE = 60
_LEAST_AREA = 12


def content_changes(sides: Sides) -> Iterator[Change]:
    yield from _presence(sides)
    for a, b in sides.reordered:
        if a.is_seen and b.is_seen and not (a.is_noise or b.is_noise or a.varies & PLACE):
            yield Change(Kind.MOVED, a, b, "has changed its place in the page's order")
    hidden_until = 0
    has_same_words = functools.cache(functools.partial(_has_same_words, sides))
    for a, b in sides.steady():
        if a.order < hidden_until or not (a.is_seen or b.is_seen):
            continue
        if a.is_seen != b.is_seen and (change := _visibility(a, b, sides)):
            hidden_until = a.end
            yield change
        elif a.is_seen and b.is_seen:
            if not a.text:
                yield from _element(a, b, sides)
            elif a.text != b.text and WORDS not in a.varies and not has_same_words(a.parent):
                yield from _text(a, b)


def reworded(before: str, after: str) -> tuple[str, str]:
    """From the first word that differs to the last."""
    old, new = before.split(), after.split()
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return " ".join(old[head : len(old) - tail]), " ".join(new[head : len(new) - tail])


def text_phrase(before: str, after: str) -> str:
    old, new = (shorten(each, _QUOTE) for each in reworded(before, after))
    if old and new:
        return f"reads “{new}”, not “{old}”"
    return f"has lost the words “{old}”" if old else f"has gained the words “{new}”"


def _presence(sides: Sides) -> Iterator[Change]:
    gone, new = (
        [each for each in strays(side) if not each.is_noise] for side in (sides.before, sides.after)
    )
    # The same words in other pieces, say with one of them wrapped, are for the pixels to judge.
    parents = {each.parent for each in gone if each.text or each.style.get("display") == "inline"}
    parents |= {each.parent.twin for each in new if each.text and each.parent}
    regrouped = {each for each in parents if each and _has_same_words(sides, each)}
    replaced = {each.parent for each in gone} & {each.parent and each.parent.twin for each in new}
    for item in gone:
        if _is_noticed(item, sides.before) and not _is_regrouped(
            item, item.parent, regrouped, sides.before
        ):
            phrase = f"has lost the words “{shorten(item.text, _QUOTE)}”" if item.text else ""
            kind, is_swap = Kind.TEXT if item.text else Kind.MISSING, item.parent in replaced
            yield Change(kind, item, None, phrase or "is missing", item.text, is_swap=is_swap)
    for item in new:
        parent = item.parent and item.parent.twin
        if _is_noticed(item, sides.after) and not _is_regrouped(
            item, parent, regrouped, sides.after
        ):
            phrase = f"has gained the words “{shorten(item.text, _QUOTE)}”" if item.text else ""
            kind = Kind.TEXT if item.text else Kind.ADDED
            yield Change(
                kind, None, item, phrase or "is new", item.text, is_swap=parent in replaced
            )


def _has_same_words(sides: Sides, item: Item | None) -> bool:
    """In whatever pieces."""
    twin = item and item.twin
    return bool(item and twin and _letters(sides.before, item) == _letters(sides.after, twin))


def _letters(outline: Outline, item: Item) -> str:
    return "".join(outline.words(item, item.end - item.order).split())


def _is_regrouped(item: Item, parent: Item | None, regrouped: set[Item], outline: Outline) -> bool:
    return parent in regrouped and bool(outline.words(item))


def _is_noticed(item: Item, outline: Outline) -> bool:
    seen = (each for each in outline.within(item) if each.has_ink)
    return item.is_seen and any(each.shown.area >= _LEAST_AREA for each in seen)


def _visibility(a: Item, b: Item, sides: Sides) -> Change | None:
    """None where it is only clipped away, or where something further in is the cause."""
    seen, unseen, outline = (a, b, sides.before) if a.is_seen else (b, a, sides.after)
    page = (sides.after if a.is_seen else sides.before).page
    is_hairline = min(seen.box[2:]) <= 1 and not (unseen.is_hidden or sides.tolerance.is_exact)
    if is_hairline or not _is_noticed(seen, outline):
        return None
    if unseen.is_hidden and not seen.is_hidden:
        how = "transparent" if unseen.style.get("opacity") == 0 else "hidden"
    elif seen.box.area and not unseen.box.area and (unseen.has_ink or unseen.children):
        how = "shrunk to nothing"
    elif seen.box.area and (unseen.box.right <= page.x or unseen.box.bottom <= page.y):
        how = "off the page"
    else:
        return None
    if a.is_seen:
        return Change(Kind.INVISIBLE, a, b, f"cannot be seen: it is {how}", how)
    # As a carousel's slide does, it may show in the place of a sibling.
    siblings = a.parent.children if a.parent else []
    is_swap = any(each.is_seen and each.twin and not each.twin.is_seen for each in siblings)
    return Change(Kind.ADDED, a, b, f"shows, and was {how}", how, is_swap=is_swap)


def _text(a: Item, b: Item) -> Iterator[Change]:
    if a.text.replace(" ", "") != b.text.replace(" ", ""):
        old, new = reworded(a.text, b.text)
        is_swap = fuzz.ratio(a.text[:500], b.text[:500]) < 70 or bool(re.search(r"\d", old))
        yield Change(Kind.TEXT, a, b, text_phrase(a.text, b.text), f"{old}\n{new}", is_swap=is_swap)


def _element(a: Item, b: Item, sides: Sides) -> Iterator[Change]:
    old, new = a.style, b.style
    if a.tag == "IMG":
        names = [file_name(each.own("src")) for each in (a, b)]
        if old.get("loaded") != new.get("loaded") and max(a.box.area, b.box.area) >= _LEAST_AREA:
            phrase = "is broken" if old.get("loaded") else "loads, and was broken"
            yield Change(Kind.IMAGE, a, b, phrase, names[1])
        elif names[0] != names[1] and SOURCE not in a.varies and sides.tolerance.is_exact:
            # Browsers choose among a picture's sizes and formats, so across them pixels decide.
            yield Change(
                Kind.IMAGE, a, b, f"shows {names[1]}, not {names[0]}", names[1], is_swap=True
            )
    elif a.tag in ("INPUT", "TEXTAREA", "SELECT"):
        if old.get("checked") != new.get("checked"):
            yield Change(Kind.TEXT, a, b, "is ticked" if new.get("checked") else "is not ticked")
        elif old.get("value") != new.get("value") and old.get("type") not in ("checkbox", "radio"):
            values = [str(each.get("value", "")) for each in (old, new)]
            if values[0].split() != values[1].split():
                yield Change(Kind.TEXT, a, b, text_phrase(*values), is_swap=True)


def file_name(url: str) -> str:
    """The sides differ in host, folder and often query."""
    if url.startswith("data:"):
        return f"an embedded picture ({url[-8:]})"
    return shorten(url.partition("?")[0].rpartition("/")[2], _QUOTE)
