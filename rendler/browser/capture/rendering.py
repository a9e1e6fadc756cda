"""What a loaded page gives: its reading, its screenshot and the evidence of its faults."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from rendler.browser.capture import crawlers
from rendler.browser.capture.dependencies import Dependencies, dependencies_of
from rendler.browser.capture.examining import examine
from rendler.browser.capture.loading import Loader, check_document
from rendler.browser.capture.panes import PanePicture, capture_panes
from rendler.browser.capture.reading import Reader, Reading
from rendler.browser.capture.screenshots import screenshot, size_of_picture
from rendler.browser.capture.settle import command
from rendler.browser.capture.styles import read_styles
from rendler.browser.capture.summarizing import summarize
from rendler.browser.capture.sweeping import Sweep
from rendler.browser.capture.unused import unused_files
from rendler.browser.drivers.session import (
    Session,
)
from rendler.browser.faults.evidence import Evidence
from rendler.common.wording import shorten
from rendler.model.captures import MAX_TITLE, Resource
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Explanation
from rendler.model.states import Acted, Control
from rendler.model.views import Box, Colour, Viewport
from rendler.substitutes.summary import Summary
from rendler.web import urls

_STEP_SECONDS = 30


@dataclass(frozen=True)
class Rendering:
    url: str  # of the document, after redirects
    png: bytes  # empty if no screenshot was asked for
    cut: bool
    left: int  # where the first screen begins in the screenshot
    title: str
    text: str
    crawler_text: str
    unplaced: tuple[str, ...]
    unused: tuple[str, ...]
    vdom: str
    vdom_milliseconds: float
    links: tuple[str, ...]
    masks: tuple[Box, ...]
    widgets: tuple[Box, ...]
    resources: tuple[Resource, ...]
    browser: str
    fonts: str
    lacks_backdrop_filters: bool
    brief_text: dict[str, int]
    unfinished: Explanation | None
    slow_requests: dict[str, bool]
    is_loaded_twice: bool
    viewport: Viewport  # at which it is laid out, which a device may show shrunk
    evidence: Evidence | None = None  # with `finds_faults`
    summary: Summary | None = None  # with a screenshot
    dependencies: Dependencies | None = None  # with `keeps_cache_key`
    styles: str | None = None  # with `keeps_styles`
    acted: Acted | None = None
    controls: tuple[Control, ...] = ()
    panes: PanePicture | None = None
    canvas: Colour | None = None


class Loaded(NamedTuple):
    session: Session
    url: str
    viewport: Viewport
    options: RenderOptions  # of its last load
    loader: Loader

    @property
    def document_url(self) -> str:
        """After redirects."""
        document = self.session.traffic.document
        return (document and urls.canonical(document.url.partition("#")[0])) or self.url

    def read(self) -> Reading:
        return Reader(self.session, self.options, is_story=bool(self.loader.story)).read()

    def screenshot(self, reading: Reading, viewport: Viewport, seconds: float) -> bytes:
        return screenshot(self.session, reading, viewport, seconds, self.loader.actor.release)


def capture(loaded: Loaded) -> Rendering:
    session, url, viewport, options, loader = loaded
    allowance = max(options.timeout, _STEP_SECONDS)
    session.connection.allow(allowance)
    styles = read_styles(session) if options.keeps_styles else None
    sweeps = options.sweeps and options.finds_faults and not viewport.device
    evidence = Sweep(session, url, viewport, options).run() if sweeps else None
    session.connection.allow(allowance)
    viewport = crawlers.leave_room_for_scrollbar(session, viewport, options.scrollbars)
    resources, is_all_listed = session.resources(), not session.traffic.has_unlisted()
    check_document(session.traffic)
    command(session, "freeze")
    viewport = session.hold_layout(viewport)
    controls = loader.actor.controls() if options.explores else ()
    size = crawlers.hide_scrollbars(session, options.scrollbars)
    reading = loaded.read()
    if not options.unrolls:
        reading = crawlers.as_the_crawler_took_it(session, reading, options.scrollbars, size)
    unused = unused_files(session, resources, reading.unused, is_replay=options.is_replay)
    # A component may well be a spinner, a login form or an error message.
    is_page = options.picture and not loader.story
    summary = (loader.summary or summarize(session)) if is_page else None
    png = loaded.screenshot(reading, viewport, allowance) if options.picture else b""
    if options.finds_faults and not evidence:
        evidence = examine(session, options, viewport.width, png, reading)
    panes = capture_panes(session, options, viewport, allowance) if options.keeps_panes else None
    acted = loader.acted and replace(
        loader.acted, has_opened=reading.appeared > 0, boxes=reading.acted_on
    )
    session.connection.allow(_STEP_SECONDS)
    has_dependencies = options.keeps_cache_key and is_all_listed
    return Rendering(
        url=loaded.document_url,
        png=png,
        cut=size_of_picture(reading) != (reading.width, reading.height),
        left=reading.left,
        title=shorten((loader.story and loader.story.text) or reading.title, MAX_TITLE),
        text=reading.text,
        crawler_text=reading.crawler_text,
        unplaced=urls.canonical_links(reading.unplaced),
        unused=unused,
        vdom=reading.vdom,
        vdom_milliseconds=reading.vdom_milliseconds,
        links=urls.page_links([*reading.links, *loader.later_links]),
        masks=reading.masks,
        widgets=reading.widgets,
        resources=resources,
        browser=session.version,
        fonts=session.fonts,
        lacks_backdrop_filters=session.lacks_backdrop_filters,
        viewport=viewport,
        evidence=evidence,
        summary=summary,
        styles=styles,
        acted=acted,
        controls=controls,
        panes=panes,
        canvas=reading.canvas,
        brief_text=loader.brief_text.gone_from(reading.text),
        unfinished=loader.unfinished,
        slow_requests=loader.slow_requests,
        is_loaded_twice=bool(options.held_timers or options.clock_stops_at),
        dependencies=dependencies_of(session, url, resources) if has_dependencies else None,
    )
