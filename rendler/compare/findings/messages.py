"""The one place where a finding becomes a sentence. Nothing reads a sentence back.

A rule's `message` is a template. `{name}` is the element, as in: The link “Prices”. `{property}`,
`{old}` and `{new}` are those of the first change, and `{reference}` and `{subject}` its values in
full. A function gives what follows the name.
"""

import re
from collections.abc import Callable

from msgspec.structs import asdict, replace

from rendler.common.wording import shorten
from rendler.compare.registry import RULES
from rendler.model.findings import Finding
from rendler.model.reasons import Change

_QUOTE = 60
_KEPT = 300  # characters of a value; the fingerprints are made of all of it
_LENGTH = re.compile(r"-?[\d.]+px")


def worded(finding: Finding) -> Finding:
    message = RULES[str(finding.rule)].message
    name = f"The {finding.noun}" + (f" “{finding.label}”" if finding.label else "")
    if callable(message):
        sentence = f"{name} {message(finding)}"
    else:
        sentence = fill(message, next(iter(finding.changes), Change("")), name=name)
    more = f" (and {finding.count - 1:,} more like it)" if finding.count > 1 else ""
    more += ", where it must be scrolled to" * bool(finding.pane_boxes)
    changes = (
        Change(x.property, *(value and shorten(value, _KEPT) for value in (x.reference, x.subject)))
        for x in finding.changes
    )
    return replace(finding, message=f"{sentence.removesuffix('.')}{more}.", changes=tuple(changes))


def fill(template: str, change: Change, **more: str) -> str:
    old, new = (quote(each or "") for each in (change.reference, change.subject))
    return template.format(**asdict(change), old=old, new=new, **more)


def for_each_change(phrase: Callable[[Change], str]) -> Callable[[Finding], str]:
    return lambda finding: ", and ".join(dict.fromkeys(map(phrase, finding.changes)))


def quote(value: str) -> str:
    """A value as it stands in a sentence."""
    return f"{length(value):,g} px" if _LENGTH.fullmatch(value) else shorten(value, _QUOTE)


def length(value: str | None) -> float:
    return float((value or "0").removesuffix("px"))


def words_phrase(finding: Finding) -> str:
    change = finding.changes[0]
    old, new = (shorten(each or "", _QUOTE) for each in (change.reference, change.subject))
    if old and new:
        return f"reads “{new}”, not “{old}”"
    return f"has lost the words “{old}”" if old else f"has gained the words “{new}”"
