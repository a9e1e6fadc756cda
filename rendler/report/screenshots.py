"""Parts of screenshots. No browser shows an image 300,000 px tall, and nobody wants all of it."""

import math
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pybind11_pixelmatch as pixelmatch
import pyvips

from rendler.common.errors import InputError
from rendler.common.images import Picture, Pixels
from rendler.compare.pixels.score import THRESHOLD
from rendler.model.views import Box

TILE_ROWS = 2048
_PNG = b"\x89PNG\r\n\x1a\n"
HEADER_BYTES = 24
_MARK = (236, 0, 140, 255)


def size_of(header: bytes) -> tuple[int, int]:
    """The width and height, from a PNG's first bytes."""
    if not header.startswith(_PNG) or len(header) < HEADER_BYTES:
        raise InputError("A screenshot of the run is not a PNG file.")
    return int.from_bytes(header[16:20]), int.from_bytes(header[20:24])


def crop(png: bytes, box: Box) -> pyvips.Image | None:
    """What the screenshot has of the box, in RGB. No row below it is decoded."""
    try:
        image = pyvips.Image.pngload_buffer(png, access="sequential").colourspace("srgb")
        left, top = max(box.x, 0), max(box.y, 0)
        right, bottom = min(box.x + box.width, image.width), min(box.y + box.height, image.height)
        if right <= left or bottom <= top:
            return None
        part = image.crop(left, top, right - left, bottom - top)
        return (part.flatten(background=255) if part.hasalpha() else part).copy_memory()
    except pyvips.Error:
        raise InputError("A screenshot of the run is a damaged or cut-off PNG file.") from None


def crop_png(png: bytes, box: Box) -> bytes:
    return _png(crop(png, box) or pyvips.Image.black(1, 1, bands=4))


class Tiles:
    """A screenshot in tiles. It is decoded once, and only as far down as someone has looked."""

    def __init__(self, png: bytes) -> None:
        screenshot = Picture(png)
        self.width, self.count = screenshot.width, math.ceil(screenshot.height / TILE_ROWS)
        self._bands = screenshot.bands(TILE_ROWS)
        self._packed: list[bytes] = []
        self._decoder = ThreadPoolExecutor(1)  # libvips ties a region to one thread.

    def pixels(self, index: int) -> Pixels:
        """There are no rows past the last tile."""
        packed = self._decoder.submit(self._reach, index).result() if index < self.count else None
        data = zlib.decompress(packed) if packed else b""
        return np.frombuffer(data, np.uint8).reshape(-1, self.width, 4)

    def png(self, index: int) -> bytes:
        return _png(pyvips.Image.new_from_array(self.pixels(index), interpretation="srgb"))

    def _reach(self, index: int) -> bytes:
        while len(self._packed) <= index:
            if (band := next(self._bands, None)) is None:
                raise InputError("A screenshot of the run is a damaged or cut-off PNG file.")
            self._packed.append(zlib.compress(band.data, 1))
        return self._packed[index]


def difference_png(a: Pixels, b: Pixels) -> bytes:
    """Transparent but for the mismatched pixels, and a tint where only one image reaches."""
    rows, columns = np.maximum(a.shape[:2], b.shape[:2])
    marks = np.zeros((max(rows, 1), columns, 4), np.uint8)
    for each in (a, b):
        marks[: each.shape[0], : each.shape[1]] = (*_MARK[:3], 90)
    rows, columns = np.minimum(a.shape[:2], b.shape[:2])
    if rows:
        first, second = (np.array(each[:rows, :columns]) for each in (a, b))
        found, options = np.zeros_like(first), pixelmatch.Options()
        options.threshold, options.diffMask = THRESHOLD, True
        pixelmatch.pixelmatch(first, second, output=found, options=options)
        marks[:rows, :columns] = 0
        marks[:rows, :columns][found[..., 3] > 0] = _MARK
    return _png(pyvips.Image.new_from_array(marks, interpretation="srgb"))


def _png(image: pyvips.Image) -> bytes:
    return bytes(image.pngsave_buffer(compression=2, keep="none"))
