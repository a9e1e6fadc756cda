"""Which pages get a card, and under which other card. Large sites are folded."""

import heapq
from collections import Counter
from dataclasses import dataclass, field

from rendler.model.findings import Verdict
from rendler.report.overview import Entry

MAX_PAGES = 700  # beyond it, sections without problems are folded
_MAX_PROBLEM_CARDS = 400
_MAX_SECTION_CARDS = 60
_MAX_LEVELS = 7  # a chain of "next" links would otherwise make one endless column


@dataclass(eq=False)
class Card:
    """One page or, without an entry, the pages folded under its parent."""

    id: str
    entry: Entry | None
    folded: Counter[Verdict] = field(default_factory=Counter)
    children: list["Card"] = field(default_factory=list)
    level: int = 0
    is_linked: bool = True  # its parent links to it directly


def build_forest(entries: dict[int, Entry]) -> list[Card]:
    shown = set(entries) if len(entries) <= MAX_PAGES else _worth_a_card(entries)
    top = Card("top", None)
    holders: dict[int, Card] = {}  # by page: the card under which its children go
    folds: dict[Card, Card] = {}
    for entry in entries.values():
        holder = holders[entry.parent.id] if entry.parent else top
        holders[entry.id] = holder
        if entry.id in shown:
            is_linked = holder.entry is entry.parent
            card = Card(f"p{entry.id}", entry, level=holder.level + 1, is_linked=is_linked)
            holder.children.append(card)
            if card.level < _MAX_LEVELS:
                holders[entry.id] = card
        else:
            if holder not in folds:
                folds[holder] = Card(f"{holder.id}_more", None, is_linked=False)
            folds[holder].folded[entry.verdict] += 1
    for holder, fold in folds.items():
        holder.children.append(fold)
    return top.children


def _worth_a_card(entries: dict[int, Entry]) -> set[int]:
    """The worst pages with the paths to them, and the heads of the largest sections."""
    shown: set[int] = set()
    problems = [entry for entry in entries.values() if entry.verdict.needs_approval]
    # Problems take turns, so that a thousand dead links or one broken footer do not hide the rest.
    turns = Counter[tuple[Verdict, int]]()

    def turn(entry: Entry) -> int:
        turns[key := (entry.verdict, entry.group.number if entry.group else 0)] += 1
        return turns[key]

    for problem in sorted(sorted(problems, key=lambda entry: entry.rank), key=turn):
        step: Entry | None = problem
        for _ in range(_MAX_LEVELS):
            if step and len(shown) < _MAX_PROBLEM_CARDS:
                shown.add(step.id)
                step = step.parent

    sizes = dict.fromkeys(entries, 1)
    for entry in reversed(entries.values()):
        if entry.parent:
            sizes[entry.parent.id] += sizes[entry.id]
    return shown | set(heapq.nlargest(_MAX_SECTION_CARDS, sizes, key=sizes.__getitem__))
