"""The text that another crawler stored, against the replay's. Most have one node on each line."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from rendler.compare.api import Box, Change, Finding, Item, Kind, Outline, Rule
from rendler.compare.findings import naming, selectors
from rendler.compare.findings.grouping import one_for_each_group
from rendler.compare.findings.messages import words_phrase
from rendler.compare.noise import words
from rendler.compare.rules.text import reworded
from rendler.compare.suppressions import NOISE, Suppression
from rendler.model.approvals import group_of

LOST = Rule(
    "stored-text", Kind.TEXT, "The replay lacks words that the crawler stored.", words_phrase
)
NEW = Rule(
    "not-in-stored-text",
    Kind.ADDED,
    "The replay shows an element whose words the crawler did not store.",
    "{name} was not there when the page was crawled",
)
SAME_WORDS = Suppression(
    "same-stored-words", "Only digits, signs, spaces, order or unseen words differ."
)
_LONGEST_LINE = 9000  # characters; Chromium gives crawlers only the start of a longer text node
_MOST_WORK = 10**9
_END = ""  # of a line, among words
_Words = dict[str, "_Words"]  # each with those that may follow it


def stored_text_findings(
    stored: str, takes: Sequence[str], outline: Outline | None
) -> list[Finding]:
    old, new = _lines(stored), _lines(takes[0])
    known, there = set(map(_key, old)), set(map(_key, new))
    later = [set(map(_key, _lines(each))) for each in takes[1:]]
    steady = there.intersection(*later)
    items = outline.items if outline else []
    shown = {_key(each.text): each for each in reversed(items) if each.text and each.is_seen}
    has_known = {x for each in items if _key(each.text) in known for x in each.ancestors()}
    findings: list[Finding] = []
    for before, after in _stretches(old, new):
        change = Change("text", " ".join(before), " ".join(after))
        if SAME_WORDS.applies(_letters(before) == _letters(after), "the page", change):
            continue
        varies = any(_key(line) not in steady for line in after)
        if NOISE.applies(varies and _is_noise(before, after, there, later), "the page", change):
            continue
        lost = " ".join(line for line in before if _key(line) not in there)
        others = [line for line in after if _key(line) not in known]
        gained = [item for line in others if (item := shown.get(_key(line)))]
        is_respaced = lost.replace(" ", "") == "".join(others).replace(" ", "")
        if re.search(r"\w\w", lost) and not is_respaced:
            findings.append(_changed(lost, " ".join(others), len(lost) / len(stored), gained))
        elif gained and not lost:
            findings += map(_added, dict.fromkeys(_outermost_new(x, has_known) for x in gained))
        else:
            SAME_WORDS.note("the page", change)
    for line in sorted(set(old).difference(new)):
        SAME_WORDS.applies(_key(line) in there, "the page", Change("text", line))
    return one_for_each_group(findings)


def as_replayed(stored: str, replayed: str, *, title: str) -> str:
    """The stored text in the form that the replay's has."""
    return split_into_nodes(without_title(stored, replayed, title=title), replayed)


def without_title(stored: str, replayed: str, *, title: str) -> str:
    """Some crawlers begin with the page's title. A page's own first words may be the same."""
    start = re.compile(r"\s+".join(map(re.escape, title.split())) + r"(\s+|$)")
    if not (title.strip() and (found := start.match(stored))):
        return stored
    first, rest = stored.partition("\n")[0], stored[found.end() :]
    is_longer_node = len(first) > found.end() and first in replayed.split("\n")
    is_own = is_longer_node or (start.match(replayed) and not start.match(rest))
    return stored if is_own else rest


def split_into_nodes(stored: str, replayed: str) -> str:
    """Some crawlers join the nodes by spaces. The replay's other lines tell where they end."""
    known, there = (set(map(_key, _lines(each))) for each in (stored, replayed))
    nodes: _Words = {}
    for line in there - known:
        branch = nodes
        for word in (*line.split(), _END):
            branch = branch.setdefault(word, {})
    lines: list[str] = []
    for line in stored.split("\n"):
        is_whole = _key(" ".join(line.split())) in there
        pieces = [] if is_whole else list(_pieces(line.split(), nodes))
        lines += pieces if sum(_key(each) in there for each in pieces) > 1 else [line]
    return "\n".join(lines)


def _pieces(line: list[str], nodes: _Words) -> Iterator[str]:
    """The longest node at each place, and what lies between those."""
    keys = list(map(_key, line))
    done = start = 0
    while start < len(line):
        branch, at, end = nodes, start, start
        while at < len(line) and keys[at] in branch:
            branch, at = branch[keys[at]], at + 1
            end = at if _END in branch else end
        if end > start:
            yield from (" ".join(each) for each in (line[done:start], line[start:end]) if each)
            done = end
        start = max(end, start + 1)
    if done < len(line):
        yield " ".join(line[done:])


def _letters(lines: Sequence[str]) -> str:
    return "".join("".join(map(_key, lines)).split())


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


def _outermost_new(text: Item, has_known: set[Item]) -> Item:
    """The outermost element around it whose words are all new, such as a banner."""
    above = (x for x in text.element.ancestors() if x.parent and x not in has_known)
    return [text.element, *above][-1]


def _added(item: Item) -> Finding:
    return NEW.finding(
        Change("element", None, _key(item.outline.words(item))),
        **naming.describe(item),
        subject_box=Box(*item.outline.extent(item)),
        severity=0.35,
        group=group_of(Kind.ADDED, naming.signature(item)),
    )


def _changed(lost: str, others: str, share: float, gained: Sequence[Item]) -> Finding:
    return LOST.finding(
        reworded(lost, others),
        subject_box=Box(*gained[0].box) if gained else None,
        **(selectors.selectors(gained[0]) if gained else {}),
        severity=round(0.3 + 0.6 * min(1, share) ** 0.5, 2),
    )
