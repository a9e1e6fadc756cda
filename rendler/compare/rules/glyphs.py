"""A character that no font has. One browser may draw a box for it, and another nothing."""

from collections.abc import Iterator

from rendler.compare.api import Change, Finding, Hit, Kind, Rule, Sides, Stage, check
from rendler.compare.pixels.ink import SAME_LETTERS, ink_in, likeness
from rendler.compare.suppressions import Suppression


def _phrase(finding: Finding) -> str:
    change = finding.changes[0]
    if change.subject:
        return f"cannot be drawn: its glyph {change.subject} is missing from the font"
    return f"has its glyph {change.reference} missing from the font in the reference"


MISSING_GLYPH = Rule(
    "missing-glyph",
    Kind.INVISIBLE,
    "No font has a character, and the two sides show something else in its place.",
    _phrase,
)
NO_GLYPH = Suppression("no-glyph", "Both sides draw a box in place of a character that they lack.")


@check(Stage.CONTENT)
def glyphs(sides: Sides) -> Iterator[Hit]:
    if sides.tolerance.is_exact:
        return
    for a, b in sides.steady():
        if not (a.missing_glyph or b.missing_glyph) or not (a.is_seen and b.is_seen):
            continue
        change = Change("missing glyph", a.missing_glyph or None, b.missing_glyph or None)
        old, new = (ink_in(sides.raster_of(each), each.shown) for each in (a, b))
        is_alike = old.is_blank == new.is_blank
        if is_alike and not old.is_blank and a.missing_glyph != b.missing_glyph:
            is_alike = likeness(sides.rasters, old, new) >= SAME_LETTERS
        if not NO_GLYPH.applies(is_alike, b, change):
            yield MISSING_GLYPH.hit(a, b, change, detail=b.missing_glyph)
