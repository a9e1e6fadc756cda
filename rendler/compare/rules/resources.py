"""Naming a resource that failed beside the damage that it did."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rendler.common.wording import count, http_status
from rendler.compare.api import Change, Finding, Kind, Rule
from rendler.compare.findings.grouping import taking_in, worst_first
from rendler.compare.findings.naming import file_name
from rendler.compare.suppressions import Suppression
from rendler.model.approvals import digest, group_of
from rendler.model.captures import Capture, Match, Resource
from rendler.model.causes import Cause, CauseKind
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
_LOADED = "loaded"


def failure_phrase(finding: Finding) -> str:
    """With the URL. It is empty if no failed request is among the finding's changes."""
    changes = {each.property: each for each in finding.changes}
    if (request := changes.get("request")) is None:
        return ""
    url = changes["url"].subject
    if request.subject == _LOADED:
        return f"{url} fails in the reference ({request.reference})"
    return f"{url} fails ({request.subject})" if request.subject else f"{url} is no longer loaded"


def _phrase(finding: Finding) -> str:
    if places := next((x.subject for x in finding.changes if x.property == "places"), None):
        return f"{failure_phrase(finding)}, and the page differs in {count(int(places), 'place')}"
    return f"{failure_phrase(finding)} too"


FAILED = Rule(
    "failed-resource",
    Kind.RESOURCE,
    "A file loads on one side only, and the page has damage of a kind that it could do.",
    _phrase,
)
HARMLESS = Suppression("harmless-failure", "A request has failed, and nothing shows of that.")


def with_failures(
    findings: Sequence[Finding], reference: Capture, subject: Capture
) -> list[Finding]:
    # replay.py reports what a replay lacks. What failed in its crawl too is no fault.
    lost = [
        (each, Change("request", _LOADED, failure(each)))
        for each in _failed_only_in(subject, reference)
        if each.match is not Match.MISSING and (reference.resources or not each.failed_in_crawl)
    ]
    mended = _failed_only_in(reference, subject)
    lost += [(each, Change("request", failure(each), _LOADED)) for each in mended]
    has_lost_one = any(each.type == "stylesheet" for each in subject.visible_failures)
    if len(findings) >= _MANY and not has_lost_one and reference.vdom:
        lost += [(x, Change("request", _LOADED)) for x in _dropped_stylesheets(reference, subject)]
    order = list(DAMAGE)
    lost.sort(key=lambda each: order.index(each[0].type) if each[0].type in order else len(order))
    result, unused = list(findings), {*reference.unused, *subject.unused}
    for resource, request in lost:
        name = file_name(resource.url)
        cause = FAILED.finding(
            request,
            Change("url", None, resource.url),
            noun=resource.type,
            group=group_of(Kind.RESOURCE, resource.type, name),
            fingerprints=(digest(FAILED.id, name, resource.status, request.subject == _LOADED),),
        )
        image = group_of(Kind.IMAGE, name)
        may_matter = resource.url not in unused and _may_matter(resource, subject)
        if any(each.group == image for each in result):
            result = [_with_request(x, cause) if x.group == image else x for x in result]
        elif may_matter and (blamed := _blame(result, cause, resource.type)):
            result = blamed
        else:
            HARMLESS.note(resource.url, request)
    return result


def with_failed_files(findings: Sequence[Finding]) -> list[Finding]:
    """A file that failed is the cause of the finding that names it, and of all in its group."""
    causes = {x.group: cause for x in reversed(findings) if (cause := _failed_file(x))}
    return [
        replace(x, cause=_failed_file(x) or causes[x.group]) if x.group in causes else x
        for x in findings
    ]


def _failed_file(finding: Finding) -> Cause | None:
    changes = {each.property: each.subject for each in finding.changes}
    url = finding.missing_url or ("request" in changes and changes.get("url"))
    if not url:
        return None
    name = file_name(url) or urls.host(url)
    where = " in the reference" * (changes.get("request") == _LOADED)
    fate = "is not in the archive" if finding.missing_url else f"is not loaded{where}"
    return Cause(CauseKind.RESOURCE, f"{name} {fate}", url)


def failure(resource: Resource) -> str:
    return resource.error or http_status(resource.status or 0)


def _with_request(finding: Finding, cause: Finding) -> Finding:
    fingerprints = finding.fingerprints + cause.fingerprints
    return replace(finding, changes=finding.changes + cause.changes, fingerprints=fingerprints)


def _blame(findings: list[Finding], cause: Finding, type_: str) -> list[Finding] | None:
    """The findings with the cause among them, if it could have done any."""
    kinds = DAMAGE.get(type_, set()) - {Kind.RESOURCE}
    causes = [each for each in findings if each.kind is Kind.RESOURCE]
    blamed = {each.group for each in causes}
    damage = [each for each in findings if each.kind in kinds and each.group not in blamed]
    if not damage:
        # Which of two stylesheets did what cannot be told.
        if (like := next((each for each in causes if each.noun == cause.noun), None)) is None:
            return None
        also = replace(like, changes=cause.changes, fingerprints=cause.fingerprints)
        at = findings.index(like) + 1
        return [*findings[:at], also, *findings[at:]]
    worst, is_wrecked = damage[0], len(damage) >= _MANY and type_ == "stylesheet"
    cause = replace(
        taking_in(cause, damage[_SHOWN_DAMAGE:]),
        changes=(*cause.changes, Change("places", None, str(len(damage)))),
        reference_box=worst.reference_box,
        subject_box=worst.subject_box,
        selector=worst.selector,
        path=worst.path,
        severity=max(worst.severity, 0.95 if is_wrecked else 0),
    )
    shown = (replace(each, group=cause.group) for each in damage[:_SHOWN_DAMAGE])
    rest = (each for each in findings if each.kind not in kinds or each.group in blamed)
    return worst_first([cause, *shown, *rest])


def _may_matter(resource: Resource, subject: Capture) -> bool:
    """Other hosts' scripts and pixels are mostly trackers, which fail all the time."""
    is_own = urls.host(resource.url) == urls.host(subject.redirect or subject.url)
    is_suspect = is_own or resource.type not in ("script", "image")
    return is_suspect and not is_tracker(resource.url, subject.url)


def _failed_only_in(bad: Capture, good: Capture) -> Iterator[Resource]:
    known = {_key(each) for each in good.visible_failures}
    failed = {_key(each): each for each in bad.visible_failures}
    return (each for key, each in failed.items() if key not in known)


def _dropped_stylesheets(reference: Capture, subject: Capture) -> list[Resource]:
    old, new = (
        {_key(x): x for x in each.resources if x.type == "stylesheet"}
        for each in (reference, subject)
    )
    if not new.keys() < old.keys():
        return []  # A bundle's name changes with its content.
    return [each for key, each in old.items() if key not in new and not each.failed]


def _key(resource: Resource) -> tuple[str, str]:
    return resource.type, file_name(resource.url)
