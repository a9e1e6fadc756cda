"""Faults that no box shows: stylesheets and scripts that failed, and errors that scripts threw."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rendler.browser.faults.evidence import Evidence
from rendler.compare.api import Change, Finding
from rendler.compare.findings.naming import file_name
from rendler.compare.rules import faults as rules
from rendler.compare.rules.resources import failure
from rendler.model.approvals import digest, group_of
from rendler.model.captures import Capture, Resource
from rendler.web import urls
from rendler.web.trackers import is_tracker

_FONT_SERVICE = re.compile(r"https?://(fonts|use\.typekit|fast\.fonts)\.")
_SEVERITY = {"stylesheet": 0.85, "script": 0.6}
_UNSEEN = 0.2


def file_faults(evidence: Evidence, capture: Capture) -> Iterator[tuple[Finding, bool]]:
    """Each with whether it is minor."""
    page, sign = capture.redirect or capture.url, evidence.unfinished_sign
    answered = _answered_with_a_page(evidence, capture)
    mistyped = {each.url for each in answered}
    for each in (*capture.visible_failures, *answered):
        # What a replay lacks is a finding of its comparison, and what its crawl lacked no fault.
        if each.type in _SEVERITY and not (each.match or is_tracker(each.url, page)):
            is_minor = not _is_needed(each, page, evidence)
            yield _failed(each, sign if each.type == "script" else "", is_minor=is_minor), is_minor
    for error in evidence.script_errors:
        if not (error.url and (error.url in mistyped or is_tracker(error.url, page))):
            message = error.message.removeprefix("Uncaught ")
            name, anywhere = file_name(error.url or ""), re.sub(r"\d+", "0", message)
            finding = rules.SCRIPT_ERROR.finding(
                Change("error", None, message),
                *_sign(sign),
                noun="script" if name else "page",
                label=f"{name}:{error.line}" if name else "",
                severity=_SEVERITY["script"] if sign else _UNSEEN,
                group=group_of(rules.SCRIPT_ERROR.id, anywhere),
                fingerprints=(digest(rules.SCRIPT_ERROR.id, anywhere, sign),),
            )
            yield finding, not sign


def _answered_with_a_page(evidence: Evidence, capture: Capture) -> list[Resource]:
    """As the servers of single-page apps answer for a file that is missing."""
    unparsed = {each.url for each in evidence.script_errors if "SyntaxError" in each.message}
    refused = evidence.html_answers & {*evidence.head.strictly_typed, *unparsed}
    files = (each for each in capture.resources if each.url in refused and each.type in _SEVERITY)
    return [replace(each, error="the server sent a web page") for each in files]


def _is_needed(resource: Resource, page: str, evidence: Evidence) -> bool:
    """A page is whole in another font, and mostly without other sites' scripts, such as widgets."""
    if resource.type == "stylesheet":
        return resource.url not in evidence.head.idle and not _is_of_font(resource, evidence)
    return urls.host(resource.url) == urls.host(page) or bool(evidence.unfinished_sign)


def _is_of_font(stylesheet: Resource, evidence: Evidence) -> bool:
    """Such as open-sans.min.css on a page that is set in Open Sans."""
    name = re.sub(r"\..*|[^a-z]", "", file_name(stylesheet.url).lower())
    families = re.sub(r"[^a-z,]", "", evidence.head.font_families.lower()).split(",")
    return bool(_FONT_SERVICE.match(stylesheet.url) or (name and name in families))


def _failed(resource: Resource, sign: str, *, is_minor: bool) -> Finding:
    name = file_name(resource.url) or urls.host(resource.url)
    return rules.FAILED_FILE.finding(
        Change("request", None, f"failed to load ({failure(resource)})"),
        Change("url", None, resource.url),
        *_sign(sign),
        noun=resource.type,
        label=name,
        severity=_UNSEEN if is_minor else _SEVERITY[resource.type],
        group=group_of(rules.FAILED_FILE.kind, resource.type, name),  # as a comparison's
        fingerprints=(digest(rules.FAILED_FILE.id, name, sign),),
    )


def _sign(sign: str) -> list[Change]:
    return [Change("sign", None, sign)] if sign else []
