"""What the rules pass around: two matched outlines, and the changes found between them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rendler.compare.matching.outline import Item, Outline
from rendler.compare.matching.pairing import Shuffled, match
from rendler.model.findings import FindingKind
from rendler.vdom import Rect


@dataclass(eq=False)
class Change:
    """At least one of its items is there. `phrase` goes on from their name: "is missing"."""

    kind: FindingKind
    before: Item | None
    after: Item | None
    phrase: str
    detail: str = ""  # what tells its cause from another on the same element, on any page
    area: Rect | None = None  # on the subject, where only a part of the element has changed
    is_swap: bool = False  # one content in place of another, as in an advert or a clock
    weight: float = 1  # how large it is for its kind, from 0 to 1

    @property
    def item(self) -> Item:
        item = self.after or self.before
        assert item
        return item

    @property
    def has_other_source(self) -> bool:
        """Two sites name one file differently, so only the end of its URL counts."""
        names = {x.own("src").rpartition("/")[2] for x in (self.before, self.after) if x}
        return len(names) > 1


@dataclass(frozen=True)
class Tolerance:
    """What may differ without a fault."""

    pixels: int  # in a place or a size
    levels: int  # of 255, in a colour's channel
    share: float  # of a text's width
    is_exact: bool = False


# Boxes are rounded, so a push by a fraction of a pixel can look like a whole one.
ONE_BROWSER = Tolerance(1, 0, 0.01, is_exact=True)
TWO_BROWSERS = Tolerance(3, 6, 0.08)
OTHER_FONTS = Tolerance(6, 6, 0.35)


@dataclass
class Sides:
    before: Outline
    after: Outline
    tolerance: Tolerance
    shuffled: Shuffled
    reordered: list[tuple[Item, Item]] = field(init=False)
    pairs: list[tuple[Item, Item]] = field(init=False)  # in the reference's order

    def __post_init__(self) -> None:
        self.reordered = match(self.before, self.after, self.shuffled)
        self.pairs = [(item, item.twin) for item in self.before.items if item.twin]

    def steady(self) -> Iterator[tuple[Item, Item]]:
        return (pair for pair in self.pairs if not (pair[0].is_masked or pair[1].is_masked))

    def is_browsers_own(self, a: Item, b: Item) -> bool:
        """A control that each browser draws, colours and sizes in its own way.

        So it does with a formula, a film that it may have no codec for, and a broken image.
        """
        is_native = a.style.get("native") or b.style.get("native") or a.tag in ("MATH", "VIDEO")
        is_native = is_native or a.style.get("loaded") == b.style.get("loaded") == 0
        return bool(is_native) and not self.tolerance.is_exact


def outermost(a: Item, b: Item, has_it: Callable[[Item, Item], bool]) -> tuple[Item, Item]:
    """A style passes down to all that is in an element, so a change is named where it begins."""
    if not a.tag and a.parent and b.parent:
        a, b = a.parent, b.parent
    for above in (each for each in a.ancestors() if not each.is_wrapper):
        if not (above.twin and has_it(above, above.twin)):
            break
        a, b = above, above.twin
    return a, b


def differing(key: str, old: object, new: object) -> Callable[[Item, Item], bool]:
    return lambda x, y: (x.style.get(key), y.style.get(key)) == (old, new)
