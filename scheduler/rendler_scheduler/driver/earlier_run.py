"""An earlier run as the reference: its records answer crawl and render tasks."""

import functools

from msgspec.structs import replace

from rendler.model.captures import BLOB_FIELDS, CacheKey
from rendler.model.pages import Crawl, Found, Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Why
from rendler.model.views import Side
from rendler.store.blobs import BlobFolder
from rendler.store.run import Run
from rendler.web import urls
from rendler_executors.messages import CrawlResult, CrawlTask, RenderResult, RenderTask, recast


class EarlierRun:
    def __init__(self, run: Run, plan: Plan, blobs: BlobFolder) -> None:
        """`plan` and `blobs` are the new run's, which gets copies so that it stands alone."""
        self.run, self._plan, self._blobs = run, plan, blobs
        self._adopt_shared = functools.cache(functools.partial(blobs.adopt, run.blobs))
        self._saw_everything = run.is_finished and not run.has_cut_pages()

    def answer(self, task: CrawlTask | RenderTask, page: Page) -> CrawlResult | RenderResult:
        if isinstance(task, CrawlTask):
            crawl = self._state_crawl(task.url, page) if page.state else self._crawl(task.url)
            return recast(crawl, CrawlResult, task_id=task.task_id)
        record = self._captured(self.run.find(task.url, page.state_name))
        assert record, "only what the earlier run found to be a page is rendered"
        capture = record.captures[replace(task.view, side=Side.SUBJECT).label]
        if capture.controls:
            names = {each.state_name for each in self.run.pages_at(record.page.url)}
            controls = (
                replace(x, has_stored_state=x.state_name(page.state) in names)
                for x in capture.controls
            )
            capture = replace(capture, controls=tuple(controls))
        if any(
            (x.image, x.panes_image) != (capture.image, capture.panes_image)
            for x in record.retakes.get(capture.view, ())
        ):
            capture = replace(
                capture, cache_key=CacheKey(uncacheable="it changes from one load to the next")
            )
        capture = replace(capture, traffic=None, crawler_text=None, reused=False, not_reused=None)
        if self.run.plan.is_lint:  # Its faults are those of other widths, with their own pictures.
            capture = replace(capture, faults=None, minor_faults=())
        copies = {
            field: self._blobs.adopt(self.run.blobs, name)
            for field in BLOB_FIELDS
            if (name := getattr(capture, field))
        }
        return recast(
            capture,
            RenderResult,
            task_id=task.task_id,
            view=task.view.label,
            image_url=self._blobs.url(copies["image"]),
            stylesheets={url: self._adopt_shared(x) for url, x in capture.stylesheets.items()},
            **copies,
        )

    def _crawl(self, url: str) -> Crawl:
        record = self.run.find(url)
        if record is None and self._saw_everything:
            return Crawl(url=url).without_page(Found.ABSENT, Why.NOT_FOUND_EARLIER())
        if record is None or record.outcome is None:
            return Crawl(url=url).without_page(Found.UNKNOWN, Why.NOT_REACHED_EARLIER())
        crawl = replace(record.crawls[Side.SUBJECT], delay=0, visits={})
        if crawl.found is Found.FAILED:
            return replace(crawl, found=Found.ABSENT)
        if crawl.found is Found.PAGE and not self._captured(record):
            return crawl.without_page(Found.UNKNOWN, Why.NO_PICTURE_EARLIER())
        return crawl

    def _state_crawl(self, url: str, page: Page) -> Crawl:
        record = self._captured(self.run.find(url, page.state_name))
        views = self._plan.for_page(page).subject_views
        if record and all(view.label in record.captures for view in views):
            return replace(record.crawls[Side.SUBJECT], delay=0, visits={})
        return Crawl(url=url).without_page(Found.UNKNOWN, Why.STATE_NOT_EARLIER())

    def _captured(self, record: PageRecord | None) -> PageRecord | None:
        """The record that holds this page's pictures: its own, or its redirect's."""
        crawl = record.crawls.get(Side.SUBJECT) if record else None
        if record and crawl and crawl.redirect and not record.captures:
            record = self.run.find(urls.untracked(crawl.redirect))
        if record is None:
            return None
        views = self.run.plan.for_page(record.page).subject_views
        captures = (record.captures.get(view.label) for view in views)
        return record if all(capture and capture.image for capture in captures) else None
