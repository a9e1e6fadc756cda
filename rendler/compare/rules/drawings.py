"""Words in an SVG that are out of place. The layout's rules do not look into drawings."""

from collections.abc import Iterator

from rendler.compare.api import Hit, Item, Sides, Stage, check
from rendler.compare.noise.aspects import OWN_PIXELS
from rendler.compare.pixels.difference import difference_in
from rendler.compare.registry import pixels_change
from rendler.compare.rules.box_causes import MOVED
from rendler.compare.suppressions import TOLERANCE
from rendler.compare.suppressions.unseen_markup import UNSEEN_MARKUP

_PLAIN_SHARE = 0.25  # of a line's height
_SIDEWAYS = 2  # times as far across, where a neighbour's other width may have pushed it


@check(Stage.ACROSS_BROWSERS)
def words_in_drawings(sides: Sides) -> Iterator[Hit]:
    for a, b in sides.steady():
        if not (a.in_drawing and a.is_seen and b.is_seen and a.parent and b.parent):
            continue
        is_comparable = a.parent.tag == "SVG" and OWN_PIXELS not in a.parent.varies
        if not is_comparable or a.text != b.text or a.is_noise or a.varies or a.is_on_a_path:
            continue
        across, down = (_offset(a, b, axis) for axis in (0, 1))
        changes = [
            pixels_change(f"offset-{x}", 0, by) for x, by in (("y", down), ("x", across)) if by
        ]
        least = max(2 * sides.tolerance.position, _PLAIN_SHARE * min(b.lines[0][2:]))
        # A script that lays a diagram out by its words has pushed them by as much as it has grown.
        wider, taller = (abs(a.parent.box[x] - b.parent.box[x]) for x in (2, 3))
        is_slight = abs(down) <= least + taller and abs(across) <= _SIDEWAYS * least + wider
        if not changes or TOLERANCE.applies(is_slight, b, *changes):
            continue
        difference = difference_in(sides.rasters, b.shown, a.parent.shift_from(b.parent))
        if not UNSEEN_MARKUP.applies(not difference.is_seen, b, *changes):
            yield MOVED.hit(a, b, *changes, detail="in a drawing")


def _offset(a: Item, b: Item, axis: int) -> int:
    """The least by which its start, middle or end has moved in a drawing that may have grown."""
    assert a.parent
    assert b.parent
    old, new, frames = a.box, b.box, (a.parent.box, b.parent.box)
    scale = frames[1][2 + axis] / max(1, frames[0][2 + axis])
    offsets = (
        (new[axis] + part * new[2 + axis] - frames[1][axis])
        - (old[axis] + part * old[2 + axis] - frames[0][axis]) * by
        for part in (0, 0.5, 1)
        for by in (1, scale)
    )
    return round(min(offsets, key=abs))
