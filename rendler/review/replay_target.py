"""What a replay is to repeat: one page in one view, as the analysis loaded it."""

import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from rendler.model.captures import Visit
from rendler.model.pages import PageRecord
from rendler.model.plan import ArchiveFiles, Plan, RenderOptions
from rendler.model.views import Side, View, Viewport
from rendler.store.run import Run
from rendler.web import urls


@dataclass(frozen=True)
class ReplayPage:
    id: int
    url: str
    addresses: frozenset[str]  # that, and where it has redirected to
    visit: Visit
    failed_in_crawl: frozenset[str]


@dataclass(frozen=True)
class ReplayTarget:
    folder: Path
    analysis: int
    plan: Plan
    view: View
    page: ReplayPage

    @property
    def archive(self) -> ArchiveFiles:
        return self.plan.archives[self.view.side]

    @property
    def viewport(self) -> Viewport:
        return self.page.visit.viewport or self.view.viewport

    @property
    def options(self) -> RenderOptions:
        return self.plan.render.in_view(self.view).in_replay(self.page.visit)

    def page_at(self, address: str) -> ReplayPage | None:
        """The run's page that a link leads to. Of several, the nearest in time."""
        if (url := urls.canonical(address)) is None:
            return None
        if url in self.page.addresses:
            return self.page
        with Run(self.folder, self.analysis) as run:
            pages = (x for x in run.pages_at(self.plan.scope.mirror.to_subject(url)) if not x.state)
            found = [_page(run.record(each), self.view, self.archive) for each in pages]
        return min(found, key=lambda x: abs(x.visit.time - self.page.visit.time), default=None)


def target_of(run: Run, record: PageRecord, subject: str) -> ReplayTarget:
    """In the archive's view that is the subject's, or is compared with it."""
    side = Side.SUBJECT if run.plan.is_qa else Side.REFERENCE
    views = [view for view in run.plan.views if view.side is side]
    view = next((x for x in views if replace(x, side=Side.SUBJECT).label == subject), views[0])
    page = _page(record, view, run.plan.archives[side])
    return ReplayTarget(run.folder, run.analysis, run.plan, view, page)


def _page(record: PageRecord, view: View, archive: ArchiveFiles) -> ReplayPage:
    """One that the analysis did not render has only its time."""
    url, taken = record.page.url_of(view.side), record.page.timestamp
    crawl, capture = record.crawls.get(view.side), record.captures.get(view.label)
    if crawl and view.label in crawl.visits:
        visit = replace(crawl.visits[view.label], index=archive.index)
    else:
        seconds = datetime.fromisoformat(taken).timestamp() if taken else time.time()
        visit = Visit(archive.index, seconds)
    addresses = {url, *(each.redirect for each in (crawl, capture) if each and each.redirect)}
    failed = (each.url for each in (crawl and crawl.resources) or () if each.failed)
    return ReplayPage(record.page.id, url, frozenset(addresses), visit, frozenset(failed))
