"""Words that one side shows for some seconds before its picture is taken, and the other never."""

from collections.abc import Callable, Iterator, Sequence

from rendler.compare.findings.messages import fill
from rendler.compare.registry import Rule
from rendler.compare.rules.page_text import SEVERITY, WORDS_BEFORE
from rendler.model.captures import BRIEF_SECONDS, MOST_BRIEF_WORDS, Capture
from rendler.model.findings import Finding, FindingKind
from rendler.model.reasons import Change


def _phrase(finding: Finding) -> str:
    change = finding.changes[0]
    if change.subject:
        return fill("shows “{new}” for a few seconds; the reference does not", change)
    return fill("no longer shows “{old}” for a few seconds", change)


BRIEF_TEXT = Rule(
    "brief-text",
    FindingKind.TEXT,
    "One side shows words for some seconds, and the other never.",
    _phrase,
)


def brief_text_findings(
    references: Sequence[Capture], subjects: Sequence[Capture], read: Callable[[str], bytes]
) -> Iterator[Finding]:
    for ours, theirs in ((subjects, references), (references, subjects)):
        words = [word for word in ours[0].brief_text or () if _is_in_all(word, ours)]
        # An older capture has none, and a full list may have left the word out.
        if not words or any(_is_unknown(each) for each in theirs):
            continue
        seen = {word for each in theirs for word in each.brief_text or ()}
        seen |= {word for each in theirs if each.text for word in read(each.text).decode().split()}
        if new := [at for at, word in enumerate(words) if word not in seen]:
            quoted = " ".join(words[max(0, new[0] - WORDS_BEFORE) : new[-1] + 1])
            values = (None, quoted) if ours is subjects else (quoted, None)
            yield BRIEF_TEXT.finding(Change("brief text", *values), severity=SEVERITY)


def _is_in_all(word: str, takes: Sequence[Capture]) -> bool:
    return all((each.brief_text or {}).get(word, 0) >= BRIEF_SECONDS for each in takes)


def _is_unknown(capture: Capture) -> bool:
    return capture.brief_text is None or len(capture.brief_text) >= MOST_BRIEF_WORDS
