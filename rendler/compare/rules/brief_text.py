"""Words that one side shows for some seconds before its screenshot, and the other never."""

from collections.abc import Callable, Iterator, Sequence

from rendler.compare.api import Change, Finding, Kind, Rule
from rendler.compare.findings.messages import fill
from rendler.compare.rules.page_text import SEVERITY, WORDS_BEFORE
from rendler.compare.suppressions import Suppression
from rendler.model.captures import BRIEF_SECONDS, MOST_BRIEF_WORDS, Capture


def _phrase(finding: Finding) -> str:
    change = finding.changes[0]
    if change.subject:
        return fill("shows “{new}” for a few seconds; the reference does not", change)
    return fill("no longer shows “{old}” for a few seconds", change)


BRIEF_TEXT = Rule(
    "brief-text",
    Kind.TEXT,
    "One side shows words for some seconds, and the other never.",
    _phrase,
)
NOT_KNOWN = Suppression("brief-text-unknown", "The other side has not noted all its brief words.")


def brief_text_findings(
    references: Sequence[Capture], subjects: Sequence[Capture], read: Callable[[str], bytes]
) -> Iterator[Finding]:
    for ours, theirs in ((subjects, references), (references, subjects)):
        words = [word for word in ours[0].brief_text or () if _is_in_all(word, ours)]
        if not words:
            continue
        seen = {word for each in theirs for word in each.brief_text or ()}
        seen |= {word for each in theirs if each.text for word in read(each.text).decode().split()}
        if new := [at for at, word in enumerate(words) if word not in seen]:
            quoted = " ".join(words[max(0, new[0] - WORDS_BEFORE) : new[-1] + 1])
            values = (None, quoted) if ours is subjects else (quoted, None)
            change = Change("brief text", *values)
            if not NOT_KNOWN.applies(any(map(_is_unknown, theirs)), "the page", change):
                yield BRIEF_TEXT.finding(change, severity=SEVERITY)


def _is_in_all(word: str, takes: Sequence[Capture]) -> bool:
    return all((each.brief_text or {}).get(word, 0) >= BRIEF_SECONDS for each in takes)


def _is_unknown(capture: Capture) -> bool:
    """An older capture has no list, and a full one may have left a word out."""
    return capture.brief_text is None or len(capture.brief_text) >= MOST_BRIEF_WORDS
