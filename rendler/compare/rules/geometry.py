"""From boxes that are out of place to one hit for each row or table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rendler.compare.api import Hit, Item, Kind, Sides, Stage, check
from rendler.compare.layout.deviations import Deviation, find_deviations
from rendler.compare.layout.flow import Flow, Unit
from rendler.compare.layout.plainness import Grade, grade_of
from rendler.compare.matching.sides import MOST_HITS
from rendler.compare.registry import pixels_change
from rendler.compare.rules.box_causes import RESIZED, SIZES, causes_of, spacing_hit
from rendler.compare.rules.overflow import with_overlap
from rendler.compare.suppressions.boxes import BLOCK_GAP, is_browsers_gap, note_explained_boxes
from rendler.compare.suppressions.floats import BESIDE_A_FLOAT, Floats
from rendler.compare.suppressions.unseen_boxes import UNSEEN_BOX, shows
from rendler.compare.suppressions.unseen_markup import UNSEEN_MARKUP

_SHAPING = (Kind.MISSING, Kind.ADDED, Kind.TEXT, Kind.FONT, Kind.IMAGE, Kind.MOVED, Kind.LAYOUT)
_SHAPING_ALL_INSIDE = (Kind.FONT, Kind.INVISIBLE, Kind.LAYOUT)


@check(Stage.LAYOUT)
def boxes(sides: Sides) -> list[Hit]:
    return box_hits(sides, sides.tolerance.position)


def box_hits(sides: Sides, slack: int) -> list[Hit]:
    """A deviation that an earlier hit explains is kept among the effects of that."""
    known = [each for each in sides.hits if not each.is_paint]
    causes = [(_in_reference(each), each) for each in known if _has_shaped(each)]
    settled = [(x.before, x) for x in known if x.before and x.kind in _SHAPING_ALL_INSIDE]
    flow, found = Flow(sides), list[Hit]()
    if (body := flow.units[0]).differs_in("margin") and max(abs(body.left), abs(body.top)) > slack:
        found.append(spacing_hit(body, "margin"))
    for grades in _deviations_by_scope(sides, flow, slack):
        rivals, worst = list(grades), max(grades.values())
        deviation = max((x for x in rivals if grades[x] == worst), key=_suspicion)
        a, changes = deviation.unit.a, [each.change for each in rivals]
        cause = _around(a, settled) or next(_causes_in(deviation, causes), None)
        hits = [] if cause else causes_of(deviation, rivals, sides)
        if cause := cause or _around(hits[0].before or a, settled):
            cause.explains(deviation.unit.b, changes)
            continue
        is_gap = hits[0].kind is Kind.MOVED and len(rivals) == 1
        if BLOCK_GAP.applies(is_gap and is_browsers_gap(deviation, sides), a, *changes):
            continue
        if worst is Grade.MINOR:
            sides.minor += [replace(each, is_minor=True) for each in hits]
            continue
        hits[0].effects += changes
        found += hits
        for hit in hits:
            if hit.before and (hit.kind is not Kind.MOVED or hit.before is not a):
                settled.append((hit.before, hit))
        if len(found) > MOST_HITS:
            break
    return [with_overlap(each) for each in sides.limited(found)]


def page_size_hit(sides: Sides) -> Hit:
    old, new = sides.before.page, sides.after.page
    changes = pixels_change("width", old.w, new.w), pixels_change("height", old.h, new.h)
    return RESIZED.hit(sides.before.root, sides.after.root, *changes, weight=0.3)


def _deviations_by_scope(sides: Sides, flow: Flow, slack: int) -> Iterable[dict[Deviation, Grade]]:
    """Boxes in one row, or in one table, push each other about. So they have one cause."""
    deviations, floats = list(find_deviations(sides, flow, slack)), Floats(sides, flow)
    if slack:
        note_explained_boxes(flow, deviations, slack)
    by_scope: dict[Item | Unit, dict[Deviation, Grade]] = {}
    for each in deviations:
        if not (
            UNSEEN_BOX.applies(not shows(each, sides), each.unit.b, each.change)
            or BESIDE_A_FLOAT.applies(floats.explain(each), each.unit.b, each.change)
        ):
            grade = grade_of(each, sides)
            if not UNSEEN_MARKUP.applies(grade is Grade.UNSEEN, each.unit.b, each.change):
                by_scope.setdefault(_table_of(each) or each.row[0], {})[each] = grade
    return by_scope.values()


def _around(item: Item, settled: Sequence[tuple[Item, Hit]]) -> Hit | None:
    return next((hit for each, hit in settled if each.holds(item)), None)


def _has_shaped(hit: Hit) -> bool:
    a, b = hit.before, hit.after
    return hit.kind in _SHAPING or not (a and b) or a.box[2:] != b.box[2:]


def _in_reference(hit: Hit) -> Item:
    """Its item there, or the nearest that holds its place."""
    return hit.before or next(each.twin for each in hit.item.ancestors() if each.twin)


def _table_of(deviation: Deviation) -> Item | None:
    """If the deviation is one of a table's columns."""
    a = deviation.unit.a
    if not (a.tag and a.display.startswith("table-") and deviation.aspect in ("x", "width")):
        return None
    return next((each for each in a.ancestors() if each.display.endswith("table")), a)


def _causes_in(deviation: Deviation, causes: Sequence[tuple[Item, Hit]]) -> Iterator[Hit]:
    table, unit = _table_of(deviation), deviation.unit
    region = [table] if table else [each.a for each in deviation.row]
    if region == [unit.a] and unit.parent and unit.is_inline:
        region = [unit.parent.a]
    return (hit for item, hit in causes if any(each.holds(item) for each in region))


def _suspicion(deviation: Deviation) -> tuple[bool, bool, float]:
    unit = deviation.unit
    has_other_style = any(unit.differs_in(key) for key in ("margin", "padding", "display"))
    extent = unit.a.box.h if deviation.aspect in ("y", "height") else unit.a.box.w
    share = abs(deviation.by) / max(extent, 1) if deviation.aspect in SIZES else 0
    return has_other_style, deviation.aspect != "height", share
