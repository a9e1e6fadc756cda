"""What is wrong with a replay by itself: it lacks something that shows, or it is no real page.

This looks at the whole page, and needs no reference.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from rendler import urls
from rendler.compare import naming
from rendler.compare.content import file_name
from rendler.compare.findings import group_of
from rendler.compare.outline import CONTROLS, PICTURES, Item, Outline
from rendler.compare.resources import DAMAGE
from rendler.model import Box, Capture, Finding, Resource
from rendler.model import FindingKind as Kind
from rendler.trackers import is_tracker
from rendler.vdom import Rect

_SEVERITY = {
    "stylesheet": 0.9,
    "script": 0.6,
    "frame": 0.6,
    "fetch": 0.6,
    "font": 0.4,
    "image": 0.4,
}
_PUSHED = (Kind.MOVED, Kind.RESIZED, Kind.OVERLAP)
_OF_THE_WHOLE = (Kind.BLANK, Kind.CHALLENGE)
_MOST_CAUSES = 200
_BEACON = 2  # px
_PICTURE_FILE = re.compile(r"\.(avif|gif|jpe?g|png|svg|webp)$", re.IGNORECASE)
_LONGEST_CHALLENGE = 1000  # characters; a longer page only speaks of them
_CHALLENGE = re.compile(
    r"^just a moment\W*$|checking (if the site connection is secure|your browser)"
    r"|(verif|confirm|prov|mak)\w+ (sure )?(that )?you(\W?re| are) (a human|human|not a (ro)?bot)"
    r"|are you (a human|human|a robot)|unusual traffic from your|pardon our interruption"
    r"|attention required! \| cloudflare|enable javascript and cookies to continue"
    r"|incapsula incident id|ddos protection by|complete the (security check|captcha)"
    r"|please enable js and disable any ad blocker|^access denied$.*reference #",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)


def is_challenge(title: str, text: str) -> bool:
    return len(text) <= _LONGEST_CHALLENGE and bool(_CHALLENGE.search(f"{title}\n{text}"))


def audited(
    findings: Sequence[Finding], capture: Capture, text: str, outline: Outline | None
) -> list[Finding]:
    """With the replay's own faults. Differences from the reference join the cause that they fit."""
    named = {each.missing_url for each in findings}
    lacking = [x for x in capture.resources if x.is_lacking and x.url not in named]
    lacking = [each for each in lacking if not is_tracker(each.url)]
    lacking.sort(key=lambda each: -_SEVERITY.get(each.type, 0))
    page = _Page(capture, outline)
    rest, result = [*findings, *_of_the_whole(capture, text, outline, findings)], []
    # What has a place claims the differences there first.
    causes = [(each, page.finding_for(each)) for each in lacking[:_MOST_CAUSES]]
    for resource, cause in sorted(causes, key=lambda each: not (each[1] and each[1].selector)):
        damage = [each for each in rest if _could_do(resource, cause, each)]
        if cause is None and damage:
            cause = replace(_cause(resource), subject_box=damage[0].subject_box)
        if cause:
            rest = [each for each in rest if each not in damage]
            severity = max(each.severity for each in [cause, *damage])
            result.append(replace(cause, severity=severity))
            others = [
                each for each in damage if not (cause.selector and each.selector == cause.selector)
            ]
            result += [replace(each, group=cause.group) for each in others]
    # All below a picture that has lost its size has moved, which pixels alone cannot tell.
    placed = [each for each in result if each.missing_url and each.selector and each.subject_box]
    for each in rest:
        above = (x for x in placed if each.kind in _PUSHED and _is_below(each, x))
        result.append(replace(each, group=next(above, each).group))
    return sorted(result, key=lambda each: -each.severity)


def _of_the_whole(
    capture: Capture, text: str, outline: Outline | None, known: Sequence[Finding]
) -> Iterator[Finding]:
    box = Box(*outline.page) if outline else None
    if any(each.kind in _OF_THE_WHOLE for each in known):
        return
    if is_challenge(capture.title, text):
        message = "The crawler was shown a check for bots, and not the page."
        yield Finding(Kind.CHALLENGE, message, None, box, "body", 1, group_of(Kind.CHALLENGE))
    elif outline and _is_blank(outline):
        yield Finding(Kind.BLANK, "The page is blank.", None, box, "body", 1, group_of(Kind.BLANK))


def _is_blank(outline: Outline) -> bool:
    """An application's empty frame may have a coloured box or two."""
    seen = [each for each in outline.items if each.has_ink and each.shown.area > _BEACON**2]
    return len(seen) <= 2 and not any(
        each.text
        or each.tag in PICTURES | CONTROLS
        or re.search(r"url\(|::", str(each.style.get("paint")))
        for each in seen
    )


def _cause(resource: Resource) -> Finding:
    why = (resource.error or "").removeprefix("it ")
    why = why if why.startswith("is ") else f"cannot be replayed: {why}"
    name = "data" if resource.type in ("fetch", "other") else resource.type
    return Finding(
        Kind.RESOURCE,
        f"The {name} {resource.url} {why}.",
        severity=_SEVERITY.get(resource.type, 0.4),
        group=group_of(Kind.RESOURCE, resource.url),
        missing_url=resource.url,
    )


def _could_do(resource: Resource, cause: Finding | None, damage: Finding) -> bool:
    if damage.missing_url:
        return False
    if cause and cause.selector and cause.subject_box:
        here, there = Rect(*cause.subject_box), Rect(*damage.subject_box or (0, 0, 0, 0))
        is_there = 4 * (here & there).area > min(here.area, there.area)
        return damage.selector == cause.selector or (is_there and damage.kind not in _OF_THE_WHOLE)
    kinds = DAMAGE.get("script" if resource.type in ("fetch", "other") else resource.type, set())
    return damage.kind in kinds and damage.kind is not Kind.CHALLENGE


def _is_below(finding: Finding, cause: Finding) -> bool:
    box, top = finding.subject_box, cause.subject_box
    return bool(box and top and box.y + box.height >= top.y)


class _Page:
    def __init__(self, capture: Capture, outline: Outline | None) -> None:
        self._capture, self._outline = capture, outline
        self._sources = {x.redirect: x.url for x in capture.resources if x.redirect}
        self._showing: dict[str | None, list[Item]] = {}
        for item in outline.items if outline else ():
            if item.tag in ("IMG", "IFRAME", "FRAME"):
                self._showing.setdefault(urls.canonical(item.own("src")), []).append(item)
            if item.tag and "url(" in (paint := str(item.style.get("paint"))):
                for url in re.findall(r'url\("([^"]*)', paint):
                    self._showing.setdefault(urls.canonical(url), []).append(item)

    def finding_for(self, resource: Resource) -> Finding | None:
        """None where it is not known to matter."""
        if resource.type in ("stylesheet", "script"):
            return _cause(resource)
        if resource.type == "font":
            return None if self._has_another_format(resource) else _cause(resource)
        if resource.type not in ("image", "frame"):
            return None
        asked = [resource.url]
        while (source := self._sources.get(asked[-1])) and source not in asked:
            asked.append(source)
        items = [item for url in asked for item in self._showing.get(url, ())]
        if not (items and self._outline):
            is_styled = not set(asked).isdisjoint(self._capture.styled)
            return _cause(resource) if is_styled else None
        shown = [each for each in items if _would_show(each, resource)]
        if not (item := max(shown, key=lambda each: each.shown.area, default=None)):
            return None
        size = min(1, item.shown.area / (1280 * 800)) ** 0.25
        return replace(
            _cause(resource),
            kind=Kind.IMAGE if item.tag == "IMG" else Kind.RESOURCE,
            subject_box=Box(*item.box),
            selector=naming.selector(item, self._outline),
            severity=round(0.4 + 0.4 * size, 2),
        )

    def _has_another_format(self, font: Resource) -> bool:
        def stem(each: Resource) -> str:
            return PurePosixPath(file_name(each.url)).stem

        others = (x for x in self._capture.resources if x.type == "font" and not x.failed)
        return any(stem(each) == stem(font) and not each.redirect for each in others)


def _would_show(item: Item, resource: Resource) -> bool:
    if item.tag == "IMG" and not item.box.area:  # Only the file would have told its size.
        is_named_as_one = bool(_PICTURE_FILE.search(resource.url))
        return is_named_as_one and not item.is_hidden and bool(item.parent and item.parent.box.w)
    return max(item.shown.w, item.shown.h) > _BEACON and item.shown.area > 0
