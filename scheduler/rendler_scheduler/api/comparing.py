"""Comparing two captures, whether they come from runs, open pages or PNG files."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rendler.common.errors import InputError
from rendler.common.images import Picture
from rendler.common.limits import MAX_PICTURE_BYTES
from rendler.common.saved_text import read_bytes
from rendler.compare.captures import compare_captures
from rendler.model import captures, findings
from rendler.model.causes import message_of
from rendler.model.findings import FindingKind
from rendler.store.blobs import name_of
from rendler_scheduler.api.open_pages.capturing import TIMEOUT, Settings, steady_capture
from rendler_scheduler.api.open_pages.drivers import OpenPage, driver_of
from rendler_scheduler.api.options import checked
from rendler_scheduler.api.results import Capture, Comparison, Finding, Page
from rendler_scheduler.cli.errors import own_errors

Strings = str | Sequence[str] | None


def capture(
    page: OpenPage, *, mask: Strings = None, hide: Strings = None, timeout: float = TIMEOUT
) -> Capture:
    """Capture the page that Playwright or Selenium has open, and leave it as it was.

    `mask` and `hide` are CSS selectors. It waits `timeout` seconds for the page's images and fonts.
    """
    return steady_capture(driver_of(page), settings_of(mask, hide, timeout))


def compare(
    reference: "Capture | OpenPage | str | os.PathLike[str] | bytes",
    subject: "Capture | OpenPage | str | os.PathLike[str] | bytes",
    *,
    ignore: Strings = None,
) -> Comparison:
    """Judge the subject against the reference. Findings of the kinds in `ignore` do not count.

    Each side is a `Capture`, an open page of Playwright or Selenium, or a PNG's path or bytes.
    """
    kinds = kinds_of(ignore)
    with own_errors():
        return judge(_capture_of(reference, "reference"), _capture_of(subject, "subject"), kinds)


def settings_of(mask: Strings, hide: Strings, timeout: float) -> Settings:
    return Settings(
        checked("mask", mask or ()), checked("hide", hide or ()), checked("timeout", timeout)
    )


def kinds_of(ignore: Strings) -> list[FindingKind]:
    return [FindingKind(each) for each in checked("ignore", ignore or ())]


def judge(reference: Capture, subject: Capture, ignore: Collection[FindingKind] = ()) -> Comparison:
    before, after = _takes(reference, subject), _takes(subject, reference)
    own = {name for take in before for name in take.blobs}
    comparison, _ = compare_captures(
        before, after, lambda name: (reference if name in own else subject)._read(name), ignore
    )
    return Comparison(
        verdict=comparison.verdict,
        reason=comparison.reason,
        findings=tuple(_finding(each, subject.view) for each in comparison.findings),
        minor=tuple(_finding(each, subject.view) for each in comparison.minor),
        scores=comparison.scores,
        masks=comparison.masks,
    )


def _takes(side: Capture, other: Capture) -> Sequence[captures.Capture]:
    if side.error:
        raise InputError(f"{side.url} cannot be compared in {side.view}: {side.error}")
    side.screenshot()  # Two captures without one would count as equal.
    if side.browser:
        return side._takes
    # Nothing says that a bare PNG is from another browser, so it is allowed no difference for that.
    return [replace(x, browser=other.browser, fonts=other._takes[0].fonts) for x in side._takes]


def _finding(finding: findings.Finding, view: str) -> Finding:
    cause = finding.cause
    named = cause and msgspec.structs.asdict(cause) | {"message": message_of(cause)}
    fields = msgspec.structs.asdict(finding) | {"view": view, "cause": named}
    return msgspec.convert(msgspec.to_builtins(fields), Finding)


def _capture_of(side: "Capture | OpenPage | str | os.PathLike[str] | bytes", role: str) -> Capture:
    if isinstance(side, Capture):
        return side
    if isinstance(side, Page):
        raise InputError(f"The {role} is a page of a run. Give one of its `captures`.")
    if isinstance(side, bytes):
        return _picture(side, f"The {role}")
    if isinstance(side, str) and "://" in side:
        raise InputError(f"The {role} is a URL. To compare sites, use run(URL, against=URL).")
    if isinstance(side, str | os.PathLike):
        return _picture(read_bytes(Path(side), MAX_PICTURE_BYTES), os.fspath(side))
    return capture(side)


def _picture(png: bytes, name: str) -> Capture:
    picture = Picture(png, name)
    for _ in picture.bands(256):  # Equal files are not decoded later, so damage would pass.
        pass
    take = captures.Capture(view="PNG", url=name, image=name_of(png, ".png"))
    return Capture((take,), lambda _: png)
