"""Findings with one cause, over all of a run's pages."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rendler.model.blame import with_views
from rendler.model.causes import Cause, surest
from rendler.model.findings import Finding
from rendler.model.plan import Plan

_NAMED_PAGES = 8


@dataclass(slots=True)
class Group:
    worst: Finding
    views: set[str] = field(default_factory=set)  # that have it, on any page
    pages: int = 0
    first_pages: list[int] = field(default_factory=list)
    last_page: int | None = None
    cause: Cause | None = None  # as sure as any page has it
    number: int = 0  # from 1, the worst first

    @property
    def rank(self) -> tuple[float, int, int]:
        return -self.worst.severity, -self.pages, self.first_pages[0]

    def in_words(self, plan: Plan) -> str:
        return with_views(self.worst.message, self.views, plan, is_fault=self.worst.is_fault)


class Groups:
    def __init__(self) -> None:
        self._by_id: dict[str | None, Group] = {}

    def add(self, page_id: int, views: Iterable[str], finding: Finding) -> Group:
        """A page's findings must come together."""
        group = self._by_id.setdefault(finding.problem or finding.kind, Group(finding))
        group.views.update(views)
        group.cause = surest(group.cause, finding.shown_cause)
        if finding.severity > group.worst.severity:
            group.worst = finding
        if group.last_page != page_id:
            group.pages, group.last_page = group.pages + 1, page_id
            group.first_pages += [page_id] * (group.pages <= _NAMED_PAGES)
        return group

    def ranked(self) -> list[Group]:
        """This also numbers them."""
        groups = sorted(self._by_id.values(), key=lambda group: group.rank)
        for number, group in enumerate(groups, 1):
            group.number = number
        return groups
