"""Words that are not in the picture and must be scrolled to: in a sidebar, a frame or code."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rendler.common.wording import shorten
from rendler.compare.findings import naming
from rendler.compare.findings.grouping import group_of
from rendler.compare.matching.outline import Item, Outline
from rendler.model.captures import Capture
from rendler.model.findings import Finding, FindingKind
from rendler.model.views import Box

_SCROLLS = re.compile("auto|scroll")
_QUOTED = 80
_SEVERITY = 0.3
Side = tuple[Sequence[Capture], Callable[[], Outline | None]]


def scrolled_text_findings(
    reference: Side, subject: Side, read: Callable[[str], bytes]
) -> Iterator[Finding]:
    """A word counts if one side has it more often in every take than the other has in any."""
    if reference[0][0].text == subject[0][0].text:
        return
    old, new = (
        [Counter(read(x.text).decode().lower().split()) for x in takes if x.text]
        for takes, _ in (reference, subject)
    )
    for ours, theirs, (_, outline_of), is_subject in (
        (new, old, subject, True),
        (old, new, reference, False),
    ):
        surplus = {
            word
            for word in (ours[0] if ours and theirs else ())
            if min(each[word] for each in ours) > max(each[word] for each in theirs)
        }
        if surplus and (outline := outline_of()) and (found := _first(outline, surplus)):
            yield _finding(*found, outline, is_subject=is_subject)
            return


def _first(outline: Outline, words: set[str]) -> tuple[Item, Item] | None:
    """A text that has one of them and is not all in the picture, and what scrolls it."""
    for item in outline.items:
        is_cut = item.text and item.shown != item.box and not item.is_hidden
        if is_cut and not item.style.get("masked") and words & set(item.text.lower().split()):
            clipping = next(filter(_clips, item.ancestors()), None)
            if clipping and clipping.shown.area > 1 and _scrolls(clipping):
                return item, clipping
    return None


def _clips(item: Item) -> bool:
    return item.tag in ("IFRAME", "FRAME") or item.style.get("overflow", "visible") != "visible"


def _scrolls(item: Item) -> bool:
    return item.tag in ("IFRAME", "FRAME") or bool(_SCROLLS.search(str(item.style["overflow"])))


def _finding(text: Item, scroller: Item, outline: Outline, *, is_subject: bool) -> Finding:
    words = shorten(text.text, _QUOTED)
    has = f"reads “{words}”, which is new" if is_subject else f"no longer reads “{words}”"
    message, box = f"Where it must be scrolled, the page {has}.", Box(*scroller.shown)
    before, after = (None, box) if is_subject else (box, None)
    selector = naming.selector(text.element, outline)
    return Finding(FindingKind.TEXT, message, before, after, selector, _SEVERITY, group_of(message))
