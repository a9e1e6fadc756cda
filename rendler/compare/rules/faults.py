"""The rules for the faults of one capture. rendler/faults/ applies them.

A fault's changes have no reference. `other` names the second element that it is about, and `sign`
what a visitor sees of a script that failed.
"""

from collections.abc import Callable

from rendler.compare.api import Finding, Kind, Rule


def _phrase(template: str) -> Callable[[Finding], str]:
    """Its fields are the properties of the fault's changes."""

    def phrase(fault: Finding) -> str:
        values = {each.property: _spaced(each.subject or "") for each in fault.changes}
        if "amount" in values and fault.widths and fault.widths[0] < fault.widths[1]:
            values["amount"] = f"up to {values['amount']}"
        return ", and ".join(filter(None, [template.format_map(values), values.get("sign")]))

    return phrase


def _spaced(value: str) -> str:
    return f"{int(value[:-2]):,} px" if value.endswith("px") and value[:-2].isdigit() else value


def _rule(name: str, kind: Kind, help_: str, template: str) -> Rule:
    return Rule(name, kind, help_, _phrase(template))


SIDEWAYS = _rule(
    "scrolls-sideways",
    Kind.OVERFLOW,
    "The element reaches beyond the window, so the page scrolls sideways.",
    "makes the page scroll sideways by {amount}",
)
EMPTY_SIDEWAYS = _rule(
    "scrolls-to-nothing",
    Kind.OVERFLOW,
    "The page scrolls sideways, to where nothing is.",
    "makes the page scroll sideways by {amount}, to empty space",
)
CUT_OFF = _rule(
    "cut-off",
    Kind.CLIPPED,
    "A box or the edge of the page cuts off a text, a control or an image.",
    "is cut off at the {side} by {other}: {amount} are hidden",
)
SPILLS_OUT = _rule(
    "spills-out",
    Kind.OVERFLOW,
    "The flow has pushed the element out of the box that is drawn around it.",
    "spills {amount} out of {other}, at the {side}",
)
OVERLAPS = _rule(
    "overlaps",
    Kind.OVERLAP,
    "The element lies on words, a control, a logo or another panel.",
    "overlaps {other}",
)
LINES_OVERLAP = _rule(
    "lines-overlap",
    Kind.OVERLAP,
    "The lines of a text are set so close that they lie on each other.",
    "has lines that run into each other",
)
COVERED = _rule(
    "covered", Kind.OVERLAP, "Other content hides a text or a control.", "is covered by {other}"
)
FAINT_TEXT = _rule(
    "faint-text",
    Kind.INVISIBLE,
    "The text has nearly the colour of its background.",
    "can hardly be seen: its words are {colours}",
)
NO_GLYPH = _rule(
    "no-glyph",
    Kind.INVISIBLE,
    "No font has one of its characters or icons.",
    "shows a box in place of {character}, which no font has",
)
BROKEN_IMAGE = _rule("broken-image", Kind.IMAGE, "The image did not load.", "is broken: {request}")
STRETCHED_IMAGE = _rule(
    "stretched-image",
    Kind.IMAGE,
    "The image is drawn far out of its proportions.",
    "is stretched: it is drawn {factor} times too {way}",
)
FAILED_FILE = _rule(
    "failed-file", Kind.RESOURCE, "A stylesheet or a script did not load.", "{request}"
)
SCRIPT_ERROR = _rule(
    "script-error",
    Kind.SCRIPT,
    "A script threw an error that nothing caught.",
    "threw “{error}”",
)
SHRUNK = _rule(
    "no-viewport-tag",
    Kind.LAYOUT,
    "Without a viewport tag, a phone lays the page out 980 px wide, and shrinks it.",
    "has no viewport tag that fits it to the screen, so phones show it shrunk",
)
