"""How much is drawn in each text and element. Another colour or place hardly changes that."""

from collections.abc import Sequence

import numpy as np

from rendler.compare.boxes import grown
from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.compare.pixels.raster import Raster
from rendler.vdom import Rect

_STEP = 16  # levels between two pixels that make an edge
_RIM = 2  # px on each side of a box's own outline, which come and go with its background


class EdgeCounts:
    """The pixels on an edge that lie in an item, and in none of its children."""

    def __init__(self, outline: Outline, raster: Raster, masks: Sequence[Rect]) -> None:
        self._outline, self._raster, self._masks = outline, raster, masks
        self._nobody = len(outline.items)
        self._counts = np.zeros(self._nobody + 1, np.intp)  # by each item's `order`
        self._counted: set[int] = set()  # the first rows of those bands

    def of(self, item: Item) -> int:
        """Only the bands that it lies in are read."""
        page, rows = self._raster.page, self._raster.band_rows
        area = grown(item.shown, 1) & page if item.parent else page
        for top in set(range(area.y // rows * rows, area.bottom, rows)) - self._counted:
            self._counted.add(top)
            self._count(Rect(0, top, page.w, rows) & page)
        return int(self._counts[item.order])

    def _count(self, area: Rect) -> None:
        band, nobody = self._raster.crop(area), self._nobody
        near = [each for each in self._outline.near(area) if each.shown.area]
        layers: list[tuple[Rect, int]] = []  # The body owns what is left.
        for item in (each for each in near if each.tag and each.parent):
            layers += [(grown(item.shown, _RIM), nobody), (grown(item.shown, -_RIM), item.order)]
        for item in (each for each in near if each.text):
            layers += [(grown(line & item.shown, 1), item.order) for line in item.lines]
        owners = np.zeros(band.shape[:2], np.int32)
        for box, owner in (*layers, *((each, nobody) for each in self._masks)):
            x, y, width, height = box & area
            owners[y - area.y : y - area.y + height, x : x + width] = owner
        levels = band[..., 0].astype(np.int16) + band[..., 1] + band[..., 2]
        for axis, others in ((0, owners[1:]), (1, owners[:, 1:])):
            is_edge = np.abs(np.diff(levels, axis=axis)) > 3 * _STEP
            self._counts += np.bincount(others[is_edge], minlength=nobody + 1)
