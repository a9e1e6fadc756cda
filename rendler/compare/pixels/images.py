"""Changed pixels in an image that two browsers have scaled, each with its own filter and factor."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rendler.compare.api import Item, Rect, Sides
from rendler.compare.boxes import grown
from rendler.compare.pixels.areas import Area
from rendler.compare.pixels.difference import Difference, Points, difference_at
from rendler.compare.pixels.patches import is_about_as_large

_LEAST_IMAGE = 24  # px; a smaller one is an icon, in which each stroke counts


def least_difference(area: Area, sides: Sides) -> Difference:
    """For each point, of all the ways in which an image that lies there may fill its box."""
    images = (x for x in reversed(sides.after.near(area.box)) if x.twin and is_image(x))
    image = next((each for each in images if grown(each.box, 2).contains(area.box)), None)
    if not (image and image.twin):
        return difference_at(sides.rasters, area.points)
    tries = [area.points, *_rescaled(area.points, image.twin.box, image.box, sides.before.page)]
    is_scaled = image.tag != "IMG" or not image.file.partition("?")[0].endswith(".svg")
    first, *others = (difference_at(sides.rasters, each, is_scaled=is_scaled) for each in tries)
    return replace(first, levels=np.min([each.levels for each in (first, *others)], axis=0))


def is_image(item: Item) -> bool:
    is_one = item.tag in ("IMG", "VIDEO") or item.has_background_image
    return bool(item.tag) and is_one and min(item.box.w, item.box.h) >= _LEAST_IMAGE


def _rescaled(points: Points, old: Rect, new: Rect, page: Rect) -> Iterator[Points]:
    """With their places on the reference if the image is stretched, or covers its box."""
    if not (old.area and is_about_as_large(old, new)):
        return
    across, down = old.w / new.w, old.h / new.h
    for scales in {(across, down), (across, across), (down, down), (1, 1)}:
        for anchor in (0, 0.5, 1) if old[2:] != new[2:] else (0,):
            result = points.copy()
            for axis, scale in enumerate(scales):
                start, other = (x[axis] + anchor * x[2 + axis] for x in (new, old))
                places = np.round(other + (points[axis] - start) * scale)
                result[2 + axis] = np.clip(places, 0, page[2 + axis] - 1)
            yield result
