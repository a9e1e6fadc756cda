"""URL patterns: what the pages of a calendar, a pager or a shop's filters have in common."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping

from rendler.web import urls

# A pattern with all that it begins with: the origin, then each folder, parameter and value.
Pattern = tuple[str, ...]
_MOST_STEPS = 12
_STEP = re.compile(r"([^/?&=#]*)([/?&=#]|$)")
_NUMBER = re.compile(r"\d.*|^(?=[a-f-]*\d)[\da-f-]{8,}$", re.IGNORECASE)


def pattern_of(url: str) -> Pattern:
    """`{n}` stands for the rest of a step from its first digit, and `*` for any last step."""
    origin = urls.origin(url)
    steps = [origin]
    for found in _STEP.finditer(url.removesuffix("/"), len(origin)):
        text, delimiter = found.groups()
        general = _NUMBER.sub("{n}", text, count=1)
        if not delimiter or len(steps) == _MOST_STEPS:
            steps.append("*" if delimiter or general == text else general)
            break
        steps.append(general + delimiter)
    return tuple(itertools.accumulate(steps))


def looks_generated(pattern: Pattern) -> bool:
    """With a number or a query, which most endless patterns have."""
    return "{n}" in pattern[-1] or "?" in pattern[-1]


def by_prefix(patterns: Collection[Pattern], level: int) -> dict[str, list[Pattern]]:
    groups: dict[str, list[Pattern]] = {}
    for pattern in patterns:
        groups.setdefault(pattern[level], []).append(pattern)
    return groups


def names_of(patterns: Collection[Pattern], pages: Mapping[str, int]) -> list[str]:
    """A name for each section with any of the patterns, that with the most pages first.

    `pages` counts the pages under each prefix. One that holds a whole site is no section.
    """

    def sections(group: list[Pattern], level: int) -> Iterator[tuple[int, str]]:
        origin, prefix = group[0][0], group[0][level]
        is_site = pages.get(prefix) == pages.get(origin)
        if len(group) == 1:
            yield pages.get(group[0][-1], 0), group[0][-1]
        elif len(branches := by_prefix(group, level + 1)) == 1 or is_site:
            for branch in branches.values():
                yield from sections(branch, level + 1)
        else:
            yield pages.get(prefix, 0), f"{prefix}*"

    found = (each for group in by_prefix(patterns, 0).values() for each in sections(group, 0))
    return [name for _, name in sorted(found, key=lambda each: (-each[0], each[1]))]
