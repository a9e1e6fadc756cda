"""What can be undone in a tab, and the page's stylesheets with some of that undone."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from rendler.causes import css
from rendler.causes.css import Block, Declaration


class Verb(Enum):
    CHANGED = auto()
    ADDED = auto()
    REMOVED = auto()
    MOVED = auto()  # to another place in the order of the rules
    RETARGETED = auto()  # its selector or an at-rule around it has changed
    UNSUPPORTED = auto()  # the other browser drops it
    IGNORED = auto()  # the other browser has it, but may apply it otherwise
    HARMFUL = auto()  # it may be behind a page's own fault


class Operation(NamedTuple):
    """It gives an element a class, a property of its `style` or an attribute, or takes it away."""

    part: Literal["class", "style", "attribute"]
    element: int
    name: str
    value: str | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Edit:
    """Undoing it takes some declarations out, puts others back, and changes some elements."""

    verb: Verb
    removes: tuple[Declaration, ...] = ()
    restores: tuple[Declaration, ...] = ()
    operations: tuple[Operation, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class CssEdit(Edit):
    old: Declaration | None = None  # as the reference has it
    # These are set if it is about a selector or an at-rule, and not about one declaration.
    block: Block | None = None
    old_block: Block | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class MarkupEdit(Edit):
    """One change, on all elements that have it."""

    attribute: str
    name: str  # in `style`, the property; else the attribute again
    old: str | None  # of `class`, one class
    new: str | None
    elements: tuple[tuple[int, int], ...]  # each one's number in the reference and in the subject


Edits = tuple[Edit, ...]
RuleNumber = tuple[int, int]  # a sheet's, and that of a top-level rule in it


class Draft:
    """The page's sheets, with the reference's declarations at the places where they would return.

    Those are `dormant` until an edit restores them.
    """

    def __init__(
        self, sheets: dict[int, Sequence[Declaration]], dormant: Iterable[Declaration] = ()
    ) -> None:
        self._dormant = frozenset(dormant)
        self._rules = {
            sheet: [list(rule) for _, rule in itertools.groupby(all_, _outermost)]
            for sheet, all_ in sheets.items()
        }
        self._numbers = {
            each: (sheet, number)
            for sheet, rules in self._rules.items()
            for number, rule in enumerate(rules)
            for each in rule
        }

    def sheet_of(self, declaration: Declaration) -> int:
        return self._numbers[declaration][0]

    def rule_of(self, declaration: Declaration) -> list[Declaration]:
        """What the page has of the top-level rule that it is in."""
        sheet, number = self._numbers[declaration]
        return [each for each in self._rules[sheet][number] if each not in self._dormant]

    def neighbour_of(self, dormant: Declaration) -> Declaration | None:
        """The page's next declaration in the sheet or, at the end, its last."""
        sheet = list(itertools.chain(*self._rules[self.sheet_of(dormant)]))
        at = sheet.index(dormant)
        return next((x for x in sheet[at:] + sheet[at::-1] if x not in self._dormant), None)

    def texts(self, sheet: int) -> list[str]:
        """Of its top-level rules, with nothing undone."""
        return [self._text(rule, frozenset()) for rule in self._rules[sheet]]

    def texts_after(self, before: Iterable[Edit], after: Iterable[Edit]) -> dict[RuleNumber, str]:
        """Of the rules that change when `after` is undone in place of `before`."""
        was, now = (frozenset(declarations_of(each)) for each in (before, after))
        numbers = sorted({self._numbers[each] for each in was ^ now})
        return {(a, b): self._text(self._rules[a][b], now) for a, b in numbers}

    def _text(self, rule: list[Declaration], switched: frozenset[Declaration]) -> str:
        return css.serialized(x for x in rule if (x in self._dormant) == (x in switched))


def declarations_of(edits: Iterable[Edit]) -> Iterable[Declaration]:
    return (each for edit in edits for each in (*edit.removes, *edit.restores))


def _outermost(declaration: Declaration) -> object:
    return declaration.blocks[0] if declaration.blocks else declaration
