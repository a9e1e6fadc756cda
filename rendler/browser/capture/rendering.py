"""What a loaded page gives: its reading, its screenshot and the evidence of its faults."""

from dataclasses import dataclass
from typing import NamedTuple

from rendler.browser.capture.dependencies import Dependencies, dependencies_of
from rendler.browser.capture.examining import examine
from rendler.browser.capture.loading import Loader, check_document
from rendler.browser.capture.reading import MAX_WIDTH, Reader, Reading
from rendler.browser.capture.settle import command
from rendler.browser.capture.styles import read_styles
from rendler.browser.capture.summarizing import summarize
from rendler.browser.capture.sweeping import Sweep
from rendler.browser.drivers.session import (
    Session,
)
from rendler.browser.drivers.stitching import Shot
from rendler.browser.faults.evidence import Evidence
from rendler.common.wording import shorten
from rendler.model.captures import MAX_TITLE, Resource
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Explanation
from rendler.model.views import Box, Viewport
from rendler.substitutes.summary import Summary
from rendler.web import urls

MAX_HEIGHT = 500_000
MAX_PIXELS = 1280 * MAX_HEIGHT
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
    vdom: str
    vdom_milliseconds: float
    links: tuple[str, ...]
    masks: tuple[Box, ...]
    widgets: tuple[Box, ...]
    resources: tuple[Resource, ...]
    browser: str
    fonts: str
    brief_text: dict[str, int]
    unfinished: Explanation | None
    slow_requests: dict[str, bool]
    is_loaded_twice: bool
    viewport: Viewport  # at which it is laid out, which a device may show shrunk
    evidence: Evidence | None = None  # with `finds_faults`
    summary: Summary | None = None  # with a screenshot
    dependencies: Dependencies | None = None  # with `keeps_cache_key`
    styles: str | None = None  # with `keeps_styles`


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


def screenshot(session: Session, reading: Reading, viewport: Viewport, seconds: float) -> bytes:
    area = Box(-reading.left, 0, *_size_of_picture(reading))
    return session.screenshot(Shot(area, viewport, reading.stops, reading.needs_scrolling), seconds)


def _size_of_picture(reading: Reading) -> tuple[int, int]:
    width = min(reading.width, MAX_WIDTH)
    return width, min(reading.height, MAX_HEIGHT, MAX_PIXELS // width)


def capture(loaded: Loaded) -> Rendering:
    session, url, viewport, options, loader = loaded
    allowance = max(options.timeout, _STEP_SECONDS)
    session.connection.allow(allowance)
    styles = read_styles(session) if options.keeps_styles else None
    sweeps = options.sweeps and options.finds_faults and not viewport.device
    evidence = Sweep(session, url, viewport, options).run() if sweeps else None
    session.connection.allow(allowance)
    resources, is_all_listed = session.resources(), not session.traffic.has_unlisted()
    check_document(session.traffic)
    command(session, "freeze")
    viewport = session.hold_layout(viewport)
    reading = Reader(session, options).read()
    summary = summarize(session) if options.picture else None
    png = screenshot(session, reading, viewport, allowance) if options.picture else b""
    if options.finds_faults and not evidence:
        evidence = examine(session, options, viewport.width, png, reading.left)
    session.connection.allow(_STEP_SECONDS)
    has_dependencies = options.keeps_cache_key and is_all_listed
    return Rendering(
        url=loaded.document_url,
        png=png,
        cut=_size_of_picture(reading) != (reading.width, reading.height),
        left=reading.left,
        title=shorten(reading.title, MAX_TITLE),
        text=reading.text,
        crawler_text=reading.crawler_text,
        unplaced=urls.canonical_links(reading.unplaced),
        vdom=reading.vdom,
        vdom_milliseconds=reading.vdom_milliseconds,
        links=urls.page_links([*reading.links, *loader.later_links]),
        masks=reading.masks,
        widgets=reading.widgets,
        resources=resources,
        browser=session.version,
        fonts=session.fonts,
        viewport=viewport,
        evidence=evidence,
        summary=summary,
        styles=styles,
        brief_text=loader.brief_text.gone_from(reading.text),
        unfinished=loader.unfinished,
        slow_requests=loader.slow_requests,
        is_loaded_twice=bool(options.held_timers or options.clock_stops_at),
        dependencies=dependencies_of(session, url, resources) if has_dependencies else None,
    )
