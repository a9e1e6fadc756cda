"""Whether pixels bear a suspect out.

Each suspect has one or two trials: styles that mostly hide one thing. What a trial changes in a
screenshot is exactly what a visitor sees of that thing, whatever lies on it or under it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rendler.browser.faults.evidence import Sight, Suspect, Suspicion
from rendler.common.images import Picture, Pixels

Part = tuple[slice, slice]
_Shades = NDArray[np.int16]

# Differences of a colour channel, of 255.
_FAINT = 6  # A card that is this much darker than the page can just be seen.
_LEGIBLE = 48
_LEAST_PIXELS = 6
_BAND = 256  # rows
_FADED = 0.55  # of a text's contrast: with less at the edge, it fades out on purpose
_LOST = 0.3  # of a text's contrast: with less, it is hidden
_MARRED = 0.1  # the share of a text's ink in an overlap that must touch the other's
_DISTORTED = 0.05  # the share of an image's pixels that fitting it must change


def may_be_harm(suspect: Suspect, plain: Pixels) -> bool:
    """Without a trial. Words cannot be faint where there is much contrast."""
    if suspect.suspicion is not Suspicion.FAINT or not plain.size:
        return True
    return bool(np.ptp(plain[..., :3], axis=(0, 1)).max() < 2 * _LEGIBLE)


def possible_in(png: bytes, left: int, suspects: Sequence[Suspect]) -> list[Suspect]:
    """Those that the page's screenshot does not clear. Its first screen begins at `left`."""
    pictured = [(each, each.pictured) for each in suspects if each.pictured]
    cleared, top = set[Suspect](), 0
    bands = Picture(png).bands(_BAND) if pictured else iter(())
    while (
        any(box.y + box.height > top for _, box in pictured)
        and (band := next(bands, None)) is not None
    ):
        for each, (x, y, width, height) in pictured:
            rows = band[max(y - top, 0) : max(y + height - top, 0)]
            if not may_be_harm(each, rows[:, max(left + x, 0) : max(left + x + width, 0)]):
                cleared.add(each)
        top += _BAND
    return [each for each in suspects if each not in cleared]


def sight_of(suspect: Suspect, screens: Sequence[Pixels], part: Part) -> Sight:
    """`screens` show the suspect's area as it is, and in each trial. `part` is where harm is."""
    plain, *tried = (each[..., :3].astype(np.int16) for each in screens)
    if not plain[part].size:
        return Sight.NOTHING
    inks = [np.abs(each - plain).max(axis=2) for each in tried]
    ink = inks[0]
    match suspect.suspicion:
        case Suspicion.SIDEWAYS:
            return Sight.HARM if _strength(ink) > _FAINT else Sight.EMPTY_SPACE
        case Suspicion.OVERLAP:
            return _overlap(inks, tried[1], [each == "text" for each in suspect.detail.split()])
        case Suspicion.CUT:
            is_harm = _strength(ink[part]) > max(_FADED * _strength(ink), _FAINT)
        case Suspicion.FIELD:
            inked = np.flatnonzero((ink > _FAINT).any(axis=0 if suspect.detail == "right" else 1))
            is_harm = bool(inked.size and np.ptp(inked) + 1 < suspect.length)
        case Suspicion.SPILL:
            is_sideways = suspect.detail in ("left", "right")
            is_harm = _strength(ink) > _FAINT and _has_edge(tried[0][part], is_sideways)
        case Suspicion.PANELS:
            is_harm = all(_strength(each) > _FAINT for each in inks)
        case Suspicion.FAINT:
            is_harm = _strength(ink) < _LEGIBLE < _strength(inks[1])
        case Suspicion.STRETCHED:
            is_harm = bool((ink > _LEGIBLE / 2).mean() > _DISTORTED)
        case Suspicion.BROKEN_IMAGE | Suspicion.GLYPH | Suspicion.LINES:
            is_harm = _strength(ink) > _FAINT
    return Sight.HARM if is_harm else Sight.NOTHING


def _overlap(inks: list[_Shades], uncovered: _Shades, are_texts: list[bool]) -> Sight:
    """Of the lower one and the upper one, in that order."""
    lower, upper = map(_strength, inks)
    contrast = int(np.ptp(uncovered, axis=(0, 1)).max())
    least = _LEGIBLE if are_texts[0] else 2 * _FAINT
    if contrast >= least and upper >= least and lower < _LOST * contrast:
        return Sight.COVERED
    masks = inks[0] >= least, inks[1] >= _LEGIBLE
    letters = min(
        (x.sum() for x, is_text in zip(masks, are_texts, strict=True) if is_text), default=0
    )
    # The upper one hides the pixels that both have, so it is enough that they touch.
    touching = (_widened(masks[0]) & masks[1]).sum()
    return Sight.HARM if touching >= max(2 * _LEAST_PIXELS, _MARRED * letters) else Sight.NOTHING


def _widened(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """By one pixel."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(mask, 1), (3, 3))
    return np.asarray(windows.any(axis=(2, 3)))


def _strength(ink: _Shades) -> int:
    """How much the few pixels that have changed most have changed."""
    if ink.size < _LEAST_PIXELS:
        return 0
    return int(np.partition(ink, -_LEAST_PIXELS, axis=None)[-_LEAST_PIXELS])


def _has_edge(strip: _Shades, is_upright: bool) -> bool:
    """Whether the colour changes across a strip, along most of its length."""
    across = np.median(strip, axis=0 if is_upright else 1)
    return bool(np.ptp(across, axis=0).max() > _FAINT)
