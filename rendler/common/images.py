"""PNGs, read and written as streams of rows, so that a page's height costs no memory."""

import collections
import copy
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyvips
from numpy.typing import NDArray

from rendler.common.errors import InputError

Pixels = NDArray[np.uint8]  # rows x columns x RGBA
_Area = tuple[int, int, int, int]  # x, y, width, height
THUMBNAIL_SIZE = (320, 200)
_BAND_PIXELS = 1 << 20
_TILE_PIXELS = 1280 * 12_000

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


def stack(tiles: Sequence[bytes]) -> bytes:
    """Join PNGs of one width and, but for the last, one height. A lone one is kept as it is."""
    if len(tiles) == 1:
        return tiles[0]
    images = [pyvips.Image.pngload_buffer(tile, access="sequential")[:3] for tile in tiles]
    height = sum(image.height for image in images)
    return _quickly(pyvips.Image.arrayjoin(images, across=1).crop(0, 0, images[0].width, height))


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
    """One opaque PNG of bands of one width, from the top down."""
    rows, tiles = itertools.chain.from_iterable(bands), []
    for first in rows:
        tile = np.stack([first, *itertools.islice(rows, _TILE_PIXELS // len(first))])
        tiles.append(_quickly(pyvips.Image.new_from_array(tile, interpretation="srgb")[:3]))
    return stack(tiles)


def pasted(png: bytes, pixels: Pixels, x: int, y: int) -> bytes:
    """What reaches beyond the picture is cut off."""
    image = pyvips.Image.pngload_buffer(png, access="sequential")[:3]
    return _quickly(
        image.insert(pyvips.Image.new_from_array(pixels, interpretation="srgb")[:3], x, y)
    )


def _quickly(image: pyvips.Image) -> bytes:
    return bytes(image.pngsave_buffer(compression=2, filter="none", keep="none"))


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
