"""A subject that shows nothing. That is one finding, in place of all that is missing from it."""

from rendler.compare.api import Box, Finding, Kind, Rule, Sides

BLANK = Rule("blank", Kind.BLANK, "The page shows nothing.", "{name} is blank")
_LEAST_PAINTED = 0.02  # of the area that the reference paints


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
