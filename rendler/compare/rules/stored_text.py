"""The text that another crawler stored, against the replay's by the same rule: a node to a line."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from rendler.compare.findings import naming
from rendler.compare.findings.grouping import one_for_each_group
from rendler.compare.findings.messages import words_phrase
from rendler.compare.matching.outline import Item, Outline
from rendler.compare.noise import words
from rendler.compare.registry import Rule
from rendler.compare.rules.text import reworded
from rendler.compare.suppressions import NOISE
from rendler.model.approvals import group_of
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.reasons import Change
from rendler.model.views import Box

LOST = Rule(
    "stored-text", Kind.TEXT, "The replay lacks words that the crawler stored.", words_phrase
)
NEW = Rule(
    "not-in-stored-text",
    Kind.ADDED,
    "The replay shows an element whose words the crawler did not store.",
    "{name} was not there when the page was crawled",
)
_LONGEST_LINE = 9000  # characters; Chromium gives crawlers only the start of a longer text node
_MOST_WORK = 10**9


def stored_text_findings(
    stored: str, takes: Sequence[str], outline: Outline | None
) -> list[Finding]:
    """Words that have changed their place, or only their digits, are no fault."""
    old, new = _lines(stored), _lines(takes[0])
    known, there = set(map(_key, old)), set(map(_key, new))
    later = [set(map(_key, _lines(each))) for each in takes[1:]]
    steady = there.intersection(*later)
    shown = (
        {_key(x.text): x for x in reversed(outline.items) if x.text and x.is_seen}
        if outline
        else {}
    )
    findings: list[Finding] = []
    for before, after in _stretches(old, new):
        if any(_key(line) not in steady for line in after) and _is_noise(
            before, after, there, later
        ):
            NOISE.note("the page", Change("text", " ".join(before), " ".join(after)))
            continue
        lost = " ".join(line for line in before if _key(line) not in there)
        gained = [
            item for line in after if _key(line) not in known and (item := shown.get(_key(line)))
        ]
        findings += [_added(item, known) for item in gained if not lost]
        if lost and re.search(r"\w\w", lost):
            others = " ".join(line for line in after if _key(line) not in known)
            findings.append(_changed(lost, others, len(lost) / len(stored), gained))
    return one_for_each_group(findings)


def without_title(stored: str, replayed: str, *, title: str) -> str:
    """Some crawlers begin with the page's title. A page's own first words may be the same."""
    first, _, rest = stored.partition("\n")
    is_own = replayed.partition("\n")[0] == first and rest.partition("\n")[0] != first
    return rest if first.split() == title.split() and not is_own else stored


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def _key(line: str) -> str:
    return re.sub(r"\d+", "0", line[:_LONGEST_LINE])


def _stretches(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    """Those in which the two differ."""
    if len(old) * len(new) > _MOST_WORK:
        return [(old, new)]
    keys = [list(map(_key, side)) for side in (old, new)]
    found, at_old, at_new = [], 0, 0
    for block in Levenshtein.opcodes(*keys, score_hint=8).as_matching_blocks():
        found.append((old[at_old : block.a], new[at_new : block.b]))
        at_old, at_new = block.a + block.size, block.b + block.size
    return [each for each in found if any(each)]


def _is_noise(
    before: list[str], after: list[str], first: set[str], later: Sequence[set[str]]
) -> bool:
    """For lines of which some vary between the takes. Their steady words must still be stored."""

    def reading(line: str, take: set[str]) -> str:
        likest = None if line in take else process.extractOne(line, take - first, scorer=fuzz.ratio)
        return likest[0] if likest else line if line in take else ""

    readings = [" ".join(reading(_key(x), take) for x in after) for take in (first, *later)]
    return not (before and words.differ([" ".join(map(_key, before))], readings))


def _added(item: Item, known: set[str]) -> Finding:
    """On the outermost element whose words are all new, such as a banner."""
    item, outline = item.element, item.outline
    for above in item.ancestors():
        if above.parent is None or any(
            _key(x.text) in known for x in outline.within(above) if x.text
        ):
            break
        item = above
    return NEW.finding(
        Change("element", None, _key(outline.words(item))),
        **naming.describe(item),
        subject_box=Box(*outline.extent(item)),
        severity=0.35,
        group=group_of(Kind.ADDED, naming.signature(item)),
    )


def _changed(lost: str, others: str, share: float, gained: Sequence[Item]) -> Finding:
    return LOST.finding(
        reworded(lost, others),
        subject_box=Box(*gained[0].box) if gained else None,
        selector=naming.selector(gained[0]) if gained else None,
        severity=round(0.3 + 0.6 * min(1, share) ** 0.5, 2),
    )
