"""Elements that only one side has or shows, or that stand elsewhere in the page's order."""

from collections.abc import Iterator

from rendler.common.dates import without_times
from rendler.compare.api import Change, Hit, Item, Kind, Rule, Sides, Stage, check
from rendler.compare.findings import naming, selectors
from rendler.compare.matching.pairing import unmatched
from rendler.compare.noise.aspects import PLACE
from rendler.compare.rules.text import REGROUPED, TEXT, has_same_words
from rendler.compare.suppressions import TOO_SMALL
from rendler.compare.tolerances import LEAST_AREA

MISSING = Rule("missing", Kind.MISSING, "Only the reference has the element.", "{name} is missing")
ADDED = Rule(
    "added", Kind.ADDED, "Only the subject has the element.", "{name} is new", needs_look=True
)
HIDDEN = Rule(
    "hidden",
    Kind.INVISIBLE,
    "The element is hidden, transparent, of no size or off the page.",
    "{name} cannot be seen: it is {new}",
)
REVEALED = Rule(
    "revealed",
    Kind.ADDED,
    "The element shows, and is hidden in the reference.",
    "{name} shows, and was {old}",
    needs_look=True,
)
REORDERED = Rule(
    "reordered",
    Kind.MOVED,
    "The element stands in another place of the document.",
    "{name} has changed its place in the page's order",
)


@check(Stage.CONTENT)
def one_sided(sides: Sides) -> Iterator[Hit]:
    gone, new = ([x for x in unmatched(y) if not x.is_noise] for y in (sides.before, sides.after))
    parents = {each.parent for each in gone if each.text or each.display == "inline"}
    parents |= {each.parent.twin for each in new if each.text and each.parent}
    regrouped = {each for each in parents if has_same_words(each)}
    replaced = {each.parent for each in gone} & {each.parent and each.parent.twin for each in new}
    for item in (each for each in (*gone, *new) if each.is_seen):
        is_gone, words = item.outline is sides.before, item.outline.words(item)
        holder = item.parent if is_gone else item.parent and item.parent.twin
        value = item.text or without_times(naming.steady_words(item)) or item.tag.lower()
        absent = "" if item.text else None
        values = (value, absent) if is_gone else (absent, value)
        change = Change("text" if item.text else "element", *values)
        if not (
            TOO_SMALL.applies(not _is_noticed(item), item, change)
            or REGROUPED.applies(holder in regrouped and words, item, change)
        ):
            rule = TEXT if item.text else MISSING if is_gone else ADDED
            a, b = (item, None) if is_gone else (None, item)
            yield rule.hit(a, b, change, detail=item.text, is_swap=holder in replaced)


@check(Stage.CONTENT)
def reordered(sides: Sides) -> Iterator[Hit]:
    for a, b in sides.reordered:
        if a.is_seen and b.is_seen and not (a.is_noise or b.is_noise or a.varies & PLACE):
            yield REORDERED.hit(a, b, Change("order", selectors.path(a), selectors.path(b)))


@check(Stage.CONTENT)
def visibility(sides: Sides) -> Iterator[Hit]:
    hidden_until = 0
    with_hidden = {a.parent for a, b in sides.pairs if a.is_seen and not b.is_seen}
    for a, b in sides.steady():
        if a.order < hidden_until or a.is_seen == b.is_seen:
            continue
        seen, unseen = (a, b) if a.is_seen else (b, a)
        if not (how := _how_hidden(seen, unseen)):
            continue
        change = Change("visibility", *(("visible", how) if a.is_seen else (how, "visible")))
        is_hairline = min(seen.box[2:]) <= 1 and not (unseen.is_hidden or sides.tolerance.is_exact)
        if TOO_SMALL.applies(is_hairline or not _is_noticed(seen), b, change):
            continue
        hidden_until = a.end
        # As a carousel's slide does, it may show in the place of a sibling.
        is_swap = b.is_seen and a.parent in with_hidden
        yield (HIDDEN if a.is_seen else REVEALED).hit(a, b, change, detail=how, is_swap=is_swap)


def _how_hidden(seen: Item, unseen: Item) -> str | None:
    """None where it is only clipped away, or where something further in is the cause."""
    if unseen.is_hidden and not seen.is_hidden:
        return "transparent" if unseen.style.get("opacity") == 0 else "hidden"
    if seen.box.area and not unseen.box.area and (unseen.is_painted or unseen.children):
        return "shrunk to nothing"
    if seen.box.area and (unseen.box.right <= 0 or unseen.box.bottom <= 0):
        return "off the page"
    return None


def _is_noticed(item: Item) -> bool:
    painted = (each for each in item.outline.within(item) if each.is_painted)
    return any(each.shown.area >= LEAST_AREA for each in painted)
