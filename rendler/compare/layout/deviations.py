"""Boxes whose place or size their parent and neighbours do not explain.

A box is in its place if it has shifted as something that it could be attached to has. Its size is
right if it has changed no more than its parent, its contents or the boxes beside it. So what was
only pushed, stretched or wrapped is explained, and what remains is a cause.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from rendler.compare.api import Change, Rect, Sides
from rendler.compare.layout import lines
from rendler.compare.layout.flow import Flow, Unit, rows
from rendler.compare.layout.lines import MOST_MEMBERS, NEIGHBOURS, Found, beyond
from rendler.compare.matching.item import CONTROLS, OF_OWN_WORDS

_STRETCHING = ("flex", "grid", "table-cell", "table-row", "-box")
_LABEL_HEIGHT = 48
_DEFAULT_HEIGHT = 150  # of a video that has no picture


@dataclass(frozen=True, eq=False)
class Deviation:
    unit: Unit
    aspect: lines.Aspect
    by: int  # pixels beyond what is explained
    row: tuple[Unit, ...] = ()

    @property
    def change(self) -> Change:
        return Change(f"unexplained {self.aspect}", "0px", f"{self.by}px")


def find_deviations(sides: Sides, flow: Flow, pixels: int) -> Iterator[Deviation]:
    """In the reference's order of their parents."""
    checker = _Checker(sides, flow, pixels)
    for parent in flow.units:
        if not (_is_rigid(parent, pixels // 2) or _spans_columns(parent, sides)):
            yield from checker.members_of(parent)


def _spans_columns(unit: Unit, sides: Sides) -> bool:
    """Where a column ends depends on every line before it."""
    if not unit.a.style.get("columns"):
        return False
    whole = next((each for each in unit.a.ancestors() if each.has_columns), unit.a)
    return sides.tolerance.is_exact or 2 * max(unit.a.box.w, unit.b.box.w) > whole.box.w + 2


def _is_rigid(parent: Unit, slack: int) -> bool:
    """Whether its members have all gone along with it, and kept their sizes. Most have."""
    return all(
        abs(each.left - parent.left) <= slack
        and abs(each.top - parent.top) <= slack
        and abs(each.width) + (0 if each.a.tag else each.growth) <= 2 * slack
        and abs(each.height) <= slack
        for each in parent.members
    )


class _Checker:
    def __init__(self, sides: Sides, flow: Flow, pixels: int) -> None:
        self._sides, self._flow, self._pixels = sides, flow, pixels
        self._tolerance = sides.tolerance

    def members_of(self, parent: Unit) -> Iterator[Deviation]:
        earlier: list[Unit] = []
        reach = [parent.a.box.y, parent.b.box.y]  # how far down the members so far go
        reflowed = any(each.has_other_lines for each in parent.members)
        has_rewrapped = self._has_rewrapped(parent)
        # It cannot stretch its members further than it has been stretched itself.
        passed_on = [sorted([0, each, parent.height])[1] for each in parent.stretch]
        for row in rows(parent.members):
            growths = [each.content_growth for each in row] + passed_on
            stretch = (min(growths), max(growths))
            slack = self._pixels + sum(each.growth for each in row) + self._table_slack(parent)
            is_unmatched_row = self._is_beside_unmatched(row, parent)
            is_anywhere = is_unmatched_row or has_rewrapped
            tops = [parent.top, reach[1] - reach[0]]
            group = tuple(row)
            for index, unit in enumerate(row):
                unit.stretch = stretch if len(row) > 1 or _stretches(parent) else (0, 0)
                if unit.is_placed:
                    # Within text, an inline element that it hangs on may have wrapped to anywhere.
                    found = [] if reflowed else self._placed(unit, parent, earlier)
                elif is_anywhere or self._follows_unmatched(unit, parent, earlier):
                    found = []
                elif unit.is_inline:
                    found = lines.place(
                        unit, earlier, self._pixels, slack, self._tolerance, reflowed=reflowed
                    )
                else:
                    beside = row[index - 1] if index else None
                    found = self._flowing(unit, earlier, beside, tops, slack)
                if (not is_unmatched_row or len(row) == 1) and not has_rewrapped:
                    found += self._size(unit, parent, slack)
                if not (unit.a.is_noise or unit.b.is_noise):
                    found = [each for each in found if each[0] not in unit.a.varies]
                    yield from (Deviation(unit, aspect, by, group) for aspect, by in found if by)
                if not unit.is_placed:
                    earlier.append(unit)
                    reach = [max(reach[0], unit.a.box.bottom), max(reach[1], unit.b.box.bottom)]

    def _flowing(
        self, unit: Unit, earlier: list[Unit], beside: Unit | None, tops: list[int], slack: int
    ) -> list[Found]:
        """`beside` is the box before it in its row."""
        parent = unit.parent
        assert parent
        anchors = [*tops, *(each.bottom for each in earlier[-NEIGHBOURS:])]
        lefts = [parent.left, parent.right - unit.width]
        if beside:  # The row may hang from the right, and have been pushed by those after it.
            anchors.append(beside.top)
            lefts += [beside.right, beside.left - unit.width]
        # Beside others, or in a box that is stretched, it may be centred or at the bottom.
        is_aligned = unit.stretch != (0, 0) or _stretches(parent) or beside
        loose = [0, *(each - unit.height for each in unit.stretch)] if is_aligned else [0]
        down = min((beyond(unit.top - each, loose, self._pixels) for each in anchors), key=abs)
        return [("y", down), ("x", beyond(unit.left, lefts, slack))]

    def _placed(self, unit: Unit, parent: Unit, earlier: list[Unit]) -> list[Found]:
        """It hangs on any edge of an ancestor, on the window, or where it would have flowed."""
        hosts = [parent]
        while (above := hosts[-1].parent) and hosts[-1].a.position == "static":
            hosts.append(above)
        pages = self._sides.before.page, self._sides.after.page
        tops, lefts = [0, -unit.height], [0, -unit.width]
        for each in (*hosts, *earlier[-1:], *parent.members[-1:]):
            if each is not unit:
                tops += [each.top, each.bottom, each.bottom - unit.height]
                lefts += [each.left, each.right, each.right - unit.width]
        if hosts[-1].parent is None:
            tops.append(pages[1].h - pages[0].h)
        slack = self._pixels + (0 if unit.a.parent is parent.a else parent.growth)
        return [("y", beyond(unit.top, tops, self._pixels)), ("x", beyond(unit.left, lefts, slack))]

    def _size(self, unit: Unit, parent: Unit, slack: int) -> list[Found]:
        a = unit.a
        if not a.tag:
            return lines.size(unit, self._tolerance)
        widths = [0, parent.width]
        heights = [0.0, unit.content_growth, *unit.stretch]
        if unit.is_free:
            share, pixels = self._tolerance.control_size_share, self._tolerance.control_size
            across = beyond(unit.width, widths, share * a.box.w + pixels)
            down = beyond(unit.height, [0, *parent.stretch], share * a.box.h + pixels)
            is_slider = a.style.get("type") == "range"
            is_unloaded = a.tag == "VIDEO" and _DEFAULT_HEIGHT in (a.box.h, unit.b.box.h)
            return [
                ("width", 0 if a.style.get("type") in OF_OWN_WORDS else across),
                ("height", 0 if a.tag == "AUDIO" or is_slider or is_unloaded else down),
            ]
        if unit.is_placed or a.parent is None or a.position == "sticky":
            above: Unit | None = parent
            while above:
                widths.append(above.width)
                heights.append(above.height)
                above = above.parent if above.a.position == "static" else None
        elif a.box.h >= parent.a.box.h - 2 and (parent.is_placed or parent.a.position == "sticky"):
            heights.append(parent.height)
        has_unmatched = self._flow.has_unmatched_between(unit.start, unit.end)
        slack += round(self._tolerance.width_share * a.box.w)
        across = 0 if has_unmatched and unit.is_inline else beyond(unit.width, widths, slack)
        if not parent.width and a.tag not in CONTROLS and (padded := _more_padding(unit)):
            return [("width", across), ("height", beyond(padded, [0], self._pixels))]
        heights.append(0 if across else unit.width * a.box.h / a.box.w)  # It may keep its shape.
        if self._flow.has_unmatched_between(unit.last if unit.members else unit.start, unit.end):
            unit.content_growth = unit.height
            return [("width", across)]
        is_row = a.display in ("table-row", "table-cell")
        most = self._tolerance.row_height
        spare = most if is_row else min(self._tolerance.height_share * a.box.h, most)
        return [("width", across), ("height", beyond(unit.height, heights, self._pixels + spare))]

    def _has_rewrapped(self, parent: Unit) -> bool:
        """Whether the last label of a row just fits on one side, and wraps on the other."""
        members = [x for x in parent.members[:MOST_MEMBERS] if not (x.is_placed or x.is_inline)]
        are_labels = all(
            x.a.box.h <= _LABEL_HEIGHT and abs(x.width) <= x.growth + 1 for x in members
        )
        if self._tolerance.is_exact or not are_labels:
            return False
        old, new = (
            [box for box in boxes if box.y < boxes[0].bottom - 2]
            for boxes in ([each.a.box for each in members], [each.b.box for each in members])
        )
        longer, around = (old, parent.a) if len(old) > len(new) else (new, parent.b)
        if abs(len(old) - len(new)) != 1 or len(longer) < 3:
            return False
        room = around.box.w - sum(around.edges("padding")[1::2])
        return room - Rect.around(longer).w <= parent.growth + 2 * self._pixels

    def _follows_unmatched(self, unit: Unit, parent: Unit, earlier: list[Unit]) -> bool:
        start = earlier[-1].last if earlier else (parent.a.order + 1, parent.b.order + 1)
        return self._flow.has_unmatched_between(start, unit.first)

    def _is_beside_unmatched(self, row: list[Unit], parent: Unit) -> bool:
        """Where a member of a row has come or gone, the others share its room in any way."""
        if len(row) == 1 and not row[0].is_inline and not _stretches(parent):
            return False
        if len(parent.members) > MOST_MEMBERS:
            return self._flow.has_unmatched_between(row[0].start, row[-1].end)
        starts = [(parent.a.order + 1, parent.b.order + 1), *(x.end for x in parent.members)]
        stops = [*(x.start for x in parent.members), parent.end]
        return any(map(self._flow.has_unmatched_between, starts, stops))

    def _table_slack(self, parent: Unit) -> int:
        """A column is as wide as its widest cell, in whichever row that is."""
        if not parent.members[0].a.display.startswith("table-") or not parent.members[0].a.tag:
            return 0
        table = parent
        while table.parent and table.a.display.startswith("table-"):
            table = table.parent
        if parent.a.display != "table-row":
            return table.growth
        return 2 * table.growth + round(self._tolerance.table_share * table.a.box.w)


def _more_padding(unit: Unit) -> float:
    """Above and below, as far as that has made it taller."""
    if not unit.height or unit.a.style.get("padding") == unit.b.style.get("padding"):
        return 0
    old, new = (sum(each.edges("padding")[::2]) for each in (unit.a, unit.b))
    has_grown_by_it = abs(unit.height - (new - old)) < abs(unit.height)
    return new - old if unit.differs_in("padding") and has_grown_by_it else 0


def _stretches(parent: Unit) -> bool:
    return parent.a.display.endswith(_STRETCHING) or parent.a.tag == "BUTTON"
