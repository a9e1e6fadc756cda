"""Two screenshots of which one has no VDOM."""

from collections.abc import Sequence

from rendler.compare.api import Box, Change, Finding, Item, Kind, Outline, Rect, Rule
from rendler.compare.boxes import BoxIndex, grown
from rendler.compare.findings import naming
from rendler.compare.findings.fingerprints import look_of
from rendler.compare.findings.grouping import one_for_each_group
from rendler.compare.matching.item import TRANSPARENT
from rendler.compare.pixels import cells
from rendler.compare.pixels.owners import owner_of
from rendler.compare.pixels.raster import Raster, Rasters
from rendler.compare.pixels.screenshots import changed_areas
from rendler.compare.registry import pixels_change
from rendler.compare.rules.box_causes import RESIZED, box_phrase
from rendler.compare.rules.pixels import area_change
from rendler.compare.suppressions import EFFECT, TOLERANCE, Suppression
from rendler.compare.suppressions.boxes import PUSHED
from rendler.compare.tolerances import Tolerance
from rendler.model.approvals import fingerprint, group_of
from rendler.model.views import Viewport

AREA = Rule(
    "screenshot",
    Kind.APPEARANCE,
    "An area differs between two screenshots, of which one has no VDOM.",
    "{name} looks different",
)
PAGE_WIDTH = Rule(
    "page-width", Kind.OVERFLOW, "A page without a VDOM has another width.", box_phrase
)
OFF_SCREEN = Suppression("off-screen", "These rows were pushed past the end of a first screen.")
_EDGE = 64  # px at the bottom of a first screen


def screenshot_findings(
    rasters: Rasters,
    outlines: Sequence[Outline | None],
    masks: Sequence[Box],
    known: Sequence[Finding],
    tolerance: Tolerance,
    *,
    is_screen: bool,
    changed: Sequence[Box],
) -> list[Finding]:
    """`known` come from the text. `changed` are areas under the masks that are known to differ."""
    (before, after), exact, findings = rasters, tolerance.is_exact, list(known)
    added = BoxIndex(Rect(*x.subject_box) for x in known if x.kind is Kind.ADDED and x.subject_box)
    mask_index = BoxIndex(Rect(*each) for each in masks)
    areas = changed_areas(before, after, masks, exact=exact) + [(box, box) for box in changed]
    has_cause = bool(known) or not all(_is_spill(each, after.height) for each in areas)
    for boxes in areas:
        area, change = Rect(*boxes[1]), Change("box", *(str(list(box)) for box in boxes))
        is_at_the_edge = min(box.y for box in boxes) >= after.height - _EDGE
        is_off = is_screen and (is_at_the_edge or (has_cause and _is_spill(boxes, after.height)))
        is_pushed_out = is_off and not (outlines[1] and _overlay(area, outlines[1]))
        is_beside_added = area.area and added.over(grown(area, 2 * cells.CELL))
        if not (
            EFFECT.applies(is_beside_added, "an area", change)
            or OFF_SCREEN.applies(is_pushed_out, "an area", change)
            or TOLERANCE.applies(area.w <= cells.CELL and not exact, "an area", change)
        ):
            findings.append(_finding(boxes, outlines, after, mask_index.over(area)))
    width = pixels_change("width", before.width, after.width)
    height = pixels_change("height", before.height, after.height)
    wider, taller = abs(after.width - before.width), abs(after.height - before.height)
    is_pushed = bool(findings or masks)
    allowed = tolerance.page_width_share * min(before.width, after.width)
    if wider and not (is_screen or TOLERANCE.applies(wider <= allowed, "the page", width)):
        findings.append(PAGE_WIDTH.finding(width, severity=0.5, group=group_of(Kind.OVERFLOW)))
    allowed = tolerance.page_height_share * min(before.height, after.height) + tolerance.page_height
    if (taller and not is_screen) and not (
        TOLERANCE.applies(taller <= allowed, "the page", height)
        or PUSHED.applies(is_pushed, "the page", height)
    ):
        findings.append(RESIZED.finding(height, severity=0.5, group=group_of(RESIZED.kind)))
    return one_for_each_group(findings)


def is_gap(a: Box, b: Box) -> bool:
    """Whether two boxes stand for rows that only one side has."""
    return 2 * min(a.height, b.height) < max(a.height, b.height)


def _is_spill(boxes: tuple[Box, Box], height: int) -> bool:
    """Whether they are rows of one side that would come after the other side's last row."""
    return is_gap(*boxes) and min(boxes, key=lambda box: box.height).y >= height - _EDGE


def _finding(
    boxes: tuple[Box, Box], outlines: Sequence[Outline | None], after: Raster, masks: Sequence[Rect]
) -> Finding:
    area = Rect(*max(boxes, key=lambda box: box.width * box.height))
    names: dict[str, str | None] = {"noun": f"area of {area.w} x {area.h} px at {area.x}, {area.y}"}
    signature = ""
    for outline, box in zip(outlines, boxes, strict=True):
        if outline and (item := _overlay(Rect(*box), outline) or owner_of(Rect(*box), outline)):
            names, signature = naming.describe(item), naming.signature(item)
    look = look_of(after, Rect(*boxes[1]), masks)
    share = min(1, area.area / (after.width * Viewport().height))
    return AREA.finding(
        area_change(area),
        **names,
        reference_box=boxes[0],
        subject_box=boxes[1],
        severity=round(0.2 + 0.7 * share**0.5, 2),
        group=group_of(Kind.APPEARANCE, signature or tuple(area)),
        fingerprints=(fingerprint(AREA.id, signature, look=look),),
    )


def _overlay(area: Rect, outline: Outline) -> Item | None:
    """What lies over most of the area: one banner covers other things on each page."""
    for item in reversed(outline.near(grown(area, cells.CELL))):
        position, shared = item.position, (grown(item.shown, cells.CELL) & area).area
        if not (item.tag and item.is_painted and item.shown.area and shared):
            continue
        is_large = 2 * shared > area.area
        # A modal dialog dims all around it.
        if position == "fixed" and (is_large or item.tag == "DIALOG"):
            return item
        if position in ("absolute", "sticky") and is_large and _covers_words(item, outline):
            return item
    return None


def _covers_words(item: Item, outline: Outline) -> bool:
    is_opaque = item.style.get("backgroundColor", TRANSPARENT) != TRANSPARENT
    return is_opaque and any(
        each.text and (each.shown & item.shown).area and not item.holds(each)
        for each in outline.near(item.shown)
    )
