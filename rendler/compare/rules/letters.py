"""Words whose line is as bright as it should be, and that are still drawn wrongly."""

import re
from collections.abc import Iterator
from operator import itemgetter

from rendler.compare.api import Change, Item, Rect, Sides
from rendler.compare.findings.paint import drawn_change
from rendler.compare.pixels.letters import Letters, letters_in
from rendler.compare.tolerances import TWO_BROWSERS

FALLBACK = re.compile(r"[^\0-\u052f\u2000-\u206f]")  # beyond Latin, Greek, Cyrillic, punctuation
_CLEAR = 150  # the least contrast, in all three channels together, at which a gap can be told
_OTHER_HUE = 0.2
_SAME_WORDS = 0.58  # Sound lines are nearly all over 0.8, and none was under 0.6.
_LEAST_WORD = 3  # times the font's size
_SAME_WIDTH = 0.03  # More means another font, which has other letters.
_MOST_LINES = 40  # of one text; of its first two the letters are compared too

Found = tuple[Rect, Rect, Change]  # with the line in which it shows, on each side


def other_letters(a: Item, b: Item, sides: Sides) -> Iterator[Found]:
    olds, news = (_lines(each, sides) for each in (a, b))
    size = b.node.numeric_font_size
    if olds and news and a.is_whole and b.is_whole:
        yield from _lost_letters(olds, news, size)
    if len(olds) != len(news) or not a.has_lines_of(b):
        return
    has_one_font = sides.tolerance is TWO_BROWSERS and not FALLBACK.search(a.text[:100])
    for old, new in zip(olds[:2], news[:2], strict=True):
        if not (old.is_legible and new.is_legible):
            continue
        is_as_wide = abs(new.line.w - old.line.w) <= 1 + _SAME_WIDTH * old.line.w
        is_comparable = has_one_font and is_as_wide and new.line.w > _LEAST_WORD * size
        if old.hue_distance(new) > _OTHER_HUE and (has_one_font or is_as_wide):
            yield old.line, new.line, Change("hue")
        elif is_comparable and not old.is_like(new, _SAME_WORDS):
            yield old.line, new.line, Change("garbled")


def _lines(text: Item, sides: Sides) -> list[Letters]:
    whole = (x for x in text.lines[:_MOST_LINES] if text.shown.contains(x) and x.w > x.h > 3)
    return [letters_in(sides.raster_of(text), each) for each in whole]


def _lost_letters(olds: list[Letters], news: list[Letters], size: float) -> Iterator[Found]:
    """Wherever lines break, no gap in them is a letter or two longer than on the other side."""
    if (contrast := max(each.contrast for each in (*olds, *news))) < _CLEAR:
        return
    (before, old), (after, new) = (
        max([(each.longest_gap(contrast), each) for each in side], key=itemgetter(0))
        for side in (olds, news)
    )
    whole, gap = (old, before) if before < after else (new, after)
    is_whole_on_one_side = whole.is_legible and gap < 2 * size
    if is_whole_on_one_side and abs(after - before) > size + gap:
        yield old.line, new.line, drawn_change("whole text", is_lost=after > before)
