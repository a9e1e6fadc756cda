"""The edits between two releases' classes, `style` attributes and presentational attributes."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rendler.browser.capture.styles import Element
from rendler.causes import css
from rendler.causes.alignment import stretches
from rendler.causes.edits import MarkupEdit, Operation, Verb

_Key = Callable[[Element], Hashable]
# Elements are paired by each in turn, in the gaps that the last has left.
_KEYS: tuple[_Key, ...] = (
    lambda each: (each.tag, each.words, *each.attributes.items()),
    lambda each: (each.tag, each.words, each.attributes.get("id")),
    lambda each: (each.tag, *each.attributes.items()),
    lambda each: each.tag,
)


class _Change(NamedTuple):
    attribute: str
    name: str
    old: str | None
    new: str | None


def markup_edits(
    old: Sequence[Element], new: Sequence[Element], renames: Mapping[str, str]
) -> list[MarkupEdit]:
    elements: dict[_Change, list[tuple[int, int]]] = {}
    for a, b in _pairs(old, new, range(len(old)), range(len(new)), _KEYS):
        if old[a].attributes != new[b].attributes:
            for change in _changes(old[a], new[b], renames):
                elements.setdefault(change, []).append((a, b))
    return [_edit(change, tuple(pairs)) for change, pairs in elements.items()]


def _pairs(
    old: Sequence[Element], new: Sequence[Element], olds: range, news: range, keys: Sequence[_Key]
) -> Iterator[tuple[int, int]]:
    key, *rest = keys
    for is_equal, a, b in stretches((key(old[x]) for x in olds), (key(new[x]) for x in news)):
        if is_equal:
            yield from zip(olds[a], news[b], strict=True)
        elif rest and olds[a] and news[b]:
            yield from _pairs(old, new, olds[a], news[b], rest)


def _changes(old: Element, new: Element, renames: Mapping[str, str]) -> Iterator[_Change]:
    for attribute, before, after in _differing(old.attributes, new.attributes):
        if attribute == "class":
            classes = [renames.get(each, each) for each in (before or "").split()]
            yield from _class_changes(classes, (after or "").split())
        elif attribute == "style":
            values = (css.parse_attribute(each or "") for each in (before, after))
            yield from (_Change(attribute, *each) for each in _differing(*values))
        elif attribute == "id":
            if not re.search(r"\d", f"{before}{after}"):  # One with a digit is generated.
                yield _Change(attribute, attribute, before, after)
        elif new.tag != "canvas":  # Setting its size would wipe it.
            yield _Change(attribute, attribute, before, after)


def _differing(
    old: Mapping[str, str], new: Mapping[str, str]
) -> Iterator[tuple[str, str | None, str | None]]:
    return ((x, old.get(x), new.get(x)) for x in {**new, **old} if old.get(x) != new.get(x))


def _class_changes(old: list[str], new: list[str]) -> Iterator[_Change]:
    """A class takes the place of one that begins alike, as p-8 of p-4, or of the only one."""
    lost = [each for each in dict.fromkeys(old) if each not in new]
    gained = [each for each in dict.fromkeys(new) if each not in old]
    is_plain_swap = len(lost) == len(gained) == 1
    for name in lost:
        alike = (x for x in gained if is_plain_swap or x.split("-")[0] == name.split("-")[0])
        successor = max(alike, key=lambda x: x.count("-") == name.count("-"), default=None)
        if successor:
            gained.remove(successor)
        yield _Change("class", "class", name, successor)
    yield from (_Change("class", "class", None, name) for name in gained)


def _edit(change: _Change, elements: tuple[tuple[int, int], ...]) -> MarkupEdit:
    attribute, name, old, new = change

    def undo(element: int) -> list[Operation]:
        if attribute == "class":
            swaps = ((new, None), (old, ""))
            return [Operation("class", element, each, value) for each, value in swaps if each]
        return [Operation("style" if attribute == "style" else "attribute", element, name, old)]

    return MarkupEdit(
        verb=Verb.ADDED if old is None else Verb.REMOVED if new is None else Verb.CHANGED,
        operations=tuple(each for _, element in elements for each in undo(element)),
        attribute=attribute,
        name=name,
        old=old,
        new=new,
        elements=elements,
    )
