from hypothesis import given
from hypothesis import strategies as st

from rendler.browser.faults.evidence import Scan, Suspect, Suspicion
from rendler.browser.faults.widths import STEP, Samples, Stretch, visits
from rendler.model.views import LINT_WIDTHS, Box

_WIDTHS = st.integers(LINT_WIDTHS[0], LINT_WIDTHS[-1])


def sampled(*faulty, queried=(), shape=lambda width: width):
    """Of a page that has one fault, in these ranges."""
    asked = []

    def scan_at(width):
        asked.append(width)
        suspect = Suspect(0, Suspicion.CUT, "key", 2000 - width, 1, Box(0, 0, 9, 9))
        has_it = any(first <= width <= last for first, last in faulty)
        return Scan((suspect,) * has_it, shape=shape(width))

    (samples := Samples(scan_at)).take(queried)
    return [samples.range_of(each) for each in samples.stretches()], asked


@given(_WIDTHS, st.integers(STEP, 1200))
def test_any_range_of_a_step_or_more_is_found_to_the_pixel(first, length):
    first = min(first, LINT_WIDTHS[-1] - STEP)
    faulty = first, min(first + length, LINT_WIDTHS[-1])
    found, asked = sampled(faulty)
    assert found == [faulty]
    assert len(asked) == len(set(asked)) < 35


@given(_WIDTHS, st.integers(0, 5))
def test_any_range_that_begins_with_a_media_query_is_found(first, length):
    faulty = first, min(first + length, LINT_WIDTHS[-1])
    assert sampled(faulty, queried=[first - 1])[0] == [faulty]


def test_two_ranges_of_one_fault_stay_apart():
    assert sampled((320, 561), (992, 1123))[0] == [(320, 561), (992, 1123)]


def test_widths_at_which_the_page_is_only_centred_anew_are_not_sampled():
    _, asked = sampled(queried=[767], shape=lambda width: min(width, 768))
    assert [each for each in asked if each > 767] == [768, 1440]


def test_faults_share_the_widths_of_their_pictures():
    a, b, c = (
        Stretch("a", 320, 900, (320, 768)),
        Stretch("b", 768, 900, (768,)),
        Stretch("c", 400, 400, (400,)),
    )
    assert visits([a, b, c]) == {400: [c], 768: [a, b]}
