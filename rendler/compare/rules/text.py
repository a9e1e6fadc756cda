"""Other words in a text or a field."""

import functools
import re
from collections.abc import Iterator

from rapidfuzz.distance import Postfix, Prefix

from rendler.compare.api import Change, Hit, Item, Kind, Rule, Sides, Stage, check
from rendler.compare.findings.messages import words_phrase
from rendler.compare.matching.item import FIELDS
from rendler.compare.matching.pairing import text_likeness
from rendler.compare.noise.aspects import WORDS
from rendler.compare.suppressions import Suppression

TEXT = Rule("text", Kind.TEXT, "A text, or a field's value, has other words.", words_phrase)
CHECKED = Rule(
    "checked", Kind.TEXT, "A checkbox or radio button is in another state.", "{name} is {new}"
)
REGROUPED = Suppression("regrouped-text", "The same words are split among other elements.")
_ELLIPSES = ("…", "...")
_PUNCTUATION = re.compile(r"[\s…]|[.,;](?!\d)")  # but none within a number
_LEAST_LIKENESS = 0.7  # A text that is less like the other may be another content


@check(Stage.CONTENT)
def texts(sides: Sides) -> Iterator[Hit]:
    is_regrouped = functools.cache(has_same_words)
    for a, b in sides.steady():
        if a.text == b.text or not (a.is_seen and b.is_seen) or WORDS in a.varies:
            continue
        change = reworded(a.text, b.text)
        is_respaced = a.text.replace(" ", "") == b.text.replace(" ", "")
        if not REGROUPED.applies(is_respaced or is_regrouped(a.parent), b, change):
            is_unlike = text_likeness(a, b) < _LEAST_LIKENESS
            is_swap = is_unlike or bool(re.search(r"\d", change.reference or ""))
            detail = f"{change.reference}\n{change.subject}"
            is_minor = not sides.tolerance.is_exact and _is_respelt(a.text, b.text)
            yield TEXT.hit(a, b, change, detail=detail, is_swap=is_swap, is_minor=is_minor)


@check(Stage.BOX_STYLE)
def fields(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    if a.tag not in FIELDS:
        return
    if a.style.get("checked") != b.style.get("checked"):
        states = ("ticked" if each.style.get("checked") else "not ticked" for each in (a, b))
        yield CHECKED.hit(a, b, Change("checked", *states))
    elif a.style.get("type") not in ("checkbox", "radio"):
        old, new = (str(each.style.get("value", "")) for each in (a, b))
        if old.split() != new.split():
            yield TEXT.hit(a, b, reworded(old, new), is_swap=True)


def reworded(before: str, after: str) -> Change:
    """From the first word that differs to the last."""
    old, new = before.split(), after.split()
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return Change("text", *(" ".join(each[head : len(each) - tail]) for each in (old, new)))


def _is_respelt(before: str, after: str) -> bool:
    """Each browser has its own data for the commas in a date, and its own place for an ellipsis."""
    old, new = sorted((_PUNCTUATION.sub("", each) for each in (before, after)), key=len)
    is_shortened = before.endswith(_ELLIPSES) or after.endswith(_ELLIPSES)
    return bool(old) and (old == new or (is_shortened and new.startswith(old)))


def has_same_words(item: Item | None) -> bool:
    """As its twin, in whatever pieces."""
    return bool(item and item.twin and _letters(item) == _letters(item.twin))


def _letters(item: Item) -> str:
    return "".join(item.outline.words(item, item.end - item.order).split())
