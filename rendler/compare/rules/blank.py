"""A subject that shows nothing. That is one finding, in place of all that is missing from it."""

import re

from rendler.compare.api import Box, Finding, Item, Kind, Outline, Rule, Sides
from rendler.compare.matching.item import CONTROLS, EMBEDDED
from rendler.substitutes.blank import SPINNER_SIDES, is_backdrop, is_pale
from rendler.substitutes.summary import Shape

BLANK = Rule("blank", Kind.BLANK, "The page shows nothing.", "{name} is blank")
_LEAST_PAINTED = 0.02  # of the area that the reference paints
_SPECK = 4  # px²
_MOST_BOXES = 2


def blank_finding(sides: Sides) -> Finding | None:
    before, after = sides.before, sides.after
    old, new = (
        sum(each.shown.area for each in side.items[1:] if each.is_seen and not each.children)
        for side in (before, after)
    )
    if new > _LEAST_PAINTED * old or after.words(after.root, len(after.items)) or not old:
        return None
    boxes = {"reference_box": Box(*before.page), "subject_box": Box(*after.page)}
    return BLANK.finding(**boxes, selector="body")


def is_blank(outline: Outline, *, has_failed: bool) -> bool:
    """By itself. An application that has not started may still show a box or two.

    Unless a script or its data has failed, a box that stands out is the page's content.
    """
    seen = [each for each in outline.items if each.is_painted and each.shown.area > _SPECK]
    if len(seen) > _MOST_BOXES or any(map(_is_content, seen)):
        return False
    return has_failed or all(_is_placeholder(each, outline) for each in seen)


def _is_content(item: Item) -> bool:
    return bool(item.text or item.tag in EMBEDDED | CONTROLS or re.search(r"url\(|::", item.paint))


def _is_placeholder(item: Item, outline: Outline) -> bool:
    """A backdrop, an empty header, a bar of a skeleton or a spinner's ring."""
    width, height, page = item.shown.w, item.shown.h, outline.page
    box = Shape("box", width, height, str(item.style.get("backgroundColor", "")))
    is_ring = "border:" in item.paint and "border-radius" in item.paint and width == height
    is_behind = 2 * item.shown.area > page.area or is_backdrop(box, (page.w, page.h))
    return item is outline.root or is_behind or is_pale(box) or (is_ring and width in SPINNER_SIDES)
