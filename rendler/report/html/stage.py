"""Captures as a person sees them: their screenshots, level with each other, and their marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from msgspec import structs

from rendler.common.errors import InputError
from rendler.model.captures import Capture
from rendler.model.findings import Finding
from rendler.model.pages import PageRecord
from rendler.model.views import Box
from rendler.report.alignment import Alignment, shifts_between
from rendler.report.html.marks import Mark, boxes_of, marks_on
from rendler.report.html.showings import Showing, roles
from rendler.report.screenshots import HEADER_BYTES, TILE_ROWS, Overlap, size_of
from rendler.store.run import Run

_WHOLE = 4 * TILE_ROWS  # A screenshot up to this height is shown as it is stored.
_MARGIN = 40
_NARROWEST, _WIDEST, _ASPECT = 560, 1400, 2.6


class Addresses(Protocol):
    """The URLs under which an HTML page finds screenshots. `blob` names one."""

    def whole(self, blob: str) -> str: ...

    def tile(self, blob: str, top: int, rows: int) -> str: ...

    def crop(self, blob: str, box: Box) -> str: ...

    def difference(self, reference: str, subject: str, overlap: Overlap) -> str | None:
        """It may be None if nothing differs there."""


class Tile(NamedTuple):
    box: Box
    address: str | None = None  # None for rows that only one side has
    label: str = ""


@dataclass(frozen=True)
class Sheet:
    role: str
    view: str
    capture: Capture | None
    image: str | None = None  # the blob, if it can be shown
    width: int = 0
    height: int = 0
    tiles: tuple[Tile, ...] = ()  # from the top down, with the gaps
    differences: tuple[Tile, ...] = ()  # to lay over the subject's tiles
    marks: tuple[Mark, ...] = ()
    thumbnail: str | None = None  # in place of the screenshot
    remark: str | None = None


def sheets(run: Run, record: PageRecord, showing: Showing, addresses: Addresses) -> list[Sheet]:
    """With their whole screenshots."""
    made = _bare_sheets(run, record, showing, addresses)
    places = [place for place, each in enumerate(made) if each.image]
    if not (pictured := [made[place] for place in places]):
        return made
    alignment = _alignment(run, pictured)
    marks = marks_on(_captures(pictured), showing, alignment)
    for side, (place, sheet) in enumerate(zip(places, pictured, strict=True)):
        tiles = tuple(_tiles(sheet, side, alignment, addresses))
        differences = tuple(_differences(pictured, alignment, addresses)) if side else ()
        made[place] = replace(sheet, tiles=tiles, differences=differences, marks=tuple(marks[side]))
    return made


def excerpts(
    run: Run, record: PageRecord, showing: Showing, finding: Finding | None, addresses: Addresses
) -> list[Sheet]:
    """With the finding's surroundings on each side, at one scale. Without one, the page's top."""
    bare = _bare_sheets(run, record, showing, addresses)
    if not (pictured := [each for each in bare if each.image]):
        return bare
    boxes = boxes_of(finding, showing, _captures(pictured)) if finding else [None] * len(pictured)
    known = [box for box in boxes if box] or [Box(0, 0, _WIDEST, _WIDEST)]
    needed = max(max(x.width, min(x.height, 400) * _ASPECT) for x in known) + 2 * _MARGIN
    width = int(min(max(needed, _NARROWEST), _WIDEST, max(each.width for each in bare)))
    # Aligning takes time, and a side that has a box of its own needs none.
    shared = _alignment(run, pictured) if any(boxes) and not all(boxes) else None

    def cropped(sheet: Sheet) -> Sheet:
        own = boxes[side := pictured.index(sheet)]
        if sheet.capture and sheet.capture.is_screen and (own or known[0]).y >= sheet.height:
            return replace(sheet, remark="Its screenshot ends above this place.")
        box = shared.place(boxes.index(known[0]), known[0]) if shared else own or known[0]
        alignment, side = (shared, side) if shared else (Alignment.of([sheet.height]), 0)
        window = _window(box, width, sheet.width, alignment.height)
        mark = Mark(box._replace(x=box.x - window.x, y=box.y - window.y), "finding", "", not own)
        tiles = tuple(_cropped_tiles(sheet, side, alignment, window, addresses))
        marks = (mark,) if any(boxes) else ()
        return replace(sheet, width=window.width, height=window.height, tiles=tiles, marks=marks)

    return [cropped(each) if each.image else each for each in bare]


def _captures(pictured: Sequence[Sheet]) -> list[Capture]:
    return [each.capture for each in pictured if each.capture]


def _alignment(run: Run, pictured: Sequence[Sheet]) -> Alignment:
    shifts = shifts_between(run, *_captures(pictured)) if len(pictured) == 2 else ()
    return Alignment.of([each.height for each in pictured], shifts)


def _in_tiles(height: int) -> list[tuple[int, int]]:
    """The first row of each, and its number of rows."""
    return [(top, min(TILE_ROWS, height - top)) for top in range(0, height, TILE_ROWS)]


def _gap_label(sheet: Sheet, y: int, height: int, alignment: Alignment) -> str:
    is_partial = sheet.capture and (sheet.capture.is_screen or sheet.capture.cut)
    if is_partial and y + height == alignment.height:
        return "The screenshot ends here"
    return f"{height:,} px that only the other side has"


def _tiles(sheet: Sheet, side: int, alignment: Alignment, addresses: Addresses) -> Iterator[Tile]:
    assert sheet.image
    for y, height, top in alignment.strips(side):
        box = Box(0, y, sheet.width, height)
        if top is None:
            yield Tile(box, label=_gap_label(sheet, y, height, alignment))
        elif height == sheet.height <= _WHOLE:
            yield Tile(box, addresses.whole(sheet.image))
        else:
            for at, rows in _in_tiles(height):
                address = addresses.tile(sheet.image, top + at, rows)
                yield Tile(box._replace(y=y + at, height=rows), address)


def _cropped_tiles(
    sheet: Sheet, side: int, alignment: Alignment, window: Box, addresses: Addresses
) -> Iterator[Tile]:
    assert sheet.image
    for y, height, top in alignment.strips(side):
        start, stop = max(y, window.y), min(y + height, window.y + window.height)
        if start < stop:
            box = Box(0, start - window.y, window.width, stop - start)
            if top is None:
                yield Tile(box, label=_gap_label(sheet, y, height, alignment))
            else:
                part = box._replace(x=window.x, y=top + start - y)
                yield Tile(box, addresses.crop(sheet.image, part))


def _differences(
    pictured: Sequence[Sheet], alignment: Alignment, addresses: Addresses
) -> Iterator[Tile]:
    """What a reference of one screen does not show is no difference."""
    reference, subject = pictured
    images, is_screen = (str(reference.image), str(subject.image)), _captures(pictured)[0].is_screen
    width = reference.width if is_screen else max(reference.width, subject.width)
    for y, height, (old, new) in alignment.bands:
        if old is not None and new is not None:
            for at, rows in _in_tiles(height):
                overlap = Overlap(old + at, new + at, rows, width)
                if address := addresses.difference(*images, overlap):
                    yield Tile(Box(0, y + at, width, rows), address)
        elif new is None or not is_screen:
            yield Tile(Box(0, y, width, height))


def _bare_sheets(
    run: Run, record: PageRecord, showing: Showing, addresses: Addresses
) -> list[Sheet]:
    made = []
    for role, view in zip(roles(run.plan, showing), showing.views, strict=True):
        capture = record.captures.get(view)
        capture = capture.of_panes if capture and showing.of_panes else capture
        is_stored = run.plan.against_crawl and view != showing.subject
        if capture and showing.picture:
            screen = structs.replace(capture, image=showing.picture.image, masks=(), cut=False)
            browser = next(each.browser.label for each in run.plan.views if each.label == view)
            made.append(_described(run, Sheet(role, browser, screen), addresses))
        # A crawl that stored no screenshot gets no pane. It was made in none of our views.
        elif not is_stored or (capture and capture.image):
            name = "" if is_stored else view.removesuffix(" reference")
            made.append(_described(run, Sheet(role, name, capture), addresses))
    return made


def _described(run: Run, sheet: Sheet, addresses: Addresses) -> Sheet:
    """With its picture's size, or the reason why it has none."""
    if (capture := sheet.capture) is None or (capture.error and not capture.image):
        return replace(sheet, remark=capture.error if capture else "It was not rendered.")
    if not capture.image:
        thumbnail = capture.thumbnail and addresses.whole(capture.thumbnail)
        return replace(
            sheet, thumbnail=thumbnail, remark="Only a thumbnail was kept (--keep problems)."
        )
    try:
        with run.blobs.existing(capture.image).open("rb") as file:
            width, height = size_of(file.read(HEADER_BYTES))
    except (OSError, InputError):
        return replace(sheet, remark=f"{capture.image} is missing or damaged.")
    cut = "The page is larger than its screenshot." if capture.cut else None
    remark = capture.error or ("It shows the first screen only." if capture.is_screen else cut)
    return replace(sheet, image=capture.image, width=width, height=height, remark=remark)


def _window(box: Box, width: int, page_width: int, page_height: int) -> Box:
    """With the box in its middle or, if that is too large, with its top left corner in view."""

    def span(start: int, length: int, room: int, limit: int) -> tuple[int, int]:
        before = max(_MARGIN // 2, (room - length) // 2)
        return max(0, min(start - before, limit - room)), max(1, min(room, limit))

    x, columns = span(box.x, box.width, width, page_width)
    y, rows = span(box.y, box.height, round(max(width, _NARROWEST) / _ASPECT), page_height)
    return Box(x, y, columns, rows)
