"""The candidates for a page's own fault: the declarations near it that can do such harm."""

import re
from collections.abc import Sequence

from rendler.causes.css import Declaration
from rendler.causes.edits import Edits, Verb
from rendler.causes.page import StyledPage
from rendler.causes.removals import removals
from rendler.causes.tab import TrialTab
from rendler.compare.rules import faults as rules
from rendler.model.findings import Finding

_ACROSS = (
    "white-space|text-wrap(-mode)?",
    "(min-|max-)?(width|inline-size)",
    "grid-template(-columns)?|flex(-basis|-shrink|-wrap)?",
)
_DOWN = ("(max-)?(height|block-size)", "aspect-ratio|grid-(template|auto)-rows|flex(-basis)?")
_SHIFTS = (
    "margin(-.*)?|top|right|bottom|left|inset(-.*)?|transform|translate|text-indent",
    "position|float",
)
_TYPE = ("font(-size)?|letter-spacing|padding(-.*)?",)
# For each rule the properties that are tried, the likeliest first.
_PROPERTIES = {
    rules.SIDEWAYS.id: (*_ACROSS, *_SHIFTS, *_TYPE),
    rules.EMPTY_SIDEWAYS.id: (*_ACROSS, *_SHIFTS, *_TYPE),
    rules.CUT_OFF.id: (*_ACROSS, *_SHIFTS, *_TYPE),
    rules.SPILLS_OUT.id: (*_ACROSS, *_SHIFTS, *_TYPE),
    rules.OVERLAPS.id: (*_SHIFTS, *_DOWN, *_ACROSS),
    rules.COVERED.id: (*_SHIFTS, *_DOWN, *_ACROSS),
    rules.LINES_OVERLAP.id: ("line-height|font",),
    rules.FAINT_TEXT.id: ("color|-webkit-text-fill-color|fill|opacity", "background(-color)?"),
    rules.STRETCHED_IMAGE.id: ("(min-|max-)?(height|width)|aspect-ratio|object-fit",),
    rules.NO_GLYPH.id: ("content", "font(-family)?"),
}
# These let a box follow its contents or its parent, so taking them away mends nothing.
_HARMLESS = re.compile(
    r"(0(px)?\s*|auto\s*)+|none|normal|static|relative|wrap|inherit|initial|unset"
)
_MOST_TRIED = 24


def is_styled(fault: Finding) -> bool:
    """Whether it is of a kind that a declaration can do."""
    return fault.rule in _PROPERTIES


def harmful_edits(
    fault: Finding, page: StyledPage, elements: Sequence[int], tab: TrialTab
) -> Edits:
    """Each takes one declaration away. `elements` are those near the fault, the nearest first."""
    patterns = _PROPERTIES[str(fault.rule)]
    if any(each.property == "side" and each.subject in ("top", "bottom") for each in fault.changes):
        patterns = (*_DOWN, *_SHIFTS, "(max-)?width", *_TYPE)
    pattern = re.compile("|".join(f"(?P<p{at}>{each})" for at, each in enumerate(patterns)))

    def suspicion(declaration: Declaration) -> int | None:
        name, value = declaration.name, declaration.value
        if (found := pattern.fullmatch(name)) is None or _HARMLESS.fullmatch(value):
            return None
        # A margin pulls boxes over each other only if it is negative.
        is_mild = value == "100%" or (name.startswith(("margin", "padding")) and "-" not in value)
        return int(str(found.lastgroup)[1:]) + len(patterns) * is_mild

    return tuple(removals(page, elements, tab, Verb.HARMFUL, suspicion)[:_MOST_TRIED])
