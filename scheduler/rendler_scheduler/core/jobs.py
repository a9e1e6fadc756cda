"""A job is one step on one page. Each attempt at it is a task, with an id of its own."""

from dataclasses import dataclass

from msgspec.structs import replace

from rendler import urls
from rendler.model import Look, PageRecord, Side, View
from rendler.plan import Plan
from rendler_executors.messages import CompareTask, CrawlTask, Kind, RenderTask, Task


@dataclass(slots=True)
class Job:
    kind: Kind
    record: PageRecord
    view: View  # a crawl uses only its side; for a comparison, the subject
    reference: View | None = None
    partners: tuple[View, ...] = ()  # of a render: the views that it will be compared with
    take: int = 1
    failures: int = 0
    place: str | None = None  # where it ran last
    shunned: frozenset[str] = frozenset()  # the places where it has failed
    shuns_until: float = 0

    @property
    def url(self) -> str:
        return self.record.page.url_of(self.view.side)

    @property
    def host(self) -> str | None:
        return None if self.kind is Kind.COMPARE else urls.host(self.url)

    @property
    def browser(self) -> str | None:
        return self.view.browser.label if self.kind is Kind.RENDER else None

    @property
    def look(self) -> Look:
        """What this render should look like, to be fairly compared with what the page has."""
        for partner in self.partners:
            if (capture := self.record.captures.get(partner.label)) and capture.image:
                is_same = partner.browser == self.view.browser
                return capture.look if is_same else Look(fonts=capture.fonts)
        return Look()

    def is_recalled(self, plan: Plan) -> bool:
        return plan.earlier_run is not None and self.view.side is Side.REFERENCE

    def start(self, task_id: str, plan: Plan) -> Task:
        if self.reference:
            # Links are of no use to a comparison, and can be most of a capture.
            before, after = (
                tuple(replace(each, links=()) for each in self.record.takes(view))
                for view in (self.reference, self.view)
            )
            return CompareTask(task_id, before[0], after[0], before[1:], after[1:], plan.ignore)
        if self.kind is Kind.RENDER:
            return RenderTask(task_id, self.url, self.view, plan.render)
        scope = None if self.record.page.listed else plan.scope
        return CrawlTask(task_id, self.url, plan.crawl, scope)
