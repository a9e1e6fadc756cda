"""Comparing what two captures loaded."""

from rendler import urls
from rendler.model import Capture, Finding, Resource
from rendler.wording import http_status

_CODE = ("script", "stylesheet")


def resource_findings(reference: Capture, subject: Capture, *, damaged: bool) -> list[Finding]:
    """The visible resources that fail on one side only.

    Where the pictures show no damage, only the subject's own code counts: a lost bundle breaks a
    page that looks fine, and a lost tracker does not.
    """
    before, after = _failures(reference), _failures(subject)
    lost = [each for key, each in after.items() if key not in before]
    regained = [each for key, each in before.items() if key not in after and damaged]
    own_host = urls.host(subject.redirect or subject.url)
    if not damaged:
        lost = [each for each in lost if each.type in _CODE and urls.host(each.url) == own_host]
    return [
        Finding("resource", f"The {each.type} {each.url} fails{where}: {failure(each)}.")
        for resources, where in ((lost, ""), (regained, " in the reference"))
        for each in resources
    ]


def failure(resource: Resource) -> str:
    return resource.error or http_status(resource.status or 0)


def _failures(capture: Capture) -> dict[tuple[str, str], Resource]:
    """By type and file name: the sides differ in host, folder and often query."""
    return {
        (each.type, each.url.partition("?")[0].rpartition("/")[2]): each
        for each in capture.visible_failures
    }
