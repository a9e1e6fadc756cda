"""Words that a page shows for a while, as in a toast, and that are not in its screenshot."""

import contextlib
import json
import math
from collections import Counter
from collections.abc import Sequence

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.common.wording import shorten
from rendler.model.captures import BRIEF_SECONDS, MOST_BRIEF_WORDS

_LONGEST_WORD = 200


class BriefText:
    def __init__(self, session: Session, left_out: Sequence[str]) -> None:
        """`left_out` are the selectors of --mask and --hide."""
        self._session, self._left_out = session, left_out
        self._milliseconds = Counter[str]()
        self._first: list[str] | None = None
        self._shown: list[str] | None = None  # None: the page has changed since it was read
        self._counted_until = 0.0

    def note_change(self) -> None:
        self._shown = None

    def note_pause(self, until: float, last_timer: float) -> None:
        """The page stays as it is until that time of its clock, in ms."""
        if self._first is None and last_timer < BRIEF_SECONDS * 1000:
            self._counted_until = until
        elif until > self._counted_until:
            if self._shown is None:
                self._shown = self._read()
            if self._first is None:
                self._first = self._shown
            self._milliseconds.update(
                dict.fromkeys(self._shown, round(until - self._counted_until))
            )
            self._counted_until = until

    def note_end(self) -> None:
        self.note_pause(self._counted_until + BRIEF_SECONDS * 1000, math.inf)

    def add(self, word: str) -> None:
        self._milliseconds[shorten(word, _LONGEST_WORD)] += BRIEF_SECONDS * 1000

    def restart(self) -> None:
        """For another load. The server may then send other text to begin with."""
        for word in self._first or ():
            del self._milliseconds[word]
        self._first, self._shown, self._counted_until = None, None, 0

    def gone_from(self, text: str) -> dict[str, int]:
        """The words that `text` lacks, in order, and the whole seconds that each was shown."""
        kept = set(_words(text))
        gone = Counter({word: x for word, x in self._milliseconds.items() if word not in kept})
        longest = dict(gone.most_common(MOST_BRIEF_WORDS))
        return {word: gone[word] // 1000 for word in gone if word in longest}

    def _read(self) -> list[str]:
        is_left_out = f"(each) => {json.dumps(self._left_out)}.some((x) => each.matches(x))"
        call = f"({script('read/text.js')})({script('read/tree.js')}, {{has: {is_left_out}}}).text"
        with contextlib.suppress(CommandError):  # The document was replaced while we looked.
            return _words(self._session.evaluate(f"{call}.toWellFormed()", isolated=True))
        return []


def _words(text: str) -> list[str]:
    return [shorten(word, _LONGEST_WORD) for word in dict.fromkeys(text.split())]
