"""Words that one side shows for some seconds before its picture is taken, and the other never."""

from collections.abc import Callable, Iterator, Sequence

from rendler.common.wording import shorten
from rendler.compare.findings.grouping import group_of
from rendler.model.captures import BRIEF_SECONDS, MOST_BRIEF_WORDS, Capture
from rendler.model.findings import Finding, FindingKind

_QUOTED = 80
_WORDS_BEFORE = 3
_SEVERITY = 0.3


def brief_text_findings(
    references: Sequence[Capture], subjects: Sequence[Capture], read: Callable[[str], bytes]
) -> Iterator[Finding]:
    for ours, theirs, phrase in (
        (subjects, references, "The page shows “{}” for a few seconds; the reference does not."),
        (references, subjects, "The page no longer shows “{}” for a few seconds."),
    ):
        words = [word for word in ours[0].brief_text or () if _is_in_all(word, ours)]
        # An older capture has none, and a full list may have left the word out.
        if not words or any(_is_unknown(each) for each in theirs):
            continue
        seen = {word for each in theirs for word in each.brief_text or ()}
        seen |= {word for each in theirs if each.text for word in read(each.text).decode().split()}
        if new := [at for at, word in enumerate(words) if word not in seen]:
            quoted = " ".join(words[max(0, new[0] - _WORDS_BEFORE) : new[-1] + 1])
            message = phrase.format(shorten(quoted, _QUOTED))
            yield Finding(FindingKind.TEXT, message, severity=_SEVERITY, group=group_of(message))
            return


def _is_in_all(word: str, takes: Sequence[Capture]) -> bool:
    return all((each.brief_text or {}).get(word, 0) >= BRIEF_SECONDS for each in takes)


def _is_unknown(capture: Capture) -> bool:
    return capture.brief_text is None or len(capture.brief_text) >= MOST_BRIEF_WORDS
