"""Which browsers and viewports a run uses."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from rendler.browser.drivers import installed
from rendler.browser.drivers.grid.address import grid_url
from rendler.common.errors import InputError, RendlerError
from rendler.model.views import (
    LOCAL_BROWSERS,
    USUAL_BROWSERS,
    Browser,
    BrowserType,
    Side,
    View,
    Viewport,
)
from rendler.store.run import Run
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.preferences import preferences


def choose_views(options: RunOptions, *, two_sided: bool, earlier: Run | None) -> tuple[View, ...]:
    """Against an earlier run, what is not given is taken from that run."""
    names = [name.strip() for each in options.browser for name in each.split(",") if name]
    browsers = [_browser(name, on_cluster=options.on_cluster) for name in names]
    viewports: Sequence[Viewport] = options.viewport
    if options.lints:
        if len(browsers) > 1:
            raise InputError("lint uses one browser. To compare several, use `rendler run`.")
        viewports = (Viewport(), *viewports)
    if len({browser.label for browser in browsers}) < len(browsers):
        raise InputError("--browser names one browser twice. Label them: old=PATH,new=firefox.")
    if earlier:
        browsers = browsers or [earlier.plan.views[0].browser]
        viewports = viewports or [view.viewport for view in earlier.plan.views]
    usual = [] if browsers else _usual(on_cluster=options.on_cluster)
    browsers = browsers or usual[: 1 if two_sided or options.lints else None]
    on_devices = usual[:1] or browsers
    _check_emulated([each for each in viewports if each.device], on_devices)
    schemes, locales = preferences(options, earlier)
    views = tuple(
        View(browser, viewport, side, scheme, locale)
        for viewport in dict.fromkeys(viewports or [Viewport()])
        for scheme in schemes.of_views
        for locale in locales.of_views
        for browser in (on_devices if viewport.device else browsers)
        for side in (Side if two_sided else [Side.SUBJECT])
    )
    if earlier:
        _check_recorded(views, earlier)
    if not options.on_cluster:
        check_installed(views)
    return views


def _check_emulated(devices: Sequence[Viewport], browsers: Sequence[Browser]) -> None:
    unable = [each.label for each in browsers if each.engine is not BrowserType.CHROMIUM]
    if devices and unable:
        raise InputError(
            f"{unable[0]} cannot emulate --device {devices[0]}: only a local Chromium can be given "
            "a touch screen and made to obey the viewport tag. Use --browser chromium, or for the "
            f"size alone --viewport {devices[0].width}x{devices[0].height}."
        )


def choose_browser(names: Sequence[str], *, on_cluster: bool = False) -> Browser:
    """The first that is named, or else the first that is there."""
    named = (_browser(name.strip(), on_cluster=on_cluster) for name in names)
    browser = next(named, None) or _usual(on_cluster=on_cluster)[0]
    if not on_cluster:
        installed.program_of(browser)
    return browser


def check_installed(views: Sequence[View]) -> None:
    for view in (each for each in views if each.browser.engine is not BrowserType.NONE):
        installed.program_of(view.browser)


def refuse_grids(views: Sequence[View]) -> None:
    """For a run that replays or records."""
    if grid := next((x.browser for x in views if x.browser.engine is BrowserType.GRID), None):
        raise InputError(
            f"The browser {grid.label} is on a Grid, where it cannot be kept off the live web. "
            "Archives need chromium, firefox or webkit."
        )


def _usual(*, on_cluster: bool) -> list[Browser]:
    browsers = [Browser(x.value, x) for x in USUAL_BROWSERS if on_cluster or installed.find(x)]
    if not browsers:
        raise RendlerError("No browser is installed. `rendler doctor` says how to get one.")
    return browsers


def _browser(name: str, *, on_cluster: bool) -> Browser:
    label, labelled, target = name.partition("=")
    target = target if labelled else label
    if target.lower() in LOCAL_BROWSERS:
        return Browser(label if labelled else label.lower(), BrowserType(target.lower()))
    if "://" in label:
        raise InputError("A Grid needs a label, as in --browser safari=http://grid:4444")
    if not (label and labelled):
        known = "chromium, firefox, webkit, LABEL=PATH or LABEL=GRID_URL"
        raise InputError(f"--browser {name.partition('://')[0]} is not known. Give {known}.")
    if "://" in target:
        return Browser(label, BrowserType.GRID, grid_url(label, target))
    if (program := shutil.which(Path(target).expanduser())) is None:
        if on_cluster:
            return Browser(label, installed.type_named_in(target), target)
        raise RendlerError(f"The browser {label} is missing: there is no program at {target}.")
    return Browser(label, installed.type_of(program), str(Path(program).absolute()))


def _check_recorded(views: Sequence[View], earlier: Run) -> None:
    recorded = [view.label for view in earlier.plan.subject_views]
    for view in views:
        if view.side is Side.SUBJECT and view.label not in recorded:
            raise InputError(
                f"{earlier.folder} has no pictures in {view.label}, only in {', '.join(recorded)}."
            )
