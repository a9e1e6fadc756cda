"""Whether a text that varies between takes says something else on the other side.

A side's readings are its text in each take, repeats included. A side with a single reading cannot
be known to be steady. Texts are compared by tokens and never by letters: two times a second apart
share all digits but one, and two random ids may share some too.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from rendler.common.dates import CLOCK, DATE

Readings = Sequence[str]
_UNIT = r"(?:millisecond|second|sec|minute|min|hour|hr|day|week|month|year)s?"
_LENGTH = rf"(?:\d{{1,4}}(?:[.,]\d+)? ?(?:{_UNIT}|ms|[smhd])|(?:an?|a few) {_UNIT})\b"
_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # No space parts them from a number.
_LETTERS = rf"[^\W{_IDEOGRAPHS}]+"
# A date and a time take in the word that joins them, so that nothing steady stands between them.
_TOKEN = re.compile(
    rf"(?P<date>{DATE}(?:,| at\b)?)|(?P<clock>{CLOCK}(?:,| on\b)?)"
    r"|(?P<prefix>(?-i:[a-z]{3,}|[A-Z]{3,})[-_/])"  # of an id, as in ORD-7f3a
    r"|(?P<code>[a-z\d+/_-]{16,}=*)"
    rf"|(?P<duration>(?:about |less than )?{_LENGTH}(?:,? {_LENGTH})*(?: ago\b)?|just now\b)"
    rf"|(?P<word>{_LETTERS}(?:(?:[-'\u2019]|(?<=\d)[.,](?=\d)){_LETTERS})*|[{_IDEOGRAPHS}]+)"
    r"|(?P<currency>[$£¥\u20a0-\u20bf])|(?P<mark>\S)",
    re.IGNORECASE,
)
_TIMES = ("date", "clock", "duration")
_PROSE = 3  # words that vary, from which on a text's other words may be steady by chance
_PHRASE = 3  # words in a row, which are not steady by chance


class _Token(NamedTuple):
    kind: str
    text: str

    @property
    def is_data(self) -> bool:
        return self.kind in _TIMES or any(map(str.isdigit, self.text))

    @property
    def is_plain_word(self) -> bool:
        return self.kind == "word" and not self.is_data


_Tokens = tuple[_Token, ...]
_Side = Sequence[_Tokens]


def differ(before: Readings, after: Readings) -> bool:
    if not set(before).isdisjoint(after):
        return False
    olds, news = list(map(_tokens, before)), list(map(_tokens, after))
    if _is_shuffled(olds) or _is_shuffled(news):
        return all(Counter(old) != Counter(new) for old in olds for new in news)
    if is_prose(before) or is_prose(after):
        return _lacks_a_phrase(olds, news) or _lacks_a_phrase(news, olds)
    gaps = _gaps([*olds, *news])
    return any(_gap_differs(each[: len(olds)], each[len(olds) :]) for each in gaps)


def is_prose(readings: Readings) -> bool:
    """Whether sentences take each other's place in it, as in a rotating quote."""
    return _is_prose(list(map(_tokens, readings)))


def template(readings: Readings) -> str:
    """The first reading, with an ellipsis for each part that varies."""
    steady = _steady_places(list(map(_tokens, readings)))
    places = iter(range(len(readings[0])))
    text = _TOKEN.sub(lambda found: found[0] if next(places) in steady else "\0", readings[0])
    return re.sub(r"\0(?: ?\0)*", "…", text)


def varied_share(readings: Readings) -> float:
    """Of the first reading's tokens."""
    side = list(map(_tokens, readings))
    return 1 - len(_steady_places(side)) / len(side[0]) if side[0] else 0


def without_shared_lines(before: Readings, after: Readings) -> tuple[Readings, Readings]:
    """Of two pages' whole texts, the lines that are not in every reading."""
    pages = [[" ".join(line.split()) for line in each.split("\n")] for each in (*before, *after)]
    shared = functools.reduce(Counter.__and__, map(Counter, pages))
    rests = [" ".join((Counter(lines) - shared).elements()) for lines in pages]
    return rests[: len(before)], rests[len(before) :]


@functools.lru_cache(4096)
def _tokens(text: str) -> _Tokens:
    kinds = ((found.lastgroup or "", found[0]) for found in _TOKEN.finditer(text))
    return tuple(_Token("word" if kind == "code" else kind, text) for kind, text in kinds)


def _steady_places(side: _Side) -> set[int]:
    """Those of the first reading's tokens that all readings have, in that order."""
    places = list(range(len(side[0])))
    for other in dict.fromkeys(side[1:]):
        blocks = LCSseq.opcodes([side[0][each] for each in places], other).as_matching_blocks()
        places = [each for block in blocks for each in places[block.a : block.a + block.size]]
    return set(places)


def _gaps(side: _Side) -> Iterator[_Side]:
    """What each reading has before, between and after the tokens that all share."""
    starts = [0] * len(side)
    for token in (side[0][place] for place in sorted(_steady_places(side))):
        stops = [each.index(token, start) for each, start in zip(side, starts, strict=True)]
        yield [each[start:stop] for each, start, stop in zip(side, starts, stops, strict=True)]
        starts = [stop + 1 for stop in stops]
    yield [each[start:] for each, start in zip(side, starts, strict=True)]


def _gap_differs(olds: _Side, news: _Side) -> bool:
    if not set(olds).isdisjoint(news):
        return False
    lost, gained = _only_in(olds, news), _only_in(news, olds)
    # A time that one side shows more coarsely, or showed on another day, varies all the same.
    if (_has_varying_time(olds) or _has_varying_time(news)) and not (lost and gained):
        lost, gained = ({x for x in each if x.kind not in _TIMES} for each in (lost, gained))
    is_steady = len(set(olds)) == len(set(news)) == 1
    return bool(is_steady or lost or gained or _lacks_form(olds, news) or _lacks_form(news, olds))


def _only_in(ours: _Side, theirs: _Side) -> set[_Token]:
    """The tokens that one side is known to have always, and the other never has.

    Among words that vary, a comma or a sign is too often steady by chance.
    """
    if len(ours) == 1:
        return set()
    always = set(ours[0]).intersection(*ours).difference(*theirs)
    return {each for each in always if each.kind != "mark" or len(set(ours)) == 1}


def _has_varying_time(side: _Side) -> bool:
    return len({tuple(x for x in each if x.kind in _TIMES) for each in side}) > 1


def _lacks_form(ours: _Side, theirs: _Side) -> bool:
    """Whether one side always has data of one form, such as a time, which the other never has."""

    def form(tokens: _Tokens) -> tuple[str, ...]:
        return tuple(each.kind for each in tokens if each.kind not in ("mark", "prefix"))

    forms = set(map(form, ours))
    is_data = len(ours) > 1 and all(any(x.is_data for x in each) for each in ours)
    return is_data and len(forms) == 1 and forms.isdisjoint(map(form, theirs))


def _is_shuffled(side: _Side) -> bool:
    has_same_tokens = all(Counter(each) == Counter(side[0]) for each in side)
    return has_same_tokens and len(set(side)) > 1 and any(x.is_plain_word for x in side[0])


def _is_prose(side: _Side) -> bool:
    steady = sum(side[0][place].is_plain_word for place in _steady_places(side))
    return max(sum(x.is_plain_word for x in each) for each in side) - steady >= _PROSE


def _lacks_a_phrase(ours: _Side, theirs: _Side) -> bool:
    """Whether no reading of theirs has all that is steady in ours, leaving aside what is chance."""
    if len(ours) == 1:
        return False
    runs: dict[int, list[_Token]] = {}
    for index, place in enumerate(sorted(_steady_places(ours))):
        runs.setdefault(place - index, []).append(ours[0][place])
    is_prose = _is_prose(ours)
    steady = [x for run in runs.values() if not is_prose or _is_phrase(run) for x in run]
    is_lost = all(LCSseq.similarity(steady, each) < len(steady) for each in theirs)
    return is_lost or (not is_prose and _lacks_form(ours, theirs))


def _is_phrase(run: Sequence[_Token]) -> bool:
    words = sum(each.is_plain_word for each in run)
    is_label = words > 0 and run[-1].text == ":"
    return words >= _PHRASE or is_label or any(each.is_data for each in run)
