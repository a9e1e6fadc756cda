import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rendler.compare.pixels.rows import align


def rows(seed, number):
    return np.random.default_rng(seed).integers(0, 256, (number, 12, 3), np.uint8)


def test_rows_find_their_twins_past_an_insertion_and_a_deletion():
    a = rows(0, 600)
    b = np.concatenate([a[:100], rows(1, 20), a[100:400], a[410:]])
    a_to_b, b_to_a = align(a, b)
    assert (a_to_b[:100] == np.arange(100)).all()
    assert (a_to_b[100:400] == np.arange(120, 420)).all()
    assert (b_to_a[420:] == np.arange(410, 600)).all()


@given(st.integers(1, 1500), st.integers(1, 1500))
def test_any_two_heights_align_in_order(n, m):
    for mapping, length, limit in zip(align(rows(0, n), rows(1, m)), (n, m), (m, n), strict=True):
        assert len(mapping) == length
        assert 0 <= mapping[0] <= mapping[-1] < limit
        assert (np.diff(mapping) >= 0).all()
