"""A page's findings as they are reported: each once, with the views that it is blamed on.

A finding is blamed on its subject. Where the first browser is the odd one out, the page has one
more comparison, with that browser as its subject. Its findings restate those of the others, which
stay as they are, and go on deciding the verdict.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rendler.common.wording import listed
from rendler.model.findings import Comparison, Finding
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.views import Side

Place = tuple[str, int]  # a comparison's subject, and a finding's index in it


class Reported(NamedTuple):
    finding: Finding
    comparison: Comparison
    place: Place

    @property
    def views(self) -> tuple[str, ...]:
        return self.finding.blamed or (self.comparison.subject,)


def reported(record: PageRecord) -> list[Reported]:
    """The worst first."""
    found = [
        Reported(finding, each, (each.subject, index))
        for each in record.comparisons.values()
        for index, finding in enumerate(each.findings)
    ]
    restated = {place for each in found for place in each.finding.restates}
    kept = (each for each in found if each.place not in restated)
    return sorted(kept, key=lambda each: (-each.finding.severity, each.place))


def restatements(record: PageRecord) -> dict[Place, Reported]:
    """For each finding that is not reported itself, the one that is."""
    return {place: each for each in reported(record) for place in each.finding.restates}


def worst_in_words(found: Sequence[Reported], plan: Plan) -> str:
    """The first, with all views that have it on its element. It is for cards and rows, so short."""
    worst = found[0].finding
    alike = (
        x for x in found if (x.finding.group, x.finding.selector) == (worst.group, worst.selector)
    )
    views = {view for each in alike for view in each.views}
    return with_views(worst.message, views, plan, briefly=True)


def view_names(labels: Collection[str], plan: Plan, *, briefly: bool = False) -> str:
    """Such as "firefox and webkit, at 390x844". Empty if the run has only one to find things in.

    Briefly, a browser's name alone stands for all its viewports.
    """
    if len(plan.pairs()) == 1 and Side.REFERENCE in plan.sides:
        return ""
    if len(labels) == 1:
        return next(iter(labels))
    sizes: dict[str, list[str]] = {view.browser.label: [] for view in plan.views}
    for view in (each for each in plan.views if each.label in labels):
        sizes[view.browser.label].append(str(view.viewport))
    every, browsers = len({view.viewport for view in plan.views}), dict[str, list[str]]()
    for browser, some in sizes.items():
        is_plain = len(some) == every and (briefly or every == 1)
        if some:
            browsers.setdefault("" if is_plain else f", at {listed(some)}", []).append(browser)
    return "; ".join(listed(some) + at for at, some in browsers.items())


def with_views(message: str, labels: Collection[str], plan: Plan, *, briefly: bool = False) -> str:
    return ": ".join(filter(None, [view_names(labels, plan, briefly=briefly), message]))
