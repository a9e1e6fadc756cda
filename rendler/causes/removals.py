"""Edits that each take one declaration away from the elements near a finding."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from rendler.causes import css
from rendler.causes.css import Declaration
from rendler.causes.edits import CssEdit, Edit, MarkupEdit, Operation, Verb
from rendler.causes.page import StyledPage
from rendler.causes.tab import TrialTab

Suspicion = Callable[[Declaration], int | None]  # the lower the likelier; None leaves it out
_SIZES = ("width", "height")


def removals(
    page: StyledPage, elements: Sequence[int], tab: TrialTab, verb: Verb, suspicion: Suspicion
) -> list[Edit]:
    """The likeliest first, and of those the ones for the first of `elements`."""
    ranked: list[tuple[tuple[int, int, int], Edit]] = []
    for rank, number in enumerate(elements):
        for inline in _inline_edits(page, number, verb):
            if (
                order := suspicion(Declaration((), inline.name, inline.new or "", 0, 0))
            ) is not None:
                ranked.append(((order, rank, 0), inline))
    declarations = (x for sheet in page.sheets for x in sheet.declarations if _styles_elements(x))
    orders = {x: order for x in declarations if (order := suspicion(x)) is not None}
    ranks = tab.ranks({each.blocks for each in orders}, elements)
    # Of two rules for one element, the later one mostly wins.
    for at, (each, order) in enumerate(reversed(orders.items()), 1):
        if each.blocks in ranks:
            ranked.append(((order, ranks[each.blocks], at), CssEdit(verb=verb, removes=(each,))))
    return [edit for _, edit in sorted(ranked, key=lambda each: each[0])]


def _styles_elements(declaration: Declaration) -> bool:
    preludes = [each.prelude for each in declaration.blocks]
    return bool(preludes) and all(
        x.startswith(css.CONDITIONS) for x in preludes if x.startswith("@")
    )


def _inline_edits(page: StyledPage, number: int, verb: Verb) -> Iterator[MarkupEdit]:
    element = page.elements[number]
    style = css.parse_attribute(element.attributes.get("style", ""))
    sizes = () if element.tag == "canvas" else _SIZES  # Setting its size would wipe it.
    values = [("style", name, value) for name, value in style.items()]
    values += [(x, x, element.attributes[x]) for x in sizes if x in element.attributes]
    for attribute, name, value in values:
        part: Literal["style", "attribute"] = "style" if attribute == "style" else "attribute"
        yield MarkupEdit(
            verb=verb,
            operations=(Operation(part, number, name, None),),
            attribute=attribute,
            name=name,
            old=None,
            new=value,
            elements=((number, number),),
        )
