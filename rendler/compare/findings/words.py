"""What has happened to a line of words that is drawn in another way, and whether that is harm."""

from typing import NamedTuple

from rendler.compare.api import Change, Item, Rect, Sides
from rendler.compare.findings.paint import drawn_change
from rendler.compare.matching.styles import colour_of, distance, hex_of
from rendler.compare.noise.pixels import colours_of, distance_to
from rendler.compare.pixels.ink import ink_in
from rendler.compare.tolerances import ONE_COLOUR

_NEAR = 48  # levels from its colour, within which some pixel of a text usually is
_READABLE = 64  # levels of contrast


class Redrawn(NamedTuple):
    change: Change
    is_plain: bool


def words_change(text: Item, old: Rect, new: Rect, sides: Sides) -> Redrawn:
    """Thin strokes never reach their colour, so that must differ by twice as much as a box's."""
    before, after = ink_in(sides.rasters[0], old), ink_in(sides.rasters[1], new)
    least, keeps_colour = sides.tolerance.plain_colour, has_its_colour(text, old, new, sides)
    weak, strong = sorted((before.contrast, after.contrast))
    if 2 * weak < strong and (weak < _READABLE or not keeps_colour):
        return Redrawn(drawn_change("readable text", is_lost=after.contrast == weak), True)
    behind, gap = (
        distance(before.background, after.background),
        distance(before.colour, after.colour),
    )
    if behind >= 0.7 * least and behind > ONE_COLOUR:
        colours = hex_of(before.background), hex_of(after.background)
        return Redrawn(Change("text background", *colours), True)
    if gap >= max(2 * least, ONE_COLOUR):
        colours = hex_of(before.colour), hex_of(after.colour)
        return Redrawn(Change("paint colour", *colours), not keeps_colour or _is_painted_over(text))
    if 2 * min(before.pixels, after.pixels) < max(before.pixels, after.pixels):
        return Redrawn(drawn_change("whole text", is_lost=after.pixels < before.pixels), True)
    return Redrawn(Change("letters"), False)


def has_its_colour(text: Item, old: Rect, new: Rect, sides: Sides) -> bool:
    """Whether some pixel comes about as near to the text's colour on one side as on the other."""
    colour = colour_of(text.style.get("color"))[:3]
    crops = (raster.crop(line) for raster, line in zip(sides.rasters, (old, new), strict=True))
    near, far = sorted(distance_to(colour, colours_of(each)) for each in crops)
    return near > _NEAR or far < near + _READABLE


def _is_painted_over(text: Item) -> bool:
    """Whether its letters may have another colour than its style gives, as with a gradient."""
    return text.in_drawing or "background-image" in text.paint or text.element.has_effects
