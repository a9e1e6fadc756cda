"""Trying a browser on one page, as a run would use it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rendler.browser.capture.renderer import Renderer
from rendler.browser.drivers import installed, locations, sandbox, snaps
from rendler.browser.drivers.session import Session
from rendler.common import images
from rendler.common.errors import RendlerError
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, Viewport
from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from rendler.net.upstream import Nowhere

_HOST = "trial.localhost"
_SITE = Path(__file__).with_name("trial_site")
_TEXT, _COLOUR = "Drawn", [0, 255, 0]  # the page's
_VIEWPORT = Viewport(400, 800)


@dataclass(frozen=True)
class Trial:
    version: str = ""
    failure: str | None = None
    notes: tuple[str, ...] = ()


def try_browser(type_: BrowserType) -> Trial:
    notes, options = tuple(_passed_over(type_)), RenderOptions()
    with (
        contextlib.closing(Proxy(Folders.local({_HOST: str(_SITE)}, Nowhere()))) as proxy,
        contextlib.closing(Renderer(Browser(type_, type_), proxy)) as renderer,
    ):
        try:
            notes += tuple(_limits(type_, renderer.warm_up(options)))
            page = renderer.render(f"http://{_HOST}/", _VIEWPORT, options)
        except RendlerError as error:
            return Trial(failure=str(error), notes=notes)
    last_pixel = images.decode(page.png, _VIEWPORT.width)[-1, -1, :3].tolist()
    is_right = page.text == _TEXT and last_pixel == _COLOUR
    return Trial(page.browser, None if is_right else "Its capture of a page is wrong.", notes)


def _passed_over(type_: BrowserType) -> Iterator[str]:
    chosen = installed.find(type_)
    for program in locations.programs(type_) if type_ is not BrowserType.WEBKIT else ():
        if program != chosen and (why := installed.why_unusable(type_, program)):
            yield f"{program} is not used: {why}"


def _limits(type_: BrowserType, session: Session) -> Iterator[str]:
    if type_ is not BrowserType.FIREFOX and (why := sandbox.why_off()):
        yield f"It runs without its sandbox, {why}."
    if snaps.launcher_of(installed.find(type_) or ""):
        yield "As a snap, it sets text by its own rules, so browsers are compared less strictly."
    if session.lacks_backdrop_filters:
        yield "In this version, screenshots lack backdrop filters, and have faults in 3D and SVG."
