import numpy as np

from rendler.common.images import Picture, encode_bands
from rendler.compare.pixels.letters import letters_in
from rendler.compare.pixels.raster import Raster
from rendler.vdom import Rect

STEMS = np.random.default_rng(0).random(120) < 0.4
STEMS[[0, -1]] = True


def line_of(stems, spare=0):
    pixels = np.full((20, len(stems) + spare, 3), 255, np.uint8)
    pixels[4:16, np.flatnonzero(stems)] = 0
    raster = Raster(Picture(encode_bands([pixels])), pixels.shape[1])
    return letters_in(raster, Rect(0, 0, raster.width, raster.height))


def test_a_space_at_the_end_of_one_line_leaves_it_the_same_words():
    assert line_of(STEMS).is_like(line_of(STEMS, spare=5), 0.9)


def test_mirrored_words_are_other_words_with_a_space_or_without():
    assert not any(line_of(STEMS).is_like(line_of(STEMS[::-1], x), 0.58) for x in (0, 5))


def test_the_longest_gap_may_be_at_a_line_s_end():
    line = line_of(STEMS, spare=30)
    assert line.longest_gap(line.contrast) == 30
