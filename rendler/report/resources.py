"""A page's resources by type, good and bad: as the archive's crawl saw them, and in each view."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rendler.model.captures import Resource
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.views import Side

CRAWL = "crawl"


@dataclass
class Tally:
    good: list[Resource] = field(default_factory=list)  # 2xx and 3xx
    bad: list[Resource] = field(default_factory=list)


def resource_table(record: PageRecord, plan: Plan) -> dict[str, dict[str, Tally]]:
    """By column and type. A column is `CRAWL` or a view's label, and is there if it has data."""
    columns: dict[str, Iterable[Resource]] = {}
    crawl = record.crawls.get(Side.SUBJECT)
    if crawl and crawl.resources is not None:
        columns[CRAWL] = crawl.resources
    for view in plan.views:
        is_the_crawl = plan.against_crawl and view.side is Side.REFERENCE
        if (capture := record.captures.get(view.label)) and capture.resources and not is_the_crawl:
            columns[view.label] = capture.resources
    return {name: _by_type(resources) for name, resources in columns.items()}


def _by_type(resources: Iterable[Resource]) -> dict[str, Tally]:
    types: dict[str, Tally] = {}
    for resource in resources:
        tally = types.setdefault(resource.type, Tally())
        (tally.bad if resource.failed else tally.good).append(resource)
    return dict(sorted(types.items()))
