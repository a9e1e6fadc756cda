"""The texts of a page's two sides, and their word diff."""

from rendler.common.errors import InputError
from rendler.common.images import Picture
from rendler.compare.matching.outline import Outline, read_outline
from rendler.compare.rules.stored_text import as_replayed
from rendler.model.captures import Capture
from rendler.model.findings import FindingKind
from rendler.model.pages import PageRecord
from rendler.report.html.masked_text import under_masks
from rendler.report.html.showings import Showing
from rendler.report.html.worddiff import Row, changed_places, word_diff
from rendler.store.run import Run


def texts_of(run: Run, record: PageRecord, showing: Showing) -> list[str | None]:
    """Those from which the text score was made."""
    captures = [record.captures.get(view) for view in showing.views]
    crawlers = [each.crawler_text if each else None for each in captures]
    blobs = crawlers if all(crawlers) else [each.text if each else None for each in captures]
    texts = [_read(run, blob) for blob in blobs]
    match texts, captures:
        case [str(stored), str(replayed)], [_, Capture(title=title)] if all(crawlers):
            return [as_replayed(stored, replayed, title=title), replayed]
    return texts


def rows_of(run: Run, record: PageRecord, showing: Showing, texts: list[str | None]) -> list[Row]:
    """There are none unless both sides have a text."""
    match texts:
        case [str(old), str(new)]:
            sides = enumerate((old, new) if old != new else ())
            return word_diff(old, new, *(_masked(run, record, showing, *each) for each in sides))
    return []


def _masked(run: Run, record: PageRecord, showing: Showing, side: int, text: str) -> set[int]:
    """By the masks. Where a side has no VDOM, the verdict went by the takes, and so does this."""
    captures, comparison = [record.captures[view] for view in showing.views], showing.comparison
    if not all(each.vdom for each in captures):
        is_crawlers = all(each.crawler_text for each in captures)
        takes = record.retakes.get(showing.views[side], ())
        others = (_read(run, each.crawler_text if is_crawlers else each.text) for each in takes)
        return {at for other in others if other for at in changed_places(text, other)}
    if comparison is None:
        return set()
    worded = (x for x in comparison.findings if x.kind is FindingKind.TEXT)
    masks, findings = (
        {box for each in some if (box := (each.reference_box, each.subject_box)[side])}
        for some in (comparison.masks, worded)
    )
    masks.update(box for each in captures for box in each.masks)
    outline = _outline(run, captures[side]) if masks else None
    return set(under_masks(text, outline, masks, findings) if outline else ())


def _outline(run: Run, capture: Capture) -> Outline | None:
    if not (capture.vdom and capture.image):
        return None
    try:
        return read_outline(run.blobs.get(capture.vdom), Picture(run.blobs.get(capture.image)))
    except (OSError, InputError):
        return None


def _read(run: Run, blob: str | None) -> str | None:
    try:
        return run.blobs.get(blob).decode(errors="replace") if blob else None
    except (OSError, InputError):
        return None
