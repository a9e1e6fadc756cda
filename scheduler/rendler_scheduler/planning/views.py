"""Which browsers and viewports a run uses."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from rendler.browser import installed
from rendler.errors import InputError, RendlerError
from rendler.model import Browser, Engine, Side, View, Viewport
from rendler.store.run import Run
from rendler_scheduler.planning.options import RunOptions


def choose_views(options: RunOptions, *, two_sided: bool, earlier: Run | None) -> tuple[View, ...]:
    """Against an earlier run, what is not given is taken from that run."""
    names = [name.strip() for each in options.browser for name in each.split(",") if name]
    browsers = [_browser(name, on_cluster=options.on_cluster) for name in names]
    viewports: Sequence[Viewport] = options.viewport
    if len({browser.label for browser in browsers}) < len(browsers):
        raise InputError("--browser names one browser twice. Label them: old=PATH,new=firefox.")
    if earlier:
        browsers = browsers or [earlier.plan.views[0].browser]
        viewports = viewports or [view.viewport for view in earlier.plan.views]
    browsers = browsers or _usual(on_cluster=options.on_cluster)[: 1 if two_sided else None]
    views = tuple(
        View(browser, viewport, side)
        for viewport in dict.fromkeys(viewports or [Viewport()])
        for browser in browsers
        for side in (Side if two_sided else [Side.SUBJECT])
    )
    if earlier:
        _check_recorded(views, earlier)
    if not options.on_cluster:
        check_installed(views)
    return views


def choose_browser(names: Sequence[str], *, on_cluster: bool = False) -> Browser:
    """The first that is named, or else the first that is there."""
    named = (_browser(name.strip(), on_cluster=on_cluster) for name in names)
    browser = next(named, None) or _usual(on_cluster=on_cluster)[0]
    if not on_cluster:
        installed.program_of(browser)
    return browser


def check_installed(views: Sequence[View]) -> None:
    for view in views:
        installed.program_of(view.browser)


def _usual(*, on_cluster: bool) -> list[Browser]:
    browsers = [Browser(each.value, each) for each in Engine if on_cluster or installed.find(each)]
    if not browsers:
        raise RendlerError("No browser is installed. `rendler doctor` says how to get one.")
    return browsers


def _browser(name: str, *, on_cluster: bool) -> Browser:
    label, labelled, target = name.partition("=")
    target = target if labelled else label
    if target.lower() in list(Engine):
        return Browser(label if labelled else label.lower(), Engine(target.lower()))
    if not (label and labelled):
        raise InputError(f"--browser {name} is not known. Give chromium, firefox or LABEL=PATH.")
    if (program := shutil.which(Path(target).expanduser())) is None:
        if on_cluster:
            return Browser(label, installed.engine_named_in(target), target)
        raise RendlerError(f"The browser {label} is missing: there is no program at {target}.")
    return Browser(label, installed.engine_of(program), str(Path(program).absolute()))


def _check_recorded(views: Sequence[View], earlier: Run) -> None:
    recorded = [view.label for view in earlier.plan.subject_views]
    for view in views:
        if view.side is Side.SUBJECT and view.label not in recorded:
            raise InputError(
                f"{earlier.folder} has no pictures in {view.label}, only in {', '.join(recorded)}."
            )
