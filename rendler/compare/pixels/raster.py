"""A decoded screenshot that can be read anywhere, in bounded memory."""

import functools
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator

import numpy as np
from zlib_ng import zlib_ng

from rendler.common.images import Picture, Pixels, band_rows
from rendler.compare.boxes import are_level, relative_to
from rendler.compare.pixels.cells import CELL, uncovered
from rendler.vdom import Rect

# Beyond this, bands are compressed into a file: a page can be 1.6 GB, and 100 MB when compressed.
_PLAIN_BYTES = 48_000_000
_TALL_BYTES = 4 * _PLAIN_BYTES  # Of such a page, the plain part would save little time.


class _Spill:
    """Bytes in a temporary file that has no name."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, data: bytes) -> range:
        start = self._file.tell()
        self._file.write(data)
        self._file.flush()
        return range(start, start + len(data))

    def get(self, place: range) -> bytes:
        return os.pread(self._file.fileno(), len(place), place.start)


class Raster:
    def __init__(self, picture: Picture, widest: int) -> None:
        """Two rasters with the same `widest` have the same bands."""
        self.width, self.height = picture.width, picture.height
        self.page = Rect(0, 0, self.width, self.height)
        self.band_rows = band_rows(widest) // CELL * CELL
        self._bands: list[Pixels | range] = []
        self._band = functools.lru_cache(8)(self._unpacked)
        room = _PLAIN_BYTES if self.page.area * 4 <= _TALL_BYTES else 0
        for band in picture.bands(self.band_rows):
            room -= band.nbytes
            kept = band if room >= 0 else self._spill.add(zlib_ng.compress(band.data, 1))
            self._bands.append(kept)

    @functools.cached_property
    def _spill(self) -> _Spill:
        return _Spill()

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
        if isinstance(band := self._bands[index], range):
            data = zlib_ng.decompress(self._spill.get(band))
            return np.frombuffer(data, np.uint8).reshape(-1, self.width, 4)
        return band


Rasters = tuple[Raster, Raster]  # the reference's and the subject's
