"""Which rows of one screenshot stand for which rows of another, when lines break differently."""

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
# Costs are in levels of colour, as the root mean square over a row.
_GAP_COST = 8.0
_WORST_MATCH = 2 * _GAP_COST - 1  # so that a recoloured row is still matched with itself
# How many rows the path may stray from the diagonal. The bound keeps the work linear.
_MIN_STRAY, _MAX_STRAY = 32, 256
_BLOCK = 128
_MATCH, _SKIP_A, _SKIP_B = range(3)


def align(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> tuple[Rows, Rows]:
    """For each row of `a` the row of `b` beside it, and the reverse (Needleman-Wunsch)."""
    n, m = len(a), len(b)
    stray = min(_MAX_STRAY, _MIN_STRAY + abs(n - m)) + m // n
    band = min(m, 2 * stray) + 1
    # Row i of the table holds the costs for a[:i] against b[:j], for j from starts[i] on.
    starts = np.clip(np.arange(n + 1) * m // n - stray, 0, m + 1 - band).tolist()
    moves = np.full((n + 1, band), _SKIP_B, np.int8)
    ramp = np.arange(band) * _GAP_COST
    above = np.full(2 * band + m // n + 2, np.inf)
    above[1 : band + 1] = ramp
    for top in range(0, n, _BLOCK):
        bottom = min(n, top + _BLOCK)
        left = starts[top + 1]
        distances = _distances(a[top:bottom], b, left - 1, starts[bottom] + band - 1)
        for i in range(top + 1, bottom + 1):
            shift, offset = starts[i] - starts[i - 1], starts[i] - left
            match = above[shift : shift + band] + distances[i - top - 1, offset : offset + band]
            skip = above[shift + 1 : shift + 1 + band] + _GAP_COST
            direct = np.minimum(match, skip) - ramp
            best = np.minimum.accumulate(direct)
            moves[i] = np.where(best < direct, _SKIP_B, skip < match)
            above[1 : band + 1] = best + ramp
    return _trace_back(moves, starts, m)


def _distances(
    rows: NDArray[np.uint8], others: NDArray[np.uint8], start: int, stop: int
) -> NDArray[np.float64]:
    x = rows.reshape(len(rows), -1).astype(np.float64)
    y = others[np.arange(start, stop)].reshape(stop - start, -1).astype(np.float64)
    squares = (x * x).sum(axis=1)[:, None] + (y * y).sum(axis=1) - 2 * x @ y.T
    return np.asarray(np.minimum(np.sqrt(squares / x.shape[1]), _WORST_MATCH))


def _trace_back(moves: NDArray[np.int8], starts: list[int], m: int) -> tuple[Rows, Rows]:
    n = len(moves) - 1
    a_to_b, b_to_a = np.zeros(n, np.intp), np.zeros(m, np.intp)
    i, j = n, m
    while i and j:
        move = moves[i, j - starts[i]]
        a_to_b[i - 1], b_to_a[j - 1] = j - 1, i - 1
        i -= int(move != _SKIP_B)
        j -= int(move != _SKIP_A)
    return a_to_b, b_to_a
