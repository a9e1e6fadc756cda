"""PNGs, read and written as streams of rows, so that a page's height costs no memory."""

import collections
import copy
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyvips
from numpy.typing import NDArray
from zlib_ng import zlib_ng

from rendler.common.errors import InputError

Pixels = NDArray[np.uint8]  # rows x columns x RGBA
_Area = tuple[int, int, int, int]  # x, y, width, height
THUMBNAIL_SIZE = (320, 200)
_BAND_PIXELS = 1 << 20
_SIGNATURE, _RGBA = b"\x89PNG\r\n\x1a\n", 6
_LEVEL = 3  # of deflate. Level 6 takes two thirds longer, and saves 3%.

# Every image is read once; the cache would only keep it alive.
pyvips.cache_set_max(0)


class Picture:
    def __init__(self, png: bytes, name: str = "The image") -> None:
        self.png = png
        self._name = name
        header = self._open()
        self.width: int = header.width
        self.height: int = header.height
        self._background: tuple[int, int, int] | None = None

    def corner(self, width: int, height: int) -> "Picture":
        """Its top left, as far as it goes."""
        part = copy.copy(self)
        part.width, part.height = min(width, self.width), min(height, self.height)
        return part

    def flattened(self, background: tuple[int, int, int] | None = None) -> "Picture":
        """On that colour, or else on white."""
        flat = copy.copy(self)
        flat._background = background or (255, 255, 255)
        return flat

    def bands(self, rows: int) -> Iterator[Pixels]:
        """The image from top to bottom, `rows` rows at a time."""
        image = self._open().colourspace("srgb")
        if self._background and image.hasalpha():
            image = image.flatten(background=list(self._background)).cast("uchar")
        region = pyvips.Region.new(image if image.hasalpha() else image.bandjoin(255))
        for top in range(0, self.height, rows):
            height = min(rows, self.height - top)
            try:
                data = region.fetch(0, top, self.width, height)
            except pyvips.Error:
                raise InputError(f"{self._name} is a damaged or cut-off PNG file.") from None
            yield np.frombuffer(data, np.uint8).reshape(height, self.width, 4)

    def _open(self) -> pyvips.Image:
        try:
            return pyvips.Image.pngload_buffer(self.png, access="sequential", fail_on="error")
        except pyvips.Error:
            raise InputError(f"{self._name} is not a PNG file.") from None


def band_rows(width: int) -> int:
    """How many rows of this width to hold in memory at once."""
    return max(16, _BAND_PIXELS // width)


def stack(tiles: Iterable[bytes]) -> bytes:
    """One PNG of those of one width, from the top down."""
    pictures = map(Picture, tiles)
    return encode_bands(band for each in pictures for band in each.bands(band_rows(each.width)))


def decode(png: bytes, width: int) -> Pixels:
    """A screenshot of one screen. That of a denser screen is shrunk to the width."""
    image = pyvips.Image.pngload_buffer(png, access="sequential")
    if image.width != width:
        image = image.resize(width / image.width)
    pixels: Pixels = image.numpy()
    return pixels


def read_bgrx(path: Path, width: int, height: int) -> Pixels:
    """A file of pixels that are blue, green, red and a spare byte."""
    pixels = np.fromfile(path, np.uint8).reshape(height, width, 4)
    pixels[..., 0], pixels[..., 2] = pixels[..., 2].copy(), pixels[..., 0].copy()
    return pixels


def part_of(pixels: Pixels, area: _Area) -> Pixels:
    """Where the area goes beyond them, their edge is repeated."""
    x, y, width, height = area
    part = pixels[max(y, 0) : y + height, max(x, 0) : x + width]
    if part.shape[:2] == (height, width):
        return part
    rows = pixels.take(range(y, y + height), axis=0, mode="clip")
    return rows.take(range(x, x + width), axis=1, mode="clip")


def encode_bands(bands: Iterable[Pixels]) -> bytes:
    """One opaque PNG of bands of one width, from the top down (https://www.w3.org/TR/png-3/).

    libvips cannot be fed band by band. Pages come out smallest as RGBA, and with no filter.
    """
    compressor, data, width, height = zlib_ng.compressobj(_LEVEL), [], 0, 0
    for band in bands:
        width, height = band.shape[1], height + len(band)
        rows = np.zeros((len(band), 1 + 4 * width), np.uint8)  # Each begins with its filter.
        pixels = rows[:, 1:].reshape(len(band), width, 4)
        pixels[..., : band.shape[2]] = band
        pixels[..., 3] = 255
        data.append(_chunk(b"IDAT", compressor.compress(rows.data)))
    header = _chunk(b"IHDR", struct.pack(">II5B", width, height, 8, _RGBA, 0, 0, 0))
    end = _chunk(b"IDAT", compressor.flush()), _chunk(b"IEND", b"")
    return b"".join([_SIGNATURE, header, *data, *end])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return b"".join([len(data).to_bytes(4), kind, data, zlib_ng.crc32(kind + data).to_bytes(4)])


def pasted(png: bytes, pixels: Pixels, x: int, y: int) -> bytes:
    """What reaches beyond the picture is cut off."""
    image = pyvips.Image.pngload_buffer(png, access="sequential")[:3]
    whole = image.insert(pyvips.Image.new_from_array(pixels, interpretation="srgb")[:3], x, y)
    return bytes(whole.pngsave_buffer(compression=_LEVEL, filter="none", keep="none"))


def thumbnail(png: bytes, viewport_width: int, left: int = 0, middle: int = 0) -> bytes:
    """The part of a page around the row `middle`, shrunk. Its first screen begins at `left`."""
    width, height = THUMBNAIL_SIZE
    image = pyvips.Image.pngload_buffer(png, access="sequential")
    columns = min(viewport_width, image.width)
    rows = min(columns * height // width, image.height)
    part = image.crop(
        max(left, 0), max(0, min(middle - rows // 2, image.height - rows)), columns, rows
    )
    # With that gap, whole factors are done by averaging, at a third of the cost.
    small = part.resize(width / columns, gap=1)[:3].embed(0, 0, width, height, extend="white")
    return bytes(small.pngsave_buffer(compression=3, keep="none"))


def thumbnail_of_any(png: bytes, name: str) -> bytes:
    """For another tool's PNG, which may be grey, transparent or damaged."""
    picture = Picture(png, name).flattened()
    bands = picture.bands(picture.width * THUMBNAIL_SIZE[1] // THUMBNAIL_SIZE[0] + 1)
    first = next(bands)
    collections.deque(bands, 0)  # Damage shows only when its rows are read.
    return thumbnail(encode_bands([first]), picture.width)


def is_one_colour(png: bytes) -> bool:
    image = Picture(png)
    corner = next(image.bands(1))[0, 0]
    return all((band == corner).all() for band in image.bands(band_rows(image.width)))


def encode(pixels: Pixels) -> bytes:
    return bytes(pyvips.Image.new_from_array(pixels, interpretation="srgb").pngsave_buffer())
