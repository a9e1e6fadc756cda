"""What a rule is, and how the judge learns of one. CONTRIBUTING.md shows how to add one."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, TypeVar

from rendler.compare import rules
from rendler.compare.suppressions import EFFECT
from rendler.model.approvals import digest
from rendler.model.findings import Finding, FindingKind
from rendler.model.reasons import Change

if TYPE_CHECKING:
    from rendler.compare.matching.item import Item
    from rendler.vdom import Node, Rect

Check = TypeVar("Check", bound=Callable[..., Iterable["Hit"]])
RULES: dict[str, "Rule"] = {}


class Stage(Enum):
    """In their order. A check of styles takes two items and the sides; any other, the sides."""

    CONTENT = auto()
    TEXT_STYLE = auto()  # for each text, or label of a control, whose styles differ
    BOX_STYLE = auto()  # for each element whose styles differ
    LAYOUT = auto()
    OVERFLOW = auto()
    ACROSS_BROWSERS = auto()  # for harm that the tolerances of two browsers would let pass


_CHECKS: dict[Stage, list[Callable[..., Iterable["Hit"]]]] = {stage: [] for stage in Stage}


def check(stage: Stage) -> Callable[[Check], Check]:
    """Has the judge call this function."""

    def register(function: Check) -> Check:
        _CHECKS[stage].append(function)
        return function

    return register


@functools.cache
def all_rules() -> dict[str, "Rule"]:
    for module in pkgutil.iter_modules(rules.__path__):
        importlib.import_module(f"{rules.__name__}.{module.name}")
    return RULES


@functools.cache
def checks(stage: Stage) -> list[Callable[..., Iterable["Hit"]]]:
    all_rules()
    return sorted(_CHECKS[stage], key=lambda each: each.__module__)


@dataclass(frozen=True, eq=False)
class Rule:
    id: str  # Results and approvals have it, so it never changes.
    kind: FindingKind
    help: str
    message: str | Callable[[Finding], str]  # as findings/messages.py takes it
    _: KW_ONLY
    needs_look: bool = False  # Its changes do not describe the element, so approvals keep its look.
    repaints: bool = False  # Across browsers, its box's pixels say whether it is plain.

    def __post_init__(self) -> None:
        assert RULES.setdefault(self.id, self) is self, f"Two rules have the id {self.id}."

    def hit(self, a: "Item | None", b: "Item | None", *changes: Change, **more: Any) -> "Hit":
        assert changes, f"A hit of {self.id} must say what has changed."
        return Hit(self, a, b, list(changes), **more)

    def finding(self, *changes: Change, **more: Any) -> Finding:
        """For a rule that works without matched elements. It is about the page, by default."""
        key = digest(self.id, *changes)
        more = {"kind": self.kind, "noun": "page", "group": key, "fingerprints": (key,), **more}
        return Finding(rule=self.id, changes=changes, **more)


@dataclass(eq=False)
class Hit:
    """A rule has fired on an element or a text. At least one side has that."""

    rule: Rule
    before: "Item | None"
    after: "Item | None"
    changes: list[Change]
    _: KW_ONLY
    detail: str = ""  # tells two causes on one element apart, and is the same on any page
    area: "Rect | None" = None  # on the subject, where the pixels have changed
    is_swap: bool = False  # one content in place of another, as in an advert or a clock
    is_paint: bool = False  # It cannot move or resize any box.
    is_minor: bool = False  # It is harmless drift between two browsers.
    shape: "Node | None" = None  # the element in a drawing that it is about
    weight: float = 1  # how large it is for its kind, from 0; more than 1 counts as 1
    effects: list[Change] = field(default_factory=list)  # the differences that it explains

    def explains(self, item: "Item", changes: list[Change]) -> None:
        """Lets the differences pass, and makes them part of what an approval of this hit covers."""
        self.effects += changes
        EFFECT.note(item, *changes)

    @property
    def kind(self) -> FindingKind:
        return self.rule.kind

    @property
    def item(self) -> "Item":
        item = self.after or self.before
        assert item
        return item

    @property
    def has_other_source(self) -> bool:
        return bool(self.before and self.after and self.before.file != self.after.file)

    @property
    def is_on_a_part(self) -> bool:
        item = self.item
        return bool(self.area and item.children and 4 * self.area.area < item.box.area)


def pixels_change(name: str, old: float, new: float) -> Change:
    return Change(name, f"{old:g}px", f"{new:g}px")
