import numpy as np
import pytest

from rendler.browser.faults.evidence import Sight, Suspect, Suspicion
from rendler.browser.faults.proofs import possible_in, sight_of
from rendler.model.views import Box
from tests.support.pictures import png

_ALL, _END = np.s_[:, :], np.s_[:, 30:]


def drawn(*strokes, ground=255):
    """Each stroke is its columns and its shade."""
    pixels = np.full((12, 40, 3), ground, np.uint8)
    for columns, shade in strokes:
        pixels[2:10, columns] = shade
    return pixels


def suspect(suspicion, **facts):
    return Suspect(0, suspicion, "", 9, 1, Box(0, 0, 40, 12), **facts)


@pytest.mark.parametrize(("shade", "sight"), [(0, Sight.HARM), (200, Sight.NOTHING)])
def test_words_that_fade_towards_the_edge_are_not_cut(shade, sight):
    words = drawn((np.s_[0:30:3], 0), (np.s_[30::3], shade))
    assert sight_of(suspect(Suspicion.CUT), [words, drawn()], _END) is sight


def test_two_texts_overlap_only_where_their_letters_touch():
    def sight(lower, upper):
        screens = [drawn((lower, 0), (upper, 0)), drawn((upper, 0)), drawn((lower, 0))]
        return sight_of(suspect(Suspicion.OVERLAP, detail="text text"), screens, _ALL)

    assert sight(np.s_[0::4], np.s_[1::4]) is Sight.HARM
    assert sight(np.s_[0:15:4], np.s_[20::4]) is Sight.NOTHING


def test_words_are_covered_only_if_they_show_without_the_cover():
    cover, overlap = drawn(ground=90), suspect(Suspicion.OVERLAP, detail="text box")
    assert sight_of(overlap, [cover, cover, drawn((np.s_[::4], 0))], _ALL) is Sight.COVERED
    assert sight_of(overlap, [cover, cover, drawn()], _ALL) is Sight.NOTHING


def test_words_are_faint_only_if_another_colour_would_show():
    pale, faint = drawn((np.s_[::4], 245)), suspect(Suspicion.FAINT)
    assert sight_of(faint, [pale, drawn(), drawn((np.s_[::4], 0))], _ALL) is Sight.HARM
    assert sight_of(faint, [drawn(), drawn(), drawn()], _ALL) is Sight.NOTHING


def test_the_screenshot_clears_words_that_it_shows_with_contrast():
    page = np.full((900, 40, 3), 255, np.uint8)
    page[600:612] = drawn((np.s_[::4], 0))
    plain, pale = (suspect(Suspicion.FAINT, pictured=Box(0, y, 40, 12)) for y in (600, 800))
    in_pane = suspect(Suspicion.FAINT)
    assert possible_in(png(page), 0, [plain, pale, in_pane]) == [pale, in_pane]
