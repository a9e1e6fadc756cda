"""One test's checks of open pages against their baselines. It knows nothing of pytest."""

import contextlib
import hashlib
import re
import warnings
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from rendler.common.errors import InputError
from rendler.common.images import Picture, encode
from rendler.common.wording import printable
from rendler.compare.pixels.score import draw_difference
from rendler.model.findings import FindingKind, Verdict
from rendler_scheduler.api.baselines import (
    INDEX,
    Baseline,
    DamagedError,
    read_baseline,
    write_baseline,
)
from rendler_scheduler.api.comparing import Strings, judge, kinds_of, settings_of
from rendler_scheduler.api.open_pages.capturing import TIMEOUT, Settings, steady_capture, view_of
from rendler_scheduler.api.open_pages.drivers import OpenPage, driver_of
from rendler_scheduler.api.results import Capture
from rendler_scheduler.cli.errors import own_errors

_UPDATE = "run pytest with --rendler-update"
_LONGEST_NAME = 80
_PICTURES = ("actual.png", "diff.png")


def file_name(text: str) -> str:
    """One that any file system takes. Where it had to change, a digest keeps it unique."""
    plain = re.sub(r"[^\w.-]+", "-", text, flags=re.ASCII)[:_LONGEST_NAME].strip(".-")
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
    return text if plain == text else f"{plain}-{digest}".lstrip("-")


class Check:
    """What the fixture `rendler_check` gives."""

    def __init__(self, baselines: Path, failures: Path, *, updates: bool) -> None:
        self._baselines, self._failures, self._updates = baselines, failures, updates
        self._uses = Counter[str]()
        self.written: list[Path] = []

    def __call__(
        self,
        page: OpenPage,
        name: str | None = None,
        *,
        mask: Strings = None,
        hide: Strings = None,
        ignore: Strings = None,
        timeout: float = TIMEOUT,
    ) -> None:
        """Raise AssertionError unless the page matches its baseline, and leave it as it was.

        `name` tells a test's checks apart. `mask` and `hide` are CSS selectors, and `ignore` names
        kinds of finding. It waits `timeout` seconds for the page's images and fonts.
        """
        __tracebackhide__ = True
        driver, kinds = driver_of(page), kinds_of(ignore)
        settings = settings_of(mask, hide, timeout)
        with own_errors():
            key = self._key(name, view_of(driver))
            for picture in _PICTURES:
                (self._failures / key / picture).unlink(missing_ok=True)
            if self._updates:
                failure = self._update(key, steady_capture(driver, settings), settings)
            else:
                baseline = read_baseline(self._baselines / key)
                actual = steady_capture(
                    driver, settings, lambda x: bool(baseline and judge(baseline.capture, x, kinds))
                )
                failure = self._verify(key, baseline, actual, settings, kinds)
        if failure:
            raise AssertionError("\n".join(map(printable, failure.split("\n"))))

    def _key(self, name: str | None, view: str) -> str:
        stem, view = file_name(name or "page"), file_name(view.replace(" ", "-"))
        self._uses[use := f"{stem}@{view}".lower()] += 1  # Some file systems ignore case.
        if self._uses[use] == 1:
            return f"{stem}@{view}"
        if name:
            raise InputError(f"This test has checked “{name}” already. Give another name.")
        return f"{stem}@{view}@{self._uses[use]}"

    def _update(self, key: str, actual: Capture, settings: Settings) -> str | None:
        # Its takes against each other: would it be `unchecked` in every later run?
        itself = judge(actual, Capture(actual._takes[::-1], actual._read))
        if itself.verdict is Verdict.UNCHECKED:
            return f"No baseline was written. {itself.reason}\n{self._keep(key, actual)}"
        if itself.masks:
            places = ", ".join(dict.fromkeys(x.selector or "an area" for x in itself.masks))
            warnings.warn(f"This never stands still, and is left out: {places}", stacklevel=3)
        with contextlib.suppress(DamagedError):
            old = read_baseline(self._baselines / key)
            if old and _is_as_good(old, actual, settings):
                return None
        write_baseline(self._baselines / key, Baseline(actual, settings.mask, settings.hide))
        self.written.append(self._baselines / key)
        return None

    def _verify(
        self,
        key: str,
        baseline: Baseline | None,
        actual: Capture,
        settings: Settings,
        ignore: Collection[FindingKind],
    ) -> str | None:
        folder = self._baselines / key
        if baseline is None:
            others = ", ".join(sorted(x.parent.name for x in self._baselines.glob(f"*/{INDEX}")))
            has = f"This test has only: {others}\n" if others else ""
            return (
                f"There is no baseline {folder}\n{has}{self._keep(key, actual)}\n"
                f"If the page is right, {_UPDATE}, and commit the baseline."
            )
        if not _has_settings(baseline, settings):  # Its old masks would still hide their areas.
            return (
                f"The baseline {folder} was taken with mask={list(baseline.mask)} and "
                f"hide={list(baseline.hide)}. Give those, or {_UPDATE}."
            )
        if len(baseline.capture._takes) == 1:  # It stood still, so what moves now has changed.
            actual = Capture(actual._takes[:1], actual._read)
        comparison, note = judge(baseline.capture, actual, ignore), _other_browser(baseline, actual)
        if comparison.passed:
            if note:
                warnings.warn(f"{note} To be strict again, {_UPDATE}.", stacklevel=3)
            return None
        if comparison.verdict is Verdict.UNCHECKED:
            head, advice = f"{actual.url} was not checked. {comparison.reason}", ""
        else:
            head = f"{actual.url} differs from its baseline, in {actual.view}."
            advice = f"If the change is meant, {_UPDATE}."
        lines = [head, *map(str, comparison.findings), note, f"Baseline: {folder}/screenshot.png"]
        return "\n".join(filter(None, [*lines, self._keep(key, actual, baseline), advice]))

    def _keep(self, key: str, actual: Capture, baseline: Baseline | None = None) -> str:
        """Writes the pictures of a failure, and says where they are."""
        (self._failures / key).mkdir(parents=True, exist_ok=True)
        shown, diff = (self._failures / key / each for each in _PICTURES)
        shown.write_bytes(actual.screenshot())
        if baseline is None:
            return f"Actual:   {shown}"
        before, after = (Picture(each.screenshot()) for each in (baseline.capture, actual))
        diff.write_bytes(encode(draw_difference(before, after, threshold=0)))
        return f"Actual:   {shown}\nDiff:     {diff}"


def _is_as_good(old: Baseline, actual: Capture, settings: Settings) -> bool:
    """Then it stays, so that an update changes no more files than it must."""
    return (
        _has_settings(old, settings)
        and not _other_browser(old, actual)
        and len(old.capture._takes) == len(actual._takes)
        and judge(old.capture, actual).passed
    )


def _has_settings(baseline: Baseline, settings: Settings) -> bool:
    return (set(baseline.mask), set(baseline.hide)) == (set(settings.mask), set(settings.hide))


def _other_browser(baseline: Baseline, actual: Capture) -> str | None:
    old, new = (" on ".join(x._takes[0].environment) for x in (baseline.capture, actual))
    if old == new:
        return None
    return f"The baseline is from {old}, not {new}, so slight differences were let pass."
