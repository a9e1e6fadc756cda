"""What is wrong with a replay by itself: it lacks something that shows, or it is no real page.

This looks at the whole page, and needs no reference.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from rendler.compare.api import Box, Change, Finding, Item, Kind, Outline, Rect, Rule
from rendler.compare.boxes import grown
from rendler.compare.findings import selectors
from rendler.compare.findings.grouping import prominence, taking_in
from rendler.compare.findings.naming import file_name
from rendler.compare.rules.blank import BLANK, is_blank
from rendler.compare.rules.pixels import PIXELS
from rendler.compare.rules.resources import DAMAGE, HARMLESS
from rendler.compare.rules.screenshots import AREA, is_gap
from rendler.compare.rules.under_masks import EMPTY, RECOLOURED, STEADY_PART
from rendler.compare.suppressions import Suppression
from rendler.model.approvals import digest, group_of
from rendler.model.captures import Capture, Resource
from rendler.model.reasons import Why
from rendler.web import urls
from rendler.web.challenges import is_challenge
from rendler.web.trackers import is_report, is_tracker


def _lack_phrase(finding: Finding) -> str:
    why = finding.changes[1].subject
    lack = "is not in the archive" if why == Why.NOT_ARCHIVED else f"cannot be replayed: {why}"
    return f"{finding.missing_url} {lack}"


NOT_ARCHIVED = Rule(
    "not-archived", Kind.RESOURCE, "The archive lacks a file that would show.", _lack_phrase
)
CHALLENGE = Rule(
    "archived-challenge",
    Kind.CHALLENGE,
    "The archive holds a check for bots in the page's place.",
    "The crawler was shown a check for bots, and not the page",
)
TRACKER = Suppression("tracker", "The archive lacks a file of a known tracker.")
UNUSED = Suppression("unused-file", "The archive lacks a file that the page makes no use of here.")
_LOW, _MEDIUM, _HIGH = 0.4, 0.6, 0.9  # severities
_SEVERITY = {"stylesheet": _HIGH, "script": _MEDIUM, "frame": _MEDIUM, "font": _LOW, "image": _LOW}
# Data fills a page, or its loss is told there. It gives no page its styles.
_CONTENT = (Kind.BLANK, Kind.MISSING, Kind.ADDED, Kind.INVISIBLE, Kind.TEXT)
_OF_DRAWINGS = {each.id for each in (AREA, PIXELS, EMPTY, RECOLOURED, STEADY_PART)}
_PUSHED = (Kind.MOVED, Kind.RESIZED, Kind.OVERLAP)
_OF_THE_WHOLE = (Kind.BLANK, Kind.CHALLENGE)
_BEACON = 2  # px
_NEAR = 24  # px; pixels alone place a difference no better
_IMAGE = re.compile(r"\.(avif|gif|jpe?g|png|svg|webp)$|image|photo|picture|thumb", re.IGNORECASE)
_SPACER = re.compile(r"\b(1x1|blank|clear|pixel|spacer|transparent)\.(gif|png)", re.IGNORECASE)


def with_replay_faults(
    findings: Sequence[Finding], capture: Capture, text: str, outline: Outline | None
) -> list[Finding]:
    """With the replay's own faults. Differences from the reference join the cause that they fit."""
    named = {each.missing_url for each in findings}
    lacking = [x for x in capture.resources if x.is_lacking and x.url not in named]
    site = capture.redirect or capture.url
    lacking = [x for x in lacking if not TRACKER.applies(is_tracker(x.url, site), x.url)]
    page = _Page(capture, outline)
    lacking = [x for x in lacking if not UNUSED.applies(page.has_no_use_for(x), x.url)]
    lacking.sort(key=lambda each: -_SEVERITY.get(each.type, 0))
    data = [x for x in lacking if x.type == "fetch" and not is_report(x.url, site)]
    has_failed = bool(data or capture.script_errors) or any(x.type == "script" for x in lacking)
    whole = _of_the_whole(capture, text, outline, findings, has_failed=has_failed)
    rest, result = [*findings, *whole], []
    # A file with a known place on the page gets the differences in that place first.
    causes = [(each, page.finding_for(each)) for each in lacking]
    for resource, cause in sorted(causes, key=lambda each: not (each[1] and each[1].selector)):
        damage = [each for each in rest if _could_do(resource, cause, each)]
        rest = [each for each in rest if not _could_do(resource, cause, each)]
        if cause is None and damage:
            cause = replace(_cause(resource), subject_box=damage[0].subject_box)
        if cause:
            severity = max(each.severity for each in [cause, *damage])
            own = [each for each in damage if cause.selector and each.selector == cause.selector]
            result.append(replace(taking_in(cause, own), severity=severity))
            others = [x for x in damage if not cause.selector or x.selector != cause.selector]
            result += [replace(each, group=cause.group) for each in others]
        elif resource not in data:
            HARMLESS.note(resource.url, Change("request", None, resource.error))
    # All below an image that has lost its size has moved, which pixels alone cannot tell.
    placed = [each for each in result if each.missing_url and each.selector and each.subject_box]
    unexplained = []
    for each in rest:
        above = next((x for x in placed if _is_pushed(each) and _is_below(each, x)), None)
        result.append(replace(each, group=(above or each).group))
        unexplained += [] if above else [each]
    named |= {each.missing_url for each in result}
    suspects = _suspected([each for each in data if each.url not in named], unexplained)
    return _causes_first([*result, *suspects])


def _suspected(data: Sequence[Resource], unexplained: Sequence[Finding]) -> Iterator[Finding]:
    """What data would have shown is unknown. So it stands after the damage, and takes in none."""
    damage = [x for x in unexplained if x.kind in _CONTENT or x.rule in _OF_DRAWINGS]
    for each in data:
        if not HARMLESS.applies(not damage, each.url, Change("request", None, each.error)):
            severity = round(min(x.severity for x in unexplained) / 2, 3)
            yield replace(_cause(each), subject_box=damage[0].subject_box, severity=severity)


def _causes_first(findings: Sequence[Finding]) -> list[Finding]:
    """A group goes by its worst finding, so a cause is as bad as the worst that it did."""
    worst = {x.group: x.severity for x in sorted(findings, key=lambda each: each.severity)}
    raised = (replace(x, severity=worst[x.group]) if x.missing_url else x for x in findings)
    return sorted(raised, key=lambda each: (-each.severity, not each.missing_url))


def _of_the_whole(
    capture: Capture,
    text: str,
    outline: Outline | None,
    known: Sequence[Finding],
    *,
    has_failed: bool,
) -> Iterator[Finding]:
    box = Box(*outline.page) if outline else None
    if any(each.kind in _OF_THE_WHOLE for each in known):
        return
    if is_challenge(capture.title, text) and not (outline and _is_form(outline)):
        yield CHALLENGE.finding(subject_box=box, selector="body")
    elif outline and is_blank(outline, has_failed=has_failed):
        yield BLANK.finding(subject_box=box, selector="body")


def _is_form(outline: Outline) -> bool:
    """A site's own form may have a captcha too, below its other fields."""
    return sum(each.tag in ("INPUT", "TEXTAREA") and each.is_seen for each in outline.items) > 1


def _cause(resource: Resource) -> Finding:
    return NOT_ARCHIVED.finding(
        Change("url", None, resource.url),
        Change("archive", None, resource.error),
        noun={"fetch": "data", "other": "file"}.get(resource.type, resource.type),
        fingerprints=(digest(NOT_ARCHIVED.id, resource.url),),
        severity=_SEVERITY.get(resource.type, _LOW),
        group=group_of(Kind.RESOURCE, resource.url),
        missing_url=resource.url,
    )


def _could_do(resource: Resource, cause: Finding | None, damage: Finding) -> bool:
    if damage.missing_url:
        return False
    if cause and cause.selector and cause.subject_box:
        here, there = Rect(*cause.subject_box), Rect(*damage.subject_box or (0, 0, 0, 0))
        here = here if here.area else grown(here, _NEAR)
        is_there = 4 * (here & there).area > min(here.area, there.area)
        return damage.selector == cause.selector or (is_there and damage.kind not in _OF_THE_WHOLE)
    return damage.kind in DAMAGE.get(resource.type, ()) and damage.kind is not Kind.CHALLENGE


def _is_pushed(finding: Finding) -> bool:
    old, new = finding.reference_box, finding.subject_box
    is_a_gap = finding.kind is Kind.APPEARANCE and old and new and is_gap(old, new)
    return finding.kind in _PUSHED or bool(is_a_gap)


def _is_below(finding: Finding, cause: Finding) -> bool:
    box, top = finding.subject_box, cause.subject_box
    return bool(box and top and box.y + box.height + _NEAR >= top.y)


class _Page:
    def __init__(self, capture: Capture, outline: Outline | None) -> None:
        self._capture, self._outline = capture, outline
        self._sources = {x.redirect: x.url for x in capture.resources if x.redirect}
        self._showing: dict[str | None, list[Item]] = {}
        for item in outline.items if outline else ():
            if item.tag in ("IMG", "IFRAME", "FRAME"):
                self._showing.setdefault(urls.canonical(item.own("src")), []).append(item)
            if item.tag and "url(" in (paint := item.paint):
                for url in re.findall(r'url\("([^"]*)', paint):
                    self._showing.setdefault(urls.canonical(url), []).append(item)

    def has_no_use_for(self, resource: Resource) -> bool:
        """A script may fetch an image too, and not look at it."""
        is_shown = resource.type == "fetch" and self.finding_for(resource)
        return not (is_shown or set(self._asked_as(resource)).isdisjoint(self._capture.unused))

    def finding_for(self, resource: Resource) -> Finding | None:
        """None where it is not known to matter."""
        if resource.type in ("stylesheet", "script"):
            return _cause(resource)
        if resource.type == "font":
            return None if self._has_another_format(resource) else _cause(resource)
        asked = self._asked_as(resource)
        items = [item for url in asked for item in self._showing.get(url, ())]
        if not (items and self._outline):
            return None if set(asked).isdisjoint(self._capture.unplaced) else _cause(resource)
        shown = [each for each in items if _would_show(each, resource)]
        if not (item := max(shown, key=lambda each: each.shown.area, default=None)):
            return None
        return replace(
            _cause(resource),
            kind=Kind.IMAGE if item.tag == "IMG" else Kind.RESOURCE,
            subject_box=Box(*item.box),
            **selectors.selectors(item),
            severity=round(_LOW + _LOW * prominence(item.shown.area), 2),
        )

    def _asked_as(self, resource: Resource) -> list[str]:
        """Its URL, and those that led to it."""
        asked = [resource.url]
        while (source := self._sources.get(asked[-1])) and source not in asked:
            asked.append(source)
        return asked

    def _has_another_format(self, font: Resource) -> bool:
        """Font services give all their files one name, so the suffix must be another."""
        loaded = (x for x in self._capture.resources if x.type == "font" and not x.failed)
        others = (PurePosixPath(file_name(each.url)) for each in loaded if not each.redirect)
        name = PurePosixPath(file_name(font.url))
        return any(each.stem == name.stem and each.suffix != name.suffix for each in others)


def _is_named_as_an_image(url: str) -> bool:
    """A tracking pixel may be named like an image too, but it is a GIF with a query."""
    path, _, query = urls.path(url).partition("?")
    is_counter = path.endswith(".gif") and bool(query)
    return bool(_IMAGE.search(path)) and not (is_counter or _SPACER.search(path))


def _would_show(item: Item, resource: Resource) -> bool:
    if item.tag == "IMG" and not item.box.area:  # Only the file would have told its size.
        is_named_as_one = _is_named_as_an_image(resource.url)
        return is_named_as_one and not item.is_hidden and bool(item.parent and item.parent.box.w)
    return max(item.shown.w, item.shown.h) > _BEACON and item.shown.area > 0
