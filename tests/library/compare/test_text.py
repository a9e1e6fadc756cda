import random

import pytest
from rapidfuzz.distance import Levenshtein

from rendler.compare import text_score as text
from rendler.compare.findings.messages import worded
from rendler.compare.rules.text import TEXT, reworded
from rendler.compare.text_score import text_score


@pytest.mark.parametrize(
    ("a", "b", "score"),
    [("", "", 1), ("", "a", 0), ("kitten", "sitting", 4 / 7), ("😀a", "😀b", 0.5)],
)
def test_the_score(a, b, score):
    assert text_score(a, b) == pytest.approx(score)


def test_past_the_bound_on_work_the_score_is_a_close_lower_bound(monkeypatch):
    a = random.Random(1).choices("abcdefgh ", k=40_000)
    b = ["#" if index % 10 == 0 else letter for index, letter in enumerate(a)]
    a, b = "".join(a), "".join(b) + "tail"
    monkeypatch.setattr(text, "_MAX_WORK", 1000)
    exact = Levenshtein.normalized_similarity(a, b)
    assert exact - 0.01 < text_score(a, b) <= exact


@pytest.mark.parametrize(
    ("subject", "phrase"),
    [
        ("one three", "has lost the words “two”"),
        ("one two two three", "has gained the words “two”"),
        ("one 2 three", "reads “2”, not “two”"),
    ],
)
def test_a_finding_quotes_the_words(subject, phrase):
    assert worded(TEXT.finding(reworded("one two three", subject))).message == f"The page {phrase}."
