"""Which takes of one view show the whole page. An incomplete take is not evidence of noise."""

from collections.abc import Iterator, Sequence

from rendler.model.captures import STILL_OPEN, VISIBLE_TYPES, Capture, Resource
from rendler.model.states import Acted
from rendler.web import urls
from rendler.web.trackers import is_tracker

_NEARLY_EMPTY = 0.2  # of another take's text


def is_less_complete(take: Capture, other: Capture) -> bool:
    """Whether it lacks what the other has, and not the other way round."""
    return not other.error and _lacks(take, other) and not _lacks(other, take)


def equally_complete(takes: Sequence[Capture]) -> tuple[Capture, ...]:
    """The first, which is judged, and the later ones that may show its noise."""
    first, *later = takes
    return first, *(
        x
        for x in later
        if not (x.error or is_less_complete(x, first) or is_less_complete(first, x))
    )


def are_alike(takes: Sequence[Capture]) -> bool:
    """Whether the later ones have nothing that a comparison could learn from."""
    shown = [
        (x.image, x.panes_image, x.text, x.crawler_text, x.brief_text, x.unfinished, x.error)
        for x in takes
    ]
    return bool(takes[0].image) and all(each == shown[0] for each in shown)


def is_worth_retaking(take: Capture) -> bool:
    """Whether a request to its own site failed in a way that is often temporary."""
    host = urls.host(take.redirect or take.url)
    return bool(take.unfinished) or any(
        urls.host(each.url) == host and not each.match and (each.status or 500) >= 500
        for each in _failures(take)
    )


def _lacks(take: Capture, other: Capture) -> bool:
    if take.unfinished and not other.unfinished:
        return True
    if take.acted and other.acted and _progress(take.acted) < _progress(other.acted):
        return True
    loaded = {each.url for each in other.resources if not each.failed}
    is_nearly_empty = take.text_length < _NEARLY_EMPTY * other.text_length
    return is_nearly_empty or any(each.url in loaded for each in _failures(take))


def _progress(acted: Acted) -> tuple[int, bool]:
    return len(acted.targets), acted.has_opened


def _failures(take: Capture) -> Iterator[Resource]:
    for each in take.resources:
        may_show = each.type in VISIBLE_TYPES or (each.type == "fetch" and each.error != STILL_OPEN)
        if each.failed and may_show and not is_tracker(each.url, take.url):
            yield each
