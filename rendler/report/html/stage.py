"""Captures as a person sees them: their screenshots, and the boxes to draw on them."""

from dataclasses import dataclass, replace
from typing import Protocol

from msgspec import structs

from rendler.common.errors import InputError
from rendler.model.captures import Capture
from rendler.model.findings import Finding, Mask
from rendler.model.pages import PageRecord
from rendler.model.views import Box
from rendler.report.html.showings import Showing, roles
from rendler.report.screenshots import HEADER_BYTES, TILE_ROWS, size_of
from rendler.store.run import Run

_WHOLE = 4 * TILE_ROWS  # A screenshot up to this height is shown as it is stored.
_MARGIN = 40
_NARROWEST, _WIDEST, _ASPECT = 560, 1400, 2.6


class Addresses(Protocol):
    """The URLs under which an HTML page finds screenshots. `blob` names one."""

    def whole(self, blob: str) -> str: ...

    def tile(self, blob: str, index: int) -> str: ...

    def crop(self, blob: str, box: Box) -> str: ...


@dataclass(frozen=True)
class Mark:
    box: Box
    name: str  # finding-0, fault-0, minor-0, mask-0: the same on both sides
    label: str


@dataclass(frozen=True)
class Sheet:
    role: str
    view: str
    capture: Capture | None
    image: str | None = None  # the blob, if it can be shown
    width: int = 0
    height: int = 0
    tiles: tuple[tuple[str, int], ...] = ()  # address and height
    marks: tuple[Mark, ...] = ()
    thumbnail: str | None = None  # in place of the screenshot
    remark: str | None = None


def sheets(run: Run, record: PageRecord, showing: Showing, addresses: Addresses) -> list[Sheet]:
    """With their whole screenshots."""

    def filled(sheet: Sheet, capture: Capture, image: str) -> Sheet:
        if sheet.height <= _WHOLE:
            tiles = [(addresses.whole(image), sheet.height)]
        else:
            tops = enumerate(range(0, sheet.height, TILE_ROWS))
            tiles = [(addresses.tile(image, n), min(TILE_ROWS, sheet.height - y)) for n, y in tops]
        marks = _marks(capture, showing)
        return replace(sheet, tiles=tuple(tiles), marks=marks)

    return [
        filled(each, each.capture, each.image) if each.capture and each.image else each
        for each in _bare_sheets(run, record, showing, addresses)
    ]


def excerpts(
    run: Run, record: PageRecord, showing: Showing, finding: Finding | None, addresses: Addresses
) -> list[Sheet]:
    """With the finding's surroundings on each side, at one scale. Without one, the page's top."""
    bare = _bare_sheets(run, record, showing, addresses)
    both = _boxes(finding, showing) if finding else (None, None)
    boxes = both[-len(bare) :]
    known = [box for box in boxes if box] or [Box(0, 0, _WIDEST, _WIDEST)]
    needed = max(max(x.width, min(x.height, 400) * _ASPECT) for x in known) + 2 * _MARGIN
    width = int(min(max(needed, _NARROWEST), _WIDEST, max(each.width for each in bare)))

    def cropped(sheet: Sheet, image: str, box: Box | None) -> Sheet:
        if sheet.capture and sheet.capture.is_screen and (box or known[0]).y >= sheet.height:
            return replace(sheet, remark="Its screenshot ends above this place.")
        window = _window(box or known[0], width, sheet.width, sheet.height)
        within = box and box._replace(x=box.x - window.x, y=box.y - window.y)
        return replace(
            sheet,
            width=window.width,
            height=window.height,
            tiles=((addresses.crop(image, window), window.height),),
            marks=(Mark(within, "finding", ""),) if within else (),
        )

    return [cropped(x, x.image, box) if x.image else x for x, box in zip(bare, boxes, strict=True)]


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


def _boxes(marked: Finding | Mask, showing: Showing) -> tuple[Box | None, Box | None]:
    if not showing.of_panes:
        return marked.reference_box, marked.subject_box
    return (isinstance(marked, Finding) and marked.pane_boxes) or (None, None)


def _marks(capture: Capture, showing: Showing) -> tuple[Mark, ...]:
    marks = [Mark(box, f"mask-own-{n}", "--mask") for n, box in enumerate(capture.masks)]
    if comparison := showing.comparison:
        marked: list[tuple[Finding | Mask, str, str]] = [
            *((x, f"mask-{n}", "masked") for n, x in enumerate(comparison.masks)),
            *((x, f"finding-{at}", str(n)) for n, (at, x, _) in enumerate(showing.findings, 1)),
            *((x, f"restated-{at}", "") for at, x in showing.restated),
            *((x, f"minor-{n}", "minor") for n, x in enumerate(comparison.minor)),
        ]
        for each, name, label in marked:
            if box := _boxes(each, showing)[capture.view == showing.subject]:
                marks.append(Mark(box, name, label))
    for entry in showing.own(showing.faults + showing.minor_faults):
        boxes = (each.finding.subject_box for each in entry.faults if each.view == capture.view)
        marks += (Mark(box, entry.name, entry.label) for box in boxes if box)
    # The small ones lie on top, or they could not be clicked.
    return tuple(sorted(marks, key=lambda mark: -mark.box.width * mark.box.height))
