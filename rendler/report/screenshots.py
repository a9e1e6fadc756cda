"""Parts of screenshots. No browser shows an image 300,000 px tall, and nobody wants all of it."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pybind11_pixelmatch as pixelmatch
import pyvips
from numpy.typing import NDArray
from zlib_ng import zlib_ng

from rendler.common.errors import InputError
from rendler.common.images import Picture, Pixels
from rendler.compare.pixels.score import THRESHOLD
from rendler.model.views import Box

TILE_ROWS = 2048  # at most
_BAND_ROWS = 256
_PNG = b"\x89PNG\r\n\x1a\n"
HEADER_BYTES = 24
_MARK, _TINT = (236, 0, 140, 255), (236, 0, 140, 90)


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
    """Any rows of a screenshot. It is decoded once, and only as far down as someone has looked."""

    def __init__(self, png: bytes) -> None:
        screenshot = Picture(png)
        self.width, self.height = screenshot.width, screenshot.height
        self._bands = screenshot.bands(_BAND_ROWS)
        self._packed: list[bytes] = []
        self._decoder = ThreadPoolExecutor(1)  # libvips ties a region to one thread.

    def pixels(self, top: int, rows: int) -> Pixels:
        """Those of the rows that it has."""
        stop = math.ceil(min(top + rows, self.height) / _BAND_ROWS) if top < self.height else 0
        self._decoder.submit(self._reach, stop).result()
        data = b"".join(map(zlib_ng.decompress, self._packed[top // _BAND_ROWS : stop]))
        return np.frombuffer(data, np.uint8).reshape(-1, self.width, 4)[top % _BAND_ROWS :][:rows]

    def png(self, top: int, rows: int) -> bytes:
        return png_of(self.pixels(top, rows))

    def _reach(self, bands: int) -> None:
        while len(self._packed) < bands:
            if (band := next(self._bands, None)) is None:
                raise InputError("A screenshot of the run is a damaged or cut-off PNG file.")
            self._packed.append(zlib_ng.compress(band.data, 1))


class Overlap(NamedTuple):
    """Rows that stand for each other in two screenshots."""

    old: int  # the first of them in the reference
    new: int
    rows: int
    width: int


def difference(reference: Tiles, subject: Tiles, overlap: Overlap) -> Pixels:
    """Transparent but for the mismatched pixels, and a tint where only one screenshot reaches."""
    old, new, rows, width = overlap
    shared = min(width, reference.width, subject.width)
    first, second = (
        np.array(each.pixels(top, rows)[:, :shared])
        for each, top in ((reference, old), (subject, new))
    )
    marks = np.zeros((rows, width, 4), np.uint8)
    marks[:, shared:] = _TINT
    if not np.array_equal(first, second):
        found, options = np.zeros_like(first), pixelmatch.Options()
        options.threshold, options.diffMask = THRESHOLD, True
        pixelmatch.pixelmatch(first, second, output=found, options=options)
        differs = found[..., 3] > 0
        if old != new:  # A sidebar stays where it is while the text beside it moves.
            differs &= ~(_is_kept(first, subject, old) & _is_kept(second, reference, new))
        marks[:, :shared][differs] = _MARK
    return marks


def _is_kept(pixels: Pixels, other: Tiles, top: int) -> NDArray[np.bool_]:
    """For each pixel, whether the other screenshot has it in the very same place."""
    theirs = other.pixels(top, len(pixels))[:, : pixels.shape[1]]
    is_kept = np.zeros(pixels.shape[:2], bool)
    is_kept[: len(theirs)] = (pixels[: len(theirs)].view(np.uint32) == theirs.view(np.uint32))[
        ..., 0
    ]
    return is_kept


def png_of(pixels: Pixels) -> bytes:
    return _png(pyvips.Image.new_from_array(pixels, interpretation="srgb"))


def _png(image: pyvips.Image) -> bytes:
    return bytes(image.pngsave_buffer(compression=2, keep="none"))
