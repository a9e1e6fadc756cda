"""A short run of benchmarks/fuzz.py."""

import pytest

from benchmarks.fuzz import Fuzzer
from rendler.compare.matching.item import pixels_of


@pytest.mark.parametrize("reader", Fuzzer.READERS)
def test_mutated_input_is_read_or_refused_without_a_traceback(tmp_path, reader):
    fuzzer, failed = Fuzzer(tmp_path), {}
    for seed in range(60):
        try:
            fuzzer.round(reader, seed)
        except Exception as error:  # noqa: BLE001
            failed[seed] = repr(error)
    assert failed == {}


@pytest.mark.parametrize("text", ["2xx0px", "4px4px", "1e999px", "9" * 400 + "px", "normal"])
def test_a_damaged_length_is_none(text):
    assert (pixels_of(text), pixels_of("1.5px"), pixels_of("3e+07px")) == (None, 1.5, 3e7)
