"""A decoded screenshot that can be read anywhere, in bounded memory."""

import functools
from collections.abc import Iterable, Iterator

import numpy as np
from zlib_ng import zlib_ng

from rendler.common.images import Picture, Pixels, band_rows
from rendler.compare.boxes import are_level, relative_to
from rendler.compare.pixels.cells import CELL, uncovered
from rendler.vdom import Rect

_PLAIN_BYTES = 48_000_000  # Beyond this, bands are kept compressed: a page can be 1.6 GB.


class Raster:
    def __init__(self, picture: Picture, widest: int) -> None:
        """Two rasters with the same `widest` have the same bands."""
        self.width, self.height = picture.width, picture.height
        self.page = Rect(0, 0, self.width, self.height)
        self.band_rows = band_rows(widest) // CELL * CELL
        self._bands: list[Pixels | bytes] = []
        self._band = functools.lru_cache(8)(self._unpacked)
        for band in picture.bands(self.band_rows):
            is_plain = (len(self._bands) + 1) * self.band_rows * self.width * 4 <= _PLAIN_BYTES
            self._bands.append(band if is_plain else zlib_ng.compress(band.data, 1))

    def bands(self) -> Iterator[Pixels]:
        return map(self._band, range(len(self._bands)))

    def rows(self, top: int, bottom: int) -> Pixels:
        """Do not write to them."""
        return self.crop(Rect(0, top, self.width, bottom - top))

    def crop(self, area: Rect) -> Pixels:
        """The part of the area that is in the screenshot."""
        x, y, width, height = area if self.page.contains(area) else area & self.page
        if width <= 0 or height <= 0:
            return np.empty((0, 0, 4), np.uint8)
        step = self.band_rows
        pieces = [
            self._band(index)[max(0, y - index * step) : y + height - index * step, x : x + width]
            for index in range(y // step, (y + height - 1) // step + 1)
        ]
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def colours(self, area: Rect, holes: Iterable[Rect]) -> Pixels:
        """The red, green and blue of each pixel that is in the area, and in none of the holes."""
        crop, origin = self.crop(area), area & self.page
        level = [relative_to(origin, each) for each in holes if are_level(each, area)]
        return crop[uncovered(crop, level)][:, :3]

    def _unpacked(self, index: int) -> Pixels:
        if isinstance(band := self._bands[index], bytes):
            return np.frombuffer(zlib_ng.decompress(band), np.uint8).reshape(-1, self.width, 4)
        return band


Rasters = tuple[Raster, Raster]  # the reference's and the subject's
