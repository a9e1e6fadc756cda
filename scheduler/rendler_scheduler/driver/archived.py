"""What an archive can answer without a browser: where a page leads, and what its crawl stored."""

import contextlib
import functools
import gzip
from datetime import datetime
from email.message import Message

from msgspec.structs import replace

from rendler.archive import references
from rendler.archive.blocks import take
from rendler.archive.index import FIRST_LACKING_ID, ArchivedPage, Index, Stored
from rendler.archive.recorded import Recorded
from rendler.archive.replay import Archives
from rendler.model.captures import Capture, Visit
from rendler.model.pages import PAGE_TYPES, Crawl, Found, Page
from rendler.model.reasons import Explanation, Why
from rendler.model.views import Side, View
from rendler.store.run import Run
from rendler.web import urls
from rendler.web.challenges import is_challenge, is_titled_as_one
from rendler_executors.messages import CrawlResult, CrawlTask, RenderResult, RenderTask, recast

_TITLE_REACH = 8192  # bytes


class ArchivedPages:
    def __init__(self, run: Run) -> None:
        self._plan, self._blobs = run.plan, run.blobs
        self._archives = Archives(run.folder, run.plan.archives.values())
        self._stored = functools.lru_cache(8)(self._read_stored)

    def close(self) -> None:
        self._archives.close()

    def index_of(self, side: Side) -> Index:
        return self._archives.index(self._plan.archives[side].index)

    def answer(
        self, task: CrawlTask | RenderTask, page: Page, side: Side
    ) -> CrawlResult | RenderResult:
        source = Side.SUBJECT if self._plan.against_crawl else side
        name = self._plan.archives[source].index
        index = self._archives.index(name)
        is_listed = source is Side.SUBJECT and page.id < FIRST_LACKING_ID
        entry = index.page(page.id) if is_listed else index.find_page(task.url)
        if isinstance(task, RenderTask):
            assert entry
            capture = self._capture(index, self._stored(name, entry), task)
            return recast(capture, RenderResult, task_id=task.task_id, image_url=None)
        # A reference may hold the page without listing it, and is then taken at its nearest.
        taken = entry.timestamp if entry else page.timestamp
        time = datetime.fromisoformat(taken).timestamp() if taken else datetime.now().timestamp()
        visit = Visit(name, time, entry.page_id if entry else None)
        crawl = self._follow(index, task.url, visit, entry.title if entry else "")
        if entry and crawl.found is Found.ABSENT and crawl.status is None:
            crawl = _with_the_crawls_failure(crawl, self._stored(name, entry))
        if side is source and crawl.found is Found.PAGE:
            stored = self._stored(name, entry) if entry else Stored({}, None, None, [])
            views = (view for view in self._plan.views if view.side is side)
            visits = {view.label: self._visit(visit, stored, view) for view in views}
            crawl = replace(crawl, visits=visits, resources=stored.resources)
        return recast(crawl, CrawlResult, task_id=task.task_id)

    def _read_stored(self, name: str, entry: ArchivedPage) -> Stored:
        return self._archives.index(name).stored(entry)

    def _follow(self, index: Index, start: str, visit: Visit, title: str) -> Crawl:
        url = start
        for _ in range(self._plan.crawl.max_redirects + 1):
            crawl = Crawl(url=start, title=title, redirect=url if url != start else None)
            if not (answer := index.lookup("GET", url, at=visit.time, page_id=visit.page_id)):
                clause, why = (index.explain_missing(url) or Why.NOT_ARCHIVED)()
                return crawl.without_page(Found.ABSENT, Explanation(f"{clause.capitalize()}.", why))
            with contextlib.closing(answer.body) as body:
                refusal = take(body, _TITLE_REACH) if answer.status >= 400 else b""
            headers, status = Message(), answer.status
            for name, value in answer.headers:
                headers[name] = value
            crawl = replace(crawl, status=status)
            raw = str(headers.get("Location", "")).encode("latin-1", "replace")
            location, media_type = raw.decode(errors="replace"), headers.get_content_type()
            if 300 <= status < 400 and location and (target := urls.canonical(location, url)):
                url = target
            elif status >= 400:
                is_check = is_challenge(title, "") or is_titled_as_one(refusal)
                is_check = is_check or "cf-mitigated" in headers
                rule = Why.ARCHIVED_BOT_CHECK if is_check else Why.ARCHIVED_STATUS
                return crawl.without_page(Found.of_error(status), rule(status=status))
            elif status in (204, 205) or status >= 300:
                return crawl.without_page(Found.OTHER, Why.NO_CONTENT(status=status))
            elif "Content-Type" in headers and media_type not in PAGE_TYPES:
                return crawl.without_page(Found.OTHER, Why.MEDIA_TYPE(type=media_type))
            else:
                return crawl
        return Crawl(url=start).without_page(Found.FAILED, Why.ARCHIVED_LOOP())

    def _choose(self, stored: Stored, view: View) -> Recorded | references.Foreign | None:
        any_size = self._plan.against_crawl and self._plan.viewports_as_archived
        return references.choose(stored, view, self._plan.render.in_view(view), any_size=any_size)

    def _visit(self, visit: Visit, stored: Stored, view: View) -> Visit:
        unanswered = tuple(each.url for each in stored.resources or () if each.status is None)
        has_text = self._plan.against_crawl and stored.text is not None and not stored.own
        visit = replace(visit, unanswered=unanswered, has_crawler_text=has_text)
        if (chosen := self._choose(stored, view)) and chosen.viewport != view.viewport:
            visit = replace(visit, viewport=chosen.viewport)
        if isinstance(chosen, references.Foreign) and self._plan.against_crawl:
            visit = replace(visit, has_crawler_picture=True, scrollbars=chosen.scrollbars)
        if isinstance(chosen, Recorded):
            visit = replace(visit, time=chosen.time, page_id=chosen.page_id)
            visit = replace(visit, seed=chosen.seed, clock=chosen.clock)
        return visit

    def _capture(self, index: Index, stored: Stored, task: RenderTask) -> Capture:
        put = self._blobs.put
        capture = Capture(view=task.view.label, url=task.url, resources=stored.resources or ())
        if stored.text is not None and not stored.own:
            text = stored.text.encode(errors="replace")
            capture = replace(capture, text=put(text, ".txt"), crawler_text=put(text, ".all.txt"))
        match self._choose(stored, task.view):
            case references.Foreign(png, is_screen=is_screen):
                return replace(capture, image=put(png, ".png"), is_screen=is_screen)
            case Recorded() as own if references.is_image(png := index.payload(own.image) or b""):
                words, dump = index.payload(own.text), index.payload(own.vdom)
                valid = words and words.decode(errors="replace").encode()
                return replace(
                    capture,
                    image=put(png, ".png"),
                    text=None if valid is None else put(valid, ".txt"),
                    vdom=put(gzip.compress(dump, 1, mtime=0), ".vdom.gz") if dump else None,
                    browser=own.browser,
                    fonts=own.fonts,
                    masks=own.masks,
                    widgets=own.widgets,
                    cut=own.cut,
                )
            case chosen if chosen or references.are_unreadable(stored):
                return capture.failed_with(Why.DAMAGED_PICTURE())
        return capture


def _with_the_crawls_failure(crawl: Crawl, stored: Stored) -> Crawl:
    """A page that never reached the crawler is not one that the archive has lost."""
    for each in stored.resources or ():
        if each.url == (crawl.redirect or crawl.url) and each.failed:
            if each.status:
                return crawl.without_page(crawl.found, Why.ARCHIVED_STATUS(status=each.status))
            return crawl.without_page(crawl.found, Why.ARCHIVED_NO_ANSWER(detail=each.error))
    return crawl
