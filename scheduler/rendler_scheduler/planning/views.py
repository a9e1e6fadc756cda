"""Which browsers and viewports a run uses."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from rendler.browser import installed
from rendler.errors import InputError, RendlerError
from rendler.model import Browser, Engine, Side, View, Viewport
from rendler.store.run import Run


def choose_views(
    names: Sequence[str], viewports: Sequence[Viewport], *, two_sided: bool, earlier: Run | None
) -> tuple[View, ...]:
    """Against an earlier run, what is not given is taken from that run."""
    browsers = [_browser(name.strip()) for each in names for name in each.split(",") if name]
    if len({browser.label for browser in browsers}) < len(browsers):
        raise InputError("--browser names one browser twice. Label them: old=PATH,new=firefox.")
    if earlier:
        browsers = browsers or [earlier.plan.views[0].browser]
        viewports = viewports or [view.viewport for view in earlier.plan.views]
    browsers = browsers or _installed()[: 1 if two_sided else None]
    views = tuple(
        View(browser, viewport, side)
        for viewport in dict.fromkeys(viewports or [Viewport()])
        for browser in browsers
        for side in (Side if two_sided else [Side.SUBJECT])
    )
    if earlier:
        _check_recorded(views, earlier)
    check_installed(views)
    return views


def check_installed(views: Sequence[View]) -> None:
    for view in views:
        installed.program_of(view.browser)


def _installed() -> list[Browser]:
    browsers = [Browser(engine.value, engine) for engine in Engine if installed.find(engine)]
    if not browsers:
        raise RendlerError("No browser is installed. `rendler doctor` says how to get one.")
    return browsers


def _browser(name: str) -> Browser:
    label, labelled, target = name.partition("=")
    target = target if labelled else label
    if target.lower() in list(Engine):
        return Browser(label if labelled else label.lower(), Engine(target.lower()))
    if not (label and labelled):
        raise InputError(f"--browser {name} is not known. Give chromium, firefox or LABEL=PATH.")
    if (program := shutil.which(Path(target).expanduser())) is None:
        raise RendlerError(f"The browser {label} is missing: there is no program at {target}.")
    return Browser(label, installed.engine_of(program), str(Path(program).absolute()))


def _check_recorded(views: Sequence[View], earlier: Run) -> None:
    recorded = [view.label for view in earlier.plan.subject_views]
    for view in views:
        if view.side is Side.SUBJECT and view.label not in recorded:
            raise InputError(
                f"{earlier.folder} has no pictures in {view.label}, only in {', '.join(recorded)}."
            )
