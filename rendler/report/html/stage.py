"""Two captures as they are put before a person: their pictures, and the boxes to draw on them."""

from dataclasses import dataclass
from typing import Protocol

from rendler.errors import InputError
from rendler.model import Box, Capture, Comparison, Finding, PageRecord, Side
from rendler.plan import Plan
from rendler.report.pictures import HEADER_BYTES, TILE_ROWS, size_of
from rendler.store.run import Run

_WHOLE = 4 * TILE_ROWS  # A picture up to this height is shown as it is stored.
_MARGIN = 40
_NARROWEST, _WIDEST, _ASPECT = 560, 1400, 2.6


class Addresses(Protocol):
    """Where a page finds pictures. `blob` names one."""

    def whole(self, blob: str) -> str: ...

    def tile(self, blob: str, index: int) -> str: ...

    def crop(self, blob: str, box: Box) -> str: ...


@dataclass(frozen=True)
class Mark:
    box: Box
    name: str  # finding-0, mask-0: the same on both sides
    label: str


@dataclass(frozen=True)
class Sheet:
    role: str
    view: str
    capture: Capture | None
    width: int = 0
    height: int = 0
    tiles: tuple[tuple[str, int], ...] = ()  # address and height
    marks: tuple[Mark, ...] = ()
    thumbnail: str | None = None  # in place of the picture
    remark: str | None = None


@dataclass(frozen=True)
class Showing:
    """A comparison, or a view that nothing is compared with."""

    views: tuple[str, ...]  # the reference first
    comparison: Comparison | None

    @property
    def subject(self) -> str:
        return self.views[-1]


def showings(record: PageRecord, plan: Plan) -> list[Showing]:
    pairs = [(a.label, b.label) for a, b in plan.pairs()]
    found = [Showing(pair, record.comparisons.get(pair)) for pair in pairs]
    return found or [
        Showing((view.label,), record.comparisons.get(("", view.label))) for view in plan.views
    ]


def roles(plan: Plan, showing: Showing) -> tuple[str, ...]:
    subject = "Replay" if plan.is_qa else "Subject"
    if len(showing.views) == 1:
        return (subject if plan.is_qa else "Capture",)
    if Side.REFERENCE not in plan.sides:
        return "Reference", "Subject"
    return (
        "Crawl" if plan.against_crawl else "Earlier run" if plan.earlier_run else "Reference",
        subject,
    )


def sheets(run: Run, record: PageRecord, showing: Showing, addresses: Addresses) -> list[Sheet]:
    made = []
    for role, view in zip(roles(run.plan, showing), showing.views, strict=True):
        capture = record.captures.get(view)
        if not (capture and capture.image and (size := _size(run, capture.image))):
            made.append(_without_picture(role, view, capture, addresses))
            continue
        width, height = size
        tiles = (
            [(addresses.whole(capture.image), height)]
            if height <= _WHOLE
            else [
                (addresses.tile(capture.image, index), min(TILE_ROWS, height - top))
                for index, top in enumerate(range(0, height, TILE_ROWS))
            ]
        )
        marks = _marks(capture, showing.comparison, is_subject=view == showing.subject)
        remark = "The page is larger than its picture." if capture.cut else None
        remark = "It shows the first screen only." if capture.is_screen else remark
        made.append(Sheet(role, view, capture, width, height, tuple(tiles), marks, remark=remark))
    return made


def excerpts(
    run: Run, record: PageRecord, showing: Showing, finding: Finding, addresses: Addresses
) -> list[Sheet]:
    """The finding's surroundings on each side, at one scale."""
    boxes = (finding.reference_box, finding.subject_box)[-len(showing.views) :]
    known = [box for box in boxes if box] or [Box(0, 0, _WIDEST, _WIDEST)]
    needed = max(max(x.width, min(x.height, 400) * _ASPECT) for x in known) + 2 * _MARGIN
    captures = [record.captures.get(view) for view in showing.views]
    sizes = [_size(run, each.image) if each and each.image else None for each in captures]
    width = int(min(max(needed, _NARROWEST), _WIDEST, max(x[0] if x else 1 for x in sizes)))
    made = []
    for role, view, capture, size, box in zip(
        roles(run.plan, showing), showing.views, captures, sizes, boxes, strict=True
    ):
        if not (capture and capture.image and size):
            made.append(_without_picture(role, view, capture, addresses))
            continue
        if capture.is_screen and not box and known[0].y >= size[1]:
            made.append(Sheet(role, view, capture, remark="Its picture ends above this place."))
            continue
        x, y, columns, rows = _window(box or known[0], width, *size)
        tiles = ((addresses.crop(capture.image, Box(x, y, columns, rows)), rows),)
        marks = (Mark(box._replace(x=box.x - x, y=box.y - y), "finding", ""),) if box else ()
        made.append(Sheet(role, view, capture, columns, rows, tiles, marks))
    return made


def _window(box: Box, width: int, page_width: int, page_height: int) -> Box:
    """With the box in its middle or, if that is too large, with its top left corner in view."""

    def span(start: int, length: int, room: int, limit: int) -> tuple[int, int]:
        before = max(_MARGIN // 2, (room - length) // 2)
        return max(0, min(start - before, limit - room)), max(1, min(room, limit))

    x, columns = span(box.x, box.width, width, page_width)
    y, rows = span(box.y, box.height, round(width / _ASPECT), page_height)
    return Box(x, y, columns, rows)


def _marks(
    capture: Capture, comparison: Comparison | None, *, is_subject: bool
) -> tuple[Mark, ...]:
    marks = [Mark(box, f"mask-own-{n}", "--mask") for n, box in enumerate(capture.masks)]
    if comparison:
        for number, mask in enumerate(comparison.masks):
            if box := mask.subject_box if is_subject else mask.reference_box:
                marks.append(Mark(box, f"mask-{number}", "masked"))
        for number, finding in enumerate(comparison.findings):
            if box := finding.subject_box if is_subject else finding.reference_box:
                marks.append(Mark(box, f"finding-{number}", str(number + 1)))
    # The small ones lie on top, or they could not be clicked.
    return tuple(sorted(marks, key=lambda mark: -mark.box.width * mark.box.height))


def _without_picture(role: str, view: str, capture: Capture | None, addresses: Addresses) -> Sheet:
    if capture is None or capture.error:
        return Sheet(
            role, view, capture, remark=capture.error if capture else "It was not rendered."
        )
    if capture.image:
        return Sheet(role, view, capture, remark=f"{capture.image} is missing or damaged.")
    if capture.thumbnail:
        remark = "Only a thumbnail was kept (--keep problems)."
        return Sheet(
            role, view, capture, thumbnail=addresses.whole(capture.thumbnail), remark=remark
        )
    return Sheet(role, view, capture, remark="No picture was stored.")


def _size(run: Run, blob: str) -> tuple[int, int] | None:
    try:
        with run.blobs.existing(blob).open("rb") as file:
            return size_of(file.read(HEADER_BYTES))
    except (OSError, InputError):
        return None
