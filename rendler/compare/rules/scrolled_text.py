"""Words that must be scrolled to, where no picture of panes has them, as in a foreign frame."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rendler.compare.api import Box, Change, Finding, Item, Kind, Outline, Rule
from rendler.compare.findings import naming, selectors
from rendler.compare.findings.grouping import one_for_each_group
from rendler.compare.findings.messages import fill
from rendler.compare.rules.page_text import SEVERITY, WORDS_BEFORE
from rendler.model.approvals import group_of
from rendler.model.captures import Capture

_FRAMES = ("IFRAME", "FRAME")
Side = tuple[Sequence[Capture], Callable[[], Outline | None]]


def _phrase(finding: Finding) -> str:
    change = finding.changes[0]
    words = "reads “{new}”, which is new," if change.subject else "no longer reads “{old}”"
    return f"{fill(words, change)} where it must be scrolled"


SCROLLED_TEXT = Rule(
    "scrolled-text", Kind.TEXT, "Words differ that must be scrolled to in a box.", _phrase
)


def scrolled_text_findings(
    reference: Side, subject: Side, read: Callable[[str], bytes]
) -> list[Finding]:
    """A word counts if one side has it more often in every take than the other has in any."""
    if reference[0][0].text == subject[0][0].text:
        return []
    found: list[Finding] = []
    old, new = (
        [Counter(read(x.text).decode().lower().split()) for x in takes if x.text]
        for takes, _ in (reference, subject)
    )
    for ours, theirs, (_, outline_of) in ((new, old, subject), (old, new, reference)):
        surplus = {
            word
            for word in (ours[0] if ours and theirs else ())
            if min(each[word] for each in ours) > max(each[word] for each in theirs)
        }
        if surplus and (outline := outline_of()):
            found += (_finding(*each, surplus, ours is new) for each in _texts(outline, surplus))
    return one_for_each_group(found)


def _texts(outline: Outline, words: set[str]) -> Iterator[tuple[Item, Item]]:
    """Those that have one of the words and are not all in the screenshot, and what scrolls them."""
    for item in outline.items:
        is_cut = item.text and item.shown != item.box and not item.is_hidden
        if is_cut and not item.style.get("masked") and words & set(item.text.lower().split()):
            clipping = next((x for x in item.ancestors() if x.clips or x.tag in _FRAMES), None)
            if (
                clipping
                and clipping.shown.area > 1
                and (clipping.scrolls or clipping.tag in _FRAMES)
            ):
                yield item, clipping


def _finding(text: Item, scroller: Item, surplus: set[str], is_subject: bool) -> Finding:
    words = text.text.split()
    first = next(at for at, word in enumerate(words) if word.lower() in surplus)
    quoted = " ".join(words[max(0, first - WORDS_BEFORE) :])
    values = (None, quoted) if is_subject else (quoted, None)
    return SCROLLED_TEXT.finding(
        Change("scrolled text", *values),
        **{"subject_box" if is_subject else "reference_box": Box(*scroller.shown)},
        **selectors.selectors(text),
        severity=SEVERITY,
        group=group_of(SCROLLED_TEXT.id, naming.signature(scroller)),
    )
