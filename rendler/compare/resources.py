"""Comparing what two captures loaded."""

from collections.abc import Iterable

from rendler.browser.traffic import VISIBLE_TYPES
from rendler.model import Finding, Resource
from rendler.scope import Mirror
from rendler.wording import http_status


def resource_findings(
    reference: Iterable[Resource], subject: Iterable[Resource], mirror: Mirror
) -> list[Finding]:
    """The visible resources that fail on one side only."""
    before, after = _failures(reference, mirror), _failures(subject, mirror)
    return [
        Finding("resource", f"The {each.type} {each.url} fails{where}: {failure(each)}.")
        for failures, others, where in ((after, before, ""), (before, after, " in the reference"))
        for key, each in failures.items()
        if key not in others
    ]


def failure(resource: Resource) -> str:
    return resource.error or http_status(resource.status or 0)


def _failures(resources: Iterable[Resource], mirror: Mirror) -> dict[str, Resource]:
    # Without the query, which often holds a version or a random number.
    return {
        mirror.to_subject(each.url).partition("?")[0]: each
        for each in resources
        if each.failed and each.type in VISIBLE_TYPES
    }
