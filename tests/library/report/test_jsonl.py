import json

from hypothesis import given
from hypothesis import strategies as st

from rendler.report.jsonl import ascii_json


@given(st.dictionaries(st.text(), st.text() | st.floats(0, 1)))
def test_a_line_is_one_line_of_ascii_that_reads_back(value):
    line = ascii_json(value)
    assert line.isascii()
    assert line.splitlines() == [line]
    assert json.loads(line) == value
