"""Matched items as the boxes that lay each other out, with how far each edge has shifted.

Inline elements and wrappers take no part: their contents are members of the box around them.
"""

import itertools
from collections.abc import Iterator

from rendler.compare.matching.item import CONTROLS, EMBEDDED, Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.sides import Sides
from rendler.compare.tolerances import SPACING

_FIELDS = CONTROLS - {"BUTTON"}  # Their default size comes from each browser's font metrics.
_JOINTS = ("-", "/", "\N{EN DASH}", "?", "|")


class Unit:
    """One box, as the reference (`a`) and the subject (`b`) have it."""

    def __init__(self, a: Item, b: Item, parent: "Unit | None", *, is_free: bool) -> None:
        self.a, self.b, self.parent = a, b, parent
        self.members: list[Unit] = []
        self.index = len(parent.members) if parent else 0  # among its parent's members
        # Each is the subject's less the reference's.
        self.left, self.top = b.shift_from(a)
        self.width, self.height = b.box.w - a.box.w, b.box.h - a.box.h
        self.right, self.bottom = self.left + self.width, self.top + self.height
        self.is_free = is_free  # Its size may be anything: it is noise, or the browser's own.
        self.is_inline = not a.tag or a.display.startswith("inline")
        self.is_placed = bool(a.tag) and a.is_out_of_flow
        self.growth = 0  # by how much its words and controls explain another width
        self.content_growth = 0  # how much further down its contents reach
        self.stretch = (0, 0)  # the least and most by which its neighbours can change its height
        self.start, self.end = (a.order, b.order), (a.end, b.end)  # its place in each outline
        self.first, self.last = self.start, self.end  # those of its contents

    def later_siblings(self) -> Iterator["Unit"]:
        members = self.parent.members if self.parent else []
        return (members[index] for index in range(self.index + 1, len(members)))

    def differs_in(self, key: str) -> bool:
        """Its margin, padding or display. An inline element's spacing is not recorded."""
        a, b = self.a, self.b
        if key == "display" or not a.tag:
            return bool(a.tag) and a.style.get(key) != b.style.get(key)
        if a.display == "inline" and a.tag not in EMBEDDED:
            return False
        return any(abs(x - y) > SPACING for x, y in zip(a.edges(key), b.edges(key), strict=True))

    @property
    def has_other_lines(self) -> bool:
        """Whether its words, as a text, are broken into lines differently."""
        return not (self.a.tag or self.a.has_lines_of(self.b))


class Flow:
    def __init__(self, sides: Sides) -> None:
        self._unmatched = _unmatched_counts(sides.before), _unmatched_counts(sides.after)
        self.units = list(_units(sides))
        for unit in reversed(self.units):
            _sum_up(unit, is_exact=sides.tolerance.is_exact)
            if unit.members and self.has_unmatched_between(unit.last, unit.end):
                unit.content_growth = unit.height  # So it may stretch its neighbours.

    def has_unmatched_between(self, start: tuple[int, int], stop: tuple[int, int]) -> bool:
        """Whether something that only one side has takes room between these places."""
        return any(
            counts[stop[side]] > counts[start[side]] for side, counts in enumerate(self._unmatched)
        )


def rows(members: list[Unit]) -> Iterator[list[Unit]]:
    """Those that stand side by side in the reference. What is out of the flow stands alone."""
    row: list[Unit] = []
    bottom = 0
    for unit in members:
        if unit.is_placed:
            yield [unit]
            continue
        box = unit.a.box
        if row and (box.y >= bottom - 2 or (_is_stacked(row[-1], unit) and len(row) == 1)):
            yield row
            row = []
        bottom = max(bottom, box.bottom) if row else box.bottom
        row.append(unit)
    if row:
        yield row


def with_other_margin(unit: Unit) -> Unit | None:
    """Margins collapse through their parents, so the gap above a box may be another's margin."""
    assert unit.parent
    above = unit.parent.members[unit.index - 1] if unit.index else None
    for inner, end in ((unit, 0), (above, -1)):
        while inner:
            if inner.differs_in("margin"):
                return inner
            inner = inner.members[end] if inner.members else None
    return None


def shift_of_bottom(units: list[Unit]) -> int:
    return max(each.b.box.bottom for each in units) - max(each.a.box.bottom for each in units)


def _is_stacked(above: Unit, below: Unit) -> bool:
    a, b = above.a.box, below.a.box
    return not below.is_inline and a.x < b.right - 2 and b.x < a.right - 2 and b.y > a.y + a.h / 2


def _units(sides: Sides) -> Iterator[Unit]:
    reordered = {a for a, _ in sides.reordered}
    root = sides.before.root
    assert root.twin
    stack: list[tuple[Item, Unit | None]] = [(root, None)]
    while stack:
        a, parent = stack.pop()
        if a.in_drawing or a in reordered or not (a.twin or a.is_wrapper):
            continue
        if (b := a.twin) and (parent is None or _is_box(a, b, is_exact=sides.tolerance.is_exact)):
            is_own = sides.is_native(a, b) or (a.tag in _FIELDS and not sides.tolerance.is_exact)
            unit = Unit(a, b, parent, is_free=a.is_noise or b.is_noise or is_own)
            if parent:
                parent.members.append(unit)
            yield (parent := unit)
            if unit.is_free:
                continue
        stack += [(child, parent) for child in reversed(a.children)]


def _is_box(a: Item, b: Item, *, is_exact: bool) -> bool:
    if not (a.box.area and b.box.area):
        return False
    displays = {a.display, b.display}
    if not (is_exact or a.children or a.is_painted) and a.tag and displays == {"inline"}:
        return False  # It holds only white space, whose box each browser gives in its own way.
    is_atom = not a.children or a.tag in EMBEDDED or a.tag == "IFRAME"
    return is_atom or not displays & {"inline", "contents", "ruby"}


def _joints(text: Item) -> list[str]:
    """Its lines that end within a word, at a hyphen, a slash or the like."""
    lines = (run.text_content for run in text.node.child_nodes[:-1])
    return [each for each in lines if each.endswith(_JOINTS)]


def _unmatched_counts(outline: Outline) -> list[int]:
    is_unmatched = (
        not item.is_wrapper
        and (item.twin is None or bool(item.box.area) != bool(item.twin.box.area))
        and item.box.area > 0
        and not item.is_out_of_flow
        and (item.is_seen or item.is_noise)
        for item in outline.items
    )
    return [0, *itertools.accumulate(is_unmatched)]


def _sum_up(unit: Unit, *, is_exact: bool) -> None:
    a, b = unit.a, unit.b
    if not a.tag:
        unit.growth = abs(b.text_width - a.text_width)
        # Browsers differ in whether a line may end there, and so in how narrow a text can be.
        if not is_exact and unit.has_other_lines and _joints(a) != _joints(b):
            unit.growth = max(unit.growth, abs(unit.width))
        unit.content_growth = unit.height
    elif unit.is_free:
        unit.growth, unit.content_growth = abs(unit.width), unit.height
    elif flowing := [each for each in unit.members if not each.is_placed]:
        unit.first, unit.last = flowing[0].first, flowing[-1].last
        unit.growth = max(sum(each.growth for each in row) for row in rows(flowing))
        unit.content_growth = shift_of_bottom(flowing) - unit.top
    if "width" in a.varies:
        unit.growth = max(unit.growth, abs(unit.width))
    if "height" in a.varies:
        unit.content_growth = unit.height
