"""A made-up site, and what executors would answer about it."""

import functools
import gzip
import hashlib
import random
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from rendler.common.images import THUMBNAIL_SIZE
from rendler.model.captures import Resource
from rendler.model.findings import Finding, FindingKind, Scores, Verdict
from rendler.model.pages import Found, Page
from rendler.model.plan import Plan, Politeness, RenderOptions
from rendler.model.views import Box
from rendler.net.recording import Exchange
from rendler.net.upstream import Request
from rendler.store.blobs import BlobFolder
from rendler.store.traffic import TrafficStore
from rendler.web import urls
from rendler.web.scope import Scope
from rendler_executors.messages import (
    CompareResult,
    CompareTask,
    CrawlResult,
    CrawlTask,
    RenderResult,
    RenderTask,
    Result,
    Task,
)
from tests.support.pictures import png
from tests.support.runs import VIEWS

LINKS, _MENU, _CHILDREN = 30, 10, 10
_ASSETS = {"stylesheet": "css", "script": "js", "font": "woff2", "image": "svg"}
_SHARED = tuple(
    Resource(f"https://static.example.test/assets/{kind}s/{name}.5f3a9c1e.{suffix}", kind, 200)
    for kind, suffix in _ASSETS.items()
    for name in ("main", "vendor", "theme")
)
_BOX = Box(4, 6, 20, 12)
SHARED_FAULT = "footer"


@dataclass(frozen=True)
class Site:
    """1% of its pages differ, and 0.1% are dead. With several hosts, each has a seed."""

    pages: int
    hosts: int = 1
    is_listed: bool = False

    def url(self, number: int) -> str:
        host = f"https://www.site-{number % self.hosts}.example.test/"
        path = f"section-{number % 40}/on-some-subject-or-other-{number}.html"
        return host + path if number >= self.hosts else f"{host}index-{number}.html"

    def links(self, number: int) -> tuple[str, ...]:
        """The menu, another site, the page's children, and pages from anywhere."""
        first = number * _CHILDREN + 1
        own = list(range(first, min(first + _CHILDREN, self.pages)))
        anywhere = range(LINKS - _MENU - 1 - len(own))
        own += [(number * 7919 + step * 104_729) % self.pages for step in anywhere]
        return (*self._menu, f"https://social.test/share?page={number}", *map(self.url, own))

    @functools.cached_property
    def _menu(self) -> tuple[str, ...]:
        return tuple(map(self.url, range(min(_MENU, self.pages))))

    def start(self, *, records: bool = False) -> tuple[Plan, list[Page]]:
        count = self.pages if self.is_listed else self.hosts
        pages = [Page(number, self.url(number), listed=self.is_listed) for number in range(count)]
        seeds = () if self.is_listed else tuple(page.url for page in pages)
        plan = Plan(
            views=VIEWS,
            seeds=seeds,
            scope=Scope(urls.folders(seeds)),
            politeness=Politeness(per_host=1000 if self.hosts == 1 else None),
            render=RenderOptions(record=records),
        )
        return plan, pages


@dataclass(frozen=True)
class Stock:
    folder: Path
    sets: list[dict[str, str]]  # of a capture's blobs


def stock_up(folder: Path, sets: int = 499) -> Stock:
    """Captures take turns with these blobs, since writing each its own is an executor's work.

    The pictures are noise, and so compress no better than real pages.
    """
    blobs = BlobFolder(folder)
    made = []
    for number in range(sets):
        noise = Image.frombytes("RGB", (40, 25), random.Random(number).randbytes(3000))
        text = f"The words of page {number}.\n".encode() * 20
        request = Request("GET", f"https://www.example.test/{number}", (), b"")
        exchange = Exchange(1.7e9, request, 200, (("Content-Type", "text/html"),), text)
        made.append(
            {
                "image": blobs.put(png(noise), ".png"),
                "thumbnail": blobs.put(png(noise.resize(THUMBNAIL_SIZE)), ".png"),
                "text": blobs.put(text, ".txt"),
                "vdom": blobs.put(gzip.compress(text, mtime=0), ".vdom.gz"),
                "traffic": TrafficStore(blobs).put([exchange], RenderOptions()),
            }
        )
    return Stock(folder, made)


class Answers:
    def __init__(self, site: Site, blobs: list[dict[str, str]]) -> None:
        self._site, self._blobs = site, blobs
        self._links = functools.lru_cache(2048)(site.links)

    def to(self, task: Task) -> Result:
        if isinstance(task, CompareTask):
            return self._comparison(task, _number(task.subject.url))
        answer = self._crawl if isinstance(task, CrawlTask) else self._capture
        return answer(task, _number(task.url))

    def _crawl(self, task: CrawlTask, number: int) -> CrawlResult:
        if number % 1000 == 999 and number * _CHILDREN >= self._site.pages:
            dead = {"found": Found.ABSENT, "reason": "The server answered 404 Not Found."}
            return CrawlResult(task_id=task.task_id, url=task.url, status=404, **dead)
        facts = {"title": _title(number), "links": self._links(number)}
        return CrawlResult(task_id=task.task_id, url=task.url, status=200, **facts)

    def _capture(self, task: RenderTask, number: int) -> RenderResult:
        blobs = self._blobs[(2 * number + (task.view == VIEWS[0])) % len(self._blobs)]
        photos = f"https://static.example.test/media/{number}"
        return RenderResult(
            task_id=task.task_id,
            view=task.view.label,
            url=task.url,
            image_url=None,
            **(blobs if task.options.record else blobs | {"traffic": None}),
            title=_title(number),
            links=self._links(number),
            resources=(
                Resource(task.url, "document", 200),
                *_SHARED,
                Resource(f"{photos}/lead-1280.jpg", "image", 200),
                Resource(f"{photos}/author-96.jpg", "image", 404 if number % 200 == 77 else 200),
            ),
            browser=f"{task.view.browser.label} 150.0.7000.10",
            fonts="3f9a1c0d5e7b2a64",
        )

    def _comparison(self, task: CompareTask, number: int) -> CompareResult:
        findings = _findings(number) if number % 100 == 42 else ()
        return CompareResult(
            task_id=task.task_id,
            reference=task.reference.view,
            subject=task.subject.view,
            verdict=Verdict.DIFFER if findings else Verdict.MATCH,
            scores=Scores(1 - number % 997 / 9973, 1.0, 1 - number % 89 / 8999),
            findings=findings,
            more_takes=int(bool(findings) and not task.subject_retakes),
        )


def _findings(number: int) -> tuple[Finding, ...]:
    """One of its own, and one that the others have too."""
    message, group = f"“{_title(number)}” is missing.", hashlib.sha256(b"%d" % number).hexdigest()
    colour = "The footer has the colour #000000, not #333333."
    return (
        Finding(FindingKind.MISSING, message, _BOX, _BOX, "body > main > h1", 0.8, group[:8]),
        Finding(FindingKind.COLOR, colour, _BOX, _BOX, "body > footer", 0.3, SHARED_FAULT),
    )


def _title(number: int) -> str:
    return f"Article {number}, on some subject or other · The Site"


def _number(url: str) -> int:
    return int(url.rpartition("-")[2].removesuffix(".html"))
