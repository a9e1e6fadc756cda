"""How plainly two screenshots differ at some points, to a visitor who does not look closely.

Glyphs, dashes, smoothing and small shifts all leave the same colours near by. So a point counts by
how far its colour, or the mean of those around it, is from all that the other side has near it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rendler.compare.boxes import Shift, grown, moved, relative_to
from rendler.compare.pixels import cells
from rendler.compare.pixels.raster import Raster, Rasters
from rendler.compare.tolerances import ONE_COLOUR, PLAIN, PLAIN_LINE, SEEN, UNSEEN
from rendler.vdom import Color, Rect

Points = NDArray[np.intp]  # rows: x and y on the subject, x and y on the reference, and a weight
Levels = NDArray[np.int16]
REACH = 5  # px
_BLOCK = 5  # px; the side of a square whose mean is taken
_SPREAD_SHARE, _MEAN_SPREAD_SHARE = (
    1.25,
    0.6,
)  # A line that lies between two pixels is half as dark.
_SMOOTH, _GLOW = 12, 64  # levels
_MOST_POINTS = 1500
_ROWS = 1024  # that are read at a time


@dataclass(frozen=True)
class Difference:
    """Each array has a row for each point of a sample."""

    points: Points
    levels: Levels  # that nothing near by explains
    old: Levels  # red, green and blue
    new: Levels
    spreads: tuple[Levels, Levels]  # of the colours near it, on each side

    def exceeds(self, levels: int, pixels: int, among: cells.Marks | bool = True) -> bool:
        weights = self.points[4][(self.levels > levels) & among]
        return bool(min(weights.sum(), len(weights) ** 3) >= pixels)  # A few points prove little.

    @property
    def shift(self) -> Shift:
        """From the subject to the reference, at the point that differs most."""
        x, y, old_x, old_y, _ = self.points[:, self.levels.argmax()].tolist()
        return old_x - x, old_y - y

    @property
    def strongest_colour(self) -> Color:
        """On the subject."""
        return Color(*self.new[self.levels.argmax()].tolist())

    @property
    def thickness(self) -> int:
        """Of the box around the points that differ plainly."""
        x, y = self.points[:2, self.levels > PLAIN_LINE[0]]
        return min(cells.around(x, y)[2:]) if len(x) else 0

    @property
    def is_seen(self) -> bool:
        return self.exceeds(*SEEN)

    @property
    def is_strong(self) -> bool:
        return not self._is_a_glow and any(self.exceeds(*each) for each in PLAIN)

    @property
    def _is_a_glow(self) -> bool:
        """It fades out and has no edge, as where browsers blur a shadow or a colour differently."""
        most, is_smooth = self.levels.max(initial=0), np.maximum(*self.spreads) <= _SMOOTH
        return bool(
            0 < most < _GLOW and is_smooth.mean() > 0.8 and np.median(self.levels) < 0.85 * most
        )

    @property
    def is_plain(self) -> bool:
        was_flat, is_flat = (each < ONE_COLOUR / 2 for each in self.spreads)
        edges = is_flat & ~was_flat, was_flat & ~is_flat
        is_lost, is_new = (self.exceeds(*PLAIN_LINE, among=each) for each in edges)
        # With both, a faint pattern has only shifted.
        return is_lost != is_new or self.is_strong


class Mapping(NamedTuple):
    """From the subject to the reference: a place is `scale` times as far out, plus `offset`."""

    scale: tuple[float, float]
    offset: tuple[float, float]

    def inverse(self) -> "Mapping":
        (across, down), (x, y) = self
        return Mapping((1 / across, 1 / down), (-x / across, -y / down))

    def apply(self, places: Points) -> Points:
        scale, offset = (np.array(each)[:, None] for each in self)
        return np.asarray(np.round(places * scale + offset), np.intp)


def difference_at(
    rasters: Rasters,
    points: Points,
    reach: int = REACH,
    *,
    others: Collection[Mapping] = (),
    is_scaled: bool = False,
) -> Difference:
    """What a side has at a point may also be found where one of the `others` leads.

    Each browser scales an image with its own filter, so with `is_scaled` only the means count.
    """
    step = points.shape[1] // _MOST_POINTS | 1
    points = points[:, ::step] * np.array([1, 1, 1, 1, step])[:, None]
    old, new = _windows(rasters[0], points[2:4]), _windows(rasters[1], points[:2])
    measures = [_by_mean] if is_scaled else [_by_mean, _by_colour]

    def unexplained(ours: Levels, theirs: Levels) -> Levels:
        return np.asarray(np.max([each(ours, theirs, reach) for each in measures], axis=0))

    gained, lost = unexplained(new, old), unexplained(old, new)
    for mapping in others:
        for levels, ours, raster, places in (
            (gained, new, rasters[0], mapping.apply(points[:2])),
            (lost, old, rasters[1], mapping.inverse().apply(points[2:4])),
        ):
            if (left := levels > UNSEEN).any():
                found = unexplained(ours[left], _windows(raster, places[:, left]))
                levels[left] = np.minimum(levels[left], found)
    before, after = (np.ptp(each, axis=(1, 2)).max(axis=1) for each in (old, new))
    colours = old[:, REACH, REACH], new[:, REACH, REACH]
    return Difference(points, np.maximum(gained, lost), *colours, (before, after))


def difference_in(
    rasters: Rasters, area: Rect, shift: Shift, holes: Sequence[Rect] = ()
) -> Difference:
    """The area and its holes are on the subject. The shift leads from there to the reference."""
    area &= rasters[1].page & moved(rasters[0].page, (-shift[0], -shift[1]))
    found = [np.empty((5, 0), np.intp)]
    for top in range(area.y, area.bottom if area.area else 0, _ROWS):
        part = Rect(area.x, top, area.w, min(_ROWS, area.bottom - top))
        old, new = rasters[0].crop(moved(part, shift)), rasters[1].crop(part)
        wrong = cells.largest_channel(cells.gaps(old, new)) > UNSEEN
        wrong &= cells.uncovered(new, [relative_to(part, each) for each in holes])
        step = len(flat := np.flatnonzero(wrong)) // _MOST_POINTS | 1
        y, x = np.divmod(flat[::step], part.w) + np.array([[part.y], [part.x]])
        found.append(np.stack(np.broadcast_arrays(x, y, x + shift[0], y + shift[1], step)))
    return difference_at(rasters, np.concatenate(found, axis=1))


def _windows(raster: Raster, places: Points) -> Levels:
    """The pixels around each."""
    x, y = np.clip(places[0], 0, raster.width - 1), np.clip(places[1], 0, raster.height - 1)
    steps = np.arange(-REACH, REACH + 1)
    windows = np.empty((len(x), len(steps), len(steps), 3), np.int16)
    for band in np.unique(y // _ROWS):
        chosen = y // _ROWS == band
        area = grown(cells.around(x[chosen], y[chosen]), REACH) & raster.page
        rows = np.clip(y[chosen, None] + steps - area.y, 0, area.h - 1)
        columns = np.clip(x[chosen, None] + steps - area.x, 0, area.w - 1)
        windows[chosen] = raster.crop(area)[rows[:, :, None], columns[:, None, :], :3]
    return windows


def _by_colour(ours: Levels, theirs: Levels, reach: int) -> Levels:
    near = slice(REACH - reach, REACH + reach + 1)
    return _outside(ours[:, REACH, REACH], theirs[:, near, near], _SPREAD_SHARE)


def _by_mean(ours: Levels, theirs: Levels, reach: int) -> Levels:
    by = min(reach, REACH - _BLOCK // 2)
    means = _means(theirs, (-by, 0, by))
    return _outside(_means(ours, (0,))[:, 0, 0], means, _MEAN_SPREAD_SHARE)


def _means(windows: Levels, offsets: Sequence[int]) -> Levels:
    """Of the squares that lie so far from the middle, across and down."""
    spans = [slice(REACH + x - _BLOCK // 2, REACH + x + _BLOCK // 2 + 1) for x in offsets]
    rows = np.stack([windows[:, each].sum(axis=1) for each in spans], axis=1)
    sums = np.stack([rows[:, :, each].sum(axis=2) for each in spans], axis=2)
    return np.asarray(sums // _BLOCK**2, np.int16)


def _outside(colours: Levels, others: Levels, share: float) -> Levels:
    """How far each lies outside the range of its others, less a share of that range."""
    low, high = others.min(axis=(1, 2)), others.max(axis=(1, 2))
    beyond = np.maximum(low - colours, colours - high) - share * (high - low)
    return np.asarray(beyond.max(axis=1), np.int16)
