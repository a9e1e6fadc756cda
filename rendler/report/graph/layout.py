"""Placing the cards: an organisation chart whose rows wrap, so that it stays about as wide as high.

Graphviz's own tree layout puts all pages of one depth in one row, which for a real site is a
strip that is hundreds of pages wide. Units are points, and y runs down.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rendler.report.graph.tree import Card

Point = tuple[float, float]
Size = tuple[float, float]
_GAP = 22  # between neighbours
_DROP = 46  # from a card down to its children; the link runs across half-way
_SPINE = 26  # the margin in which links run down past wrapped rows
_ASPECT = 1.8


@dataclass(frozen=True)
class Place:
    card: Card
    x: float
    y: float
    width: float
    height: float
    parent: Card | None
    route: tuple[Point, ...]  # of the link from its parent


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    places: list[Place]


@dataclass(frozen=True)
class _Block:
    """A card with all that hangs under it."""

    card: Card | None
    size: Size
    width: float
    height: float
    card_x: float
    children: list[tuple[float, float, "_Block"]]


def lay_out(forest: list[Card], size_of: Callable[[Card], Size]) -> Layout:
    """Try widths from narrow to wide, and take the one that fills a screen best."""
    best = min(_attempts(forest, size_of), key=lambda x: max(x.width, x.height * _ASPECT))
    return Layout(best.width, best.height, list(_places(best, 0, 0)))


def _attempts(forest: list[Card], size_of: Callable[[Card], Size]) -> Iterator[_Block]:
    limit = 500.0
    while True:
        yield (block := _block(None, forest, limit, size_of))
        limit *= 1.12
        if limit >= min(20 * block.height, 4 * block.width):
            return


def _block(
    card: Card | None, children: list[Card], limit: float, size_of: Callable[[Card], Size]
) -> _Block:
    width, height = size = size_of(card) if card else (0, 0)
    if not children:
        return _Block(card, size, width, height, 0, [])
    room = limit - _SPINE
    blocks = [_narrowest(child, room, size_of) for child in children]
    rows = _rows(blocks, room)
    indent = _SPINE if card and len(rows) > 1 else 0
    placed, y = [], height + _DROP if card else 0
    for row in rows:
        x: float = indent
        for block in row:
            placed.append((x, y, block))
            x += block.width + _GAP
        width = max(width, x - _GAP)
        y += max(block.height for block in row) + _DROP
    card_x = 0 if indent else (width - size[0]) / 2
    return _Block(card, size, width, y - _DROP, card_x, placed)


def _narrowest(card: Card, room: float, size_of: Callable[[Card], Size]) -> _Block:
    """A small section is kept compact, so that others fit beside it; a large one takes the row."""
    area = sum((w + _GAP) * (h + _DROP) for w, h in map(size_of, _under(card)))
    compact = max(1.25 * area**0.5 + _SPINE, min(room, 800))
    limit = room if compact > room / 3 else compact
    return _block(card, card.children, limit, size_of)


def _under(card: Card) -> Iterator[Card]:
    for child in card.children:
        yield child
        yield from _under(child)


def _rows(blocks: list[_Block], room: float) -> list[list[_Block]]:
    """Each block goes in the first row with room for it. Tall ones go together, and last."""
    if sum(block.width + _GAP for block in blocks) - _GAP <= room:
        return [blocks]
    rows: list[list[_Block]] = []
    spare: list[float] = []
    for block in sorted(blocks, key=lambda block: -block.height):
        index = next((i for i, free in enumerate(spare) if free >= block.width), len(rows))
        if index == len(rows):
            rows.append([])
            spare.append(room)
        rows[index].append(block)
        spare[index] -= block.width + _GAP
    return sorted(rows, key=lambda row: row[0].height)


def _places(block: _Block, left: float, top: float) -> Iterator[Place]:
    start = (left + block.card_x + block.size[0] / 2, top + block.size[1])
    first_bus, spine = start[1] + _DROP / 2, left + _SPINE / 3
    for x, y, child in block.children:
        assert child.card
        x, y = left + x, top + y
        end = (x + child.card_x + child.size[0] / 2, y)
        bus = y - _DROP / 2
        detour = [(spine, first_bus), (spine, bus)] if bus > first_bus + 1 else []
        route = (start, (start[0], first_bus), *detour, (end[0], bus), end)
        yield Place(child.card, x + child.card_x, y, *child.size, block.card, route)
        yield from _places(child, x, y)
