"""All the faults of one capture: one for each cause and range of widths, in words."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from rendler.browser.faults.evidence import Evidence, Sight, Suspicion
from rendler.common import images
from rendler.common.wording import listed
from rendler.compare.api import Change, Finding
from rendler.compare.findings.grouping import taking_in, worst_first
from rendler.compare.findings.messages import worded
from rendler.compare.findings.naming import file_name
from rendler.compare.rules import faults as rules
from rendler.compare.rules.resources import failure, with_failed_files
from rendler.faults.elements import element_faults
from rendler.faults.files import file_faults
from rendler.faults.viewport_tag import fits_a_phone, viewport_tag_faults
from rendler.model.approvals import digest
from rendler.model.captures import Capture
from rendler.model.plan import Route
from rendler.model.views import Viewport
from rendler.net.blocking import is_blocked
from rendler.web import urls
from rendler.web.trackers import is_tracker

_MOST_MINOR = 20
_MOST_RANGES = 3
_Capture = TypeVar("_Capture", bound=Capture)


def with_faults(
    capture: _Capture,
    evidence: Evidence,
    viewport: Viewport,
    route: Route,
    store: Callable[[bytes], str],
) -> _Capture:
    """`store` keeps a PNG, and gives its blob's name."""
    screens = {store(png): png for png in {each.screen for each in evidence.proofs} if png}
    found = [
        *_of_elements(evidence, capture, route, {png: name for name, png in screens.items()}),
        *file_faults(evidence, capture),
        *viewport_tag_faults(evidence, viewport),
    ]

    def finished(*, minor: bool) -> list[Finding]:
        some = (replace(x, widths=x.widths or evidence.widths) for x, y in found if y == minor)
        merged = _merged(some)
        return [_in_words(each, merged, evidence) for each in merged]

    faults, minor = finished(minor=False), finished(minor=True)[:_MOST_MINOR]
    if faults and (worst := faults[0]).image and worst.subject_box and worst.worst_width:
        # A fault at another width does not show in the capture's own screenshot.
        middle = worst.subject_box.y + min(worst.subject_box.height, images.THUMBNAIL_SIZE[1]) // 2
        thumbnail = images.thumbnail(screens[worst.image], worst.worst_width, 0, middle)
        capture = replace(capture, thumbnail=store(thumbnail))
    return replace(
        capture,
        faults=tuple(with_failed_files(faults)),
        minor_faults=tuple(replace(each, fingerprints=()) for each in minor),
        is_partly_examined=not evidence.is_whole,
        script_errors=evidence.script_errors,
    )


def _of_elements(
    evidence: Evidence, capture: Capture, route: Route, blobs: dict[bytes, str]
) -> Iterator[tuple[Finding, bool]]:
    resources = {each.url: each for each in capture.resources}
    sideways = [
        x.widths
        for x in evidence.proofs
        if x.suspect.suspicion is Suspicion.SIDEWAYS and x.sight is Sight.HARM
    ]
    for proof, finding, is_minor in element_faults(evidence.proofs):
        if proof.sight is Sight.EMPTY_SPACE and any(a <= proof.width <= b for a, b in sideways):
            continue
        if finding.rule == rules.BROKEN_IMAGE.id:
            url = urls.canonical(proof.suspect.detail) or proof.suspect.detail
            resource = resources.get(url)
            if is_blocked(url, route) or is_tracker(url, capture.url):
                continue
            why = f"fails ({failure(resource)})" if resource and resource.failed else "is no image"
            request = Change("request", None, f"{file_name(url)} {why}")
            finding = replace(finding, changes=(request, *finding.changes))
            is_minor = bool(resource and resource.match)  # A replay's comparison judges those.
        if proof.screen:
            finding = replace(finding, image=blobs[proof.screen], worst_width=proof.width)
        yield finding, is_minor or fits_a_phone(proof, evidence)


def _merged(faults: Iterable[Finding]) -> list[Finding]:
    """The worst of a group stands for those whose widths meet its own."""
    merged: list[Finding] = []
    for fault in worst_first(faults):
        assert fault.widths
        first, last = fault.widths
        for at, other in enumerate(merged):
            assert other.widths
            if (
                other.group == fault.group
                and first <= other.widths[1] + 1
                and other.widths[0] <= last + 1
            ):
                widths = min(first, other.widths[0]), max(last, other.widths[1])
                is_same = (other.selector, other.label) == (fault.selector, fault.label)
                count = max(other.count, fault.count) if is_same else other.count + fault.count
                merged[at] = replace(taking_in(other, [fault]), widths=widths, count=count)
                break
        else:
            merged.append(fault)
    return merged


def _in_words(fault: Finding, faults: Iterable[Finding], evidence: Evidence) -> Finding:
    """A list of problems shows only the worst of a group, so each names the others' widths too."""
    fault = worded(fault)
    assert fault.widths
    if fault.widths == evidence.widths or not fault.image:
        return fault
    ranges = sorted(x.widths for x in faults if x.group == fault.group and x.widths)
    others = [_range(each) for each in ranges if each != fault.widths]
    named = others if len(others) <= _MOST_RANGES else [f"in {len(others)} other ranges"]
    message = f"{_range(fault.widths).capitalize()} t{fault.message[1:]}"
    # An approval covers about as many widths as it was given for.
    span = (fault.widths[1] - fault.widths[0]).bit_length()
    keys = tuple(digest(each, span) for each in fault.fingerprints)
    return replace(
        fault, message=message + f" Also {listed(named)}." * bool(others), fingerprints=keys
    )


def _range(widths: tuple[int, int]) -> str:
    first, last = widths
    return f"at {first} px" if first == last else f"from {first} to {last} px"
