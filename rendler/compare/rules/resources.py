"""Naming a resource that failed beside the damage that it did. One that did none is no fault."""

from collections.abc import Sequence

from msgspec.structs import replace

from rendler.common.wording import count, http_status
from rendler.compare.findings.grouping import group_of
from rendler.compare.rules.content import file_name
from rendler.model.captures import Capture, Match, Resource
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.web import urls
from rendler.web.trackers import is_tracker

_CONTENT = {Kind.BLANK, Kind.MISSING, Kind.ADDED, Kind.INVISIBLE, Kind.TEXT, Kind.LAYOUT}
_TYPE = {Kind.FONT, Kind.APPEARANCE, Kind.RESIZED, Kind.MOVED, Kind.CLIPPED, Kind.OVERLAP}
# What the loss of each type can do to a page.
DAMAGE = {
    "stylesheet": set(Kind) - {Kind.TEXT, Kind.IMAGE},
    "font": _TYPE,
    "script": _CONTENT | {Kind.APPEARANCE, Kind.RESIZED},
    "frame": {Kind.INVISIBLE, Kind.MISSING, Kind.APPEARANCE, Kind.TEXT, Kind.COLOR},
    "image": {Kind.APPEARANCE},
}
_SHOWN_DAMAGE = 5
_MANY = 3  # findings, from which a stylesheet that is merely no longer asked for is suspected


def with_causes(findings: Sequence[Finding], reference: Capture, subject: Capture) -> list[Finding]:
    # What a replay lacks is for the audit to say, and what its crawl lacked too is no fault.
    lost = [x for x in _lost(reference, subject, "") if x[0].match is not Match.MISSING]
    lost = [each for each in lost if not each[0].failed_in_crawl or reference.resources]
    lost += _lost(subject, reference, " in the reference")
    has_lost_one = any(each.type == "stylesheet" for each in subject.visible_failures)
    if len(findings) >= _MANY and not has_lost_one and reference.vdom:
        lost += _dropped_stylesheets(reference, subject)
    order = list(DAMAGE)
    lost.sort(key=lambda each: order.index(each[0].type) if each[0].type in order else len(order))
    result = list(findings)
    for resource, fate in lost:
        name = file_name(resource.url)
        group = group_of(Kind.RESOURCE, resource.type, name)
        shown = [
            each
            for each in result
            if each.kind is Kind.IMAGE and each.group == group_of(Kind.IMAGE, name)
        ]
        if shown:
            for each in shown:
                message = f"{each.message.removesuffix('.')}: {resource.url} {fate}."
                result[result.index(each)] = replace(each, message=message)
        elif _may_matter(resource, subject):
            result = _blame(result, resource, fate, group)
    return result


def failure(resource: Resource) -> str:
    return resource.error or http_status(resource.status or 0)


def _blame(findings: list[Finding], resource: Resource, fate: str, group: str) -> list[Finding]:
    kinds = DAMAGE.get(resource.type, set()) - {Kind.RESOURCE}
    causes = [each for each in findings if each.kind is Kind.RESOURCE]
    blamed = {each.group for each in causes}
    damage = [each for each in findings if each.kind in kinds and each.group not in blamed]
    if not damage:
        # Which of two stylesheets did what cannot be told.
        like = next((x for x in causes if x.message.startswith(f"The {resource.type} ")), None)
        also = f"The {resource.type} {resource.url} {fate} too."
        at = findings.index(like) + 1 if like else 0
        return [*findings[:at], *([replace(like, message=also)] if like else []), *findings[at:]]
    worst, places = damage[0], count(len(damage), "place")
    message = f"The {resource.type} {resource.url} {fate}, and the page differs in {places}."
    severity = max(
        worst.severity, 0.95 if len(damage) >= _MANY and resource.type == "stylesheet" else 0
    )
    cause = replace(worst, kind=Kind.RESOURCE, message=message, severity=severity, group=group)
    rest = [each for each in findings if each not in damage]
    together = [cause, *(replace(each, group=group) for each in damage[:_SHOWN_DAMAGE]), *rest]
    return sorted(together, key=lambda each: -each.severity)


def _may_matter(resource: Resource, subject: Capture) -> bool:
    """Other hosts' scripts and pixels are mostly trackers, which fail all the time."""
    is_own = urls.host(resource.url) == urls.host(subject.redirect or subject.url)
    return (resource.type not in ("script", "image") or is_own) and not is_tracker(
        resource.url, subject.url
    )


def _lost(good: Capture, bad: Capture, where: str) -> list[tuple[Resource, str]]:
    known = {_key(each) for each in good.visible_failures}
    failed = {_key(each): each for each in bad.visible_failures}
    return [
        (each, f"fails{where} ({failure(each)})")
        for key, each in failed.items()
        if key not in known
    ]


def _dropped_stylesheets(reference: Capture, subject: Capture) -> list[tuple[Resource, str]]:
    old, new = (
        {_key(x): x for x in each.resources if x.type == "stylesheet"}
        for each in (reference, subject)
    )
    if not new.keys() < old.keys():
        return []  # A bundle's name changes with its content.
    return [
        (each, "is no longer loaded")
        for key, each in old.items()
        if key not in new and not each.failed
    ]


def _key(resource: Resource) -> tuple[str, str]:
    return resource.type, file_name(resource.url)
