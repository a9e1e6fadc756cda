"""How much is drawn in each text and element. Another colour or place hardly changes that."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rendler.compare.boxes import grown
from rendler.compare.matching.outline import Outline
from rendler.compare.pixels.raster import Raster
from rendler.vdom import Rect

_STEP = 16  # levels between two pixels that make an edge
_RIM = 2  # px on each side of a box's own outline, which come and go with its background


def edge_counts(outline: Outline, raster: Raster, masks: Sequence[Rect]) -> NDArray[np.intp]:
    """By each item's `order`, the pixels on an edge that lie in it, and in none of its children."""
    nobody = len(outline.items)
    counts = np.zeros(nobody + 1, np.intp)
    for index, band in enumerate(raster.bands()):
        area = Rect(0, index * raster.band_rows, raster.width, len(band))
        near = [each for each in outline.near(area) if each.shown.area]
        layers: list[tuple[Rect, int]] = []  # The body owns what is left.
        for item in (each for each in near if each.tag and each.parent):
            layers += [(grown(item.shown, _RIM), nobody), (grown(item.shown, -_RIM), item.order)]
        for item in (each for each in near if each.text):
            layers += [(grown(line & item.shown, 1), item.order) for line in item.lines]
        owners = np.zeros(band.shape[:2], np.int32)
        for box, owner in (*layers, *((each, nobody) for each in masks)):
            x, y, width, height = box & area
            owners[y - area.y : y - area.y + height, x : x + width] = owner
        levels = band[..., 0].astype(np.int16) + band[..., 1] + band[..., 2]
        for axis, others in ((0, owners[1:]), (1, owners[:, 1:])):
            is_edge = np.abs(np.diff(levels, axis=axis)) > 3 * _STEP
            counts += np.bincount(others[is_edge], minlength=nobody + 1)
    return counts
