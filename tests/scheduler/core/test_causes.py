"""Which pages are searched for causes, and which take another's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rendler.model.causes import Cause, CauseKind
from rendler.model.findings import Verdict
from rendler.model.searches import SearchResult
from rendler.web.scope import Mirror
from rendler_executors.messages import CompareTask, Failure, RenderTask
from tests.scheduler.core.test_properties import UNRULY, stir
from tests.support.results import finding
from tests.support.world import TWO_SIDES, World, plan_for

HOME, OLD = "http://a.test/", "http://old.test/"
SHEET = f"{HOME}a.css"
RED = Cause(CauseKind.CSS, "h1 is red", SHEET, 3, confirmed=True, group="red")


class Release(World):
    """All its pages have one finding, and a stylesheet that has changed."""

    def __init__(self, pages=6, cause_of=lambda url: RED, has_own_changes=False, is_restyled=True):
        self.cause_of, self.has_own_changes, self.is_restyled = (
            cause_of,
            has_own_changes,
            is_restyled,
        )
        web = {
            f"{site}{name}": [f"{site}{number}" for number in range(1, pages)]
            for site in (HOME, OLD)
            for name in ["", *range(1, pages)]
        }
        super().__init__(web, plan_for(HOME, views=TWO_SIDES, mirror=Mirror(((HOME, OLD),))))

    def result_of(self, task):
        result = super().result_of(task)
        if isinstance(task, CompareTask):
            return replace(result, verdict=Verdict.DIFFER, findings=(finding("It is red."),))
        if not isinstance(task, RenderTask):
            return result
        if task.search:
            if (cause := self.cause_of(task.url)) is Failure:
                return Failure(task.task_id, "The browser crashed.")
            return replace(result, found=SearchResult((cause,)))
        side = task.view.side
        styles = {"styles": "styles", "styles_digest": side if self.has_own_changes else ""}
        sheets = {SHEET: side if self.is_restyled else "same"}
        return replace(result, image="image", stylesheets=sheets, **styles)

    def causes(self):
        assert set(self.verdicts().values()) == {Verdict.DIFFER}
        comparisons = (x for record in self.records.values() for x in record.comparisons.values())
        return [each.findings[0].cause for each in comparisons]

    @property
    def searches(self):
        return sum(isinstance(x, RenderTask) and x.search is not None for x in self.launched)


def test_an_edit_of_a_shared_stylesheet_is_sought_once_and_confirmed_on_all_pages():
    world = Release()
    assert (world.causes(), world.searches) == ([RED] * 6, 1)


@pytest.mark.parametrize(
    ("cause", "has_own_changes"),
    [(RED, True), (replace(RED, has_rival=True), False), (replace(RED, url=HOME), False)],
)
def test_a_page_that_could_have_another_cause_is_not_confirmed_untried(cause, has_own_changes):
    world = Release(cause_of=lambda _: cause, has_own_changes=has_own_changes)
    facts = [(each.group, each.confirmed) for each in world.causes()]
    assert (facts, world.searches) == ([("red", True)] * 3 + [("red", False)] * 3, 3)


def test_pages_with_different_causes_for_one_look_each_get_their_own():
    world = Release(14, lambda url: replace(RED, group=url, has_rival=True))
    assert [each and each.group for each in world.causes()] == [
        *list(world.outcomes())[:12],
        None,
        None,
    ]


def test_a_search_that_fails_is_not_repeated_and_changes_no_verdict():
    world = Release(cause_of=lambda _: Failure)
    assert (world.causes(), world.searches) == ([None] * 6, 1)


def test_nothing_is_sought_where_styles_and_scripts_are_as_they_were():
    world = Release(is_restyled=False)
    assert (world.causes(), world.searches) == ([None] * 6, 0)


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_causes_outlast_restarts_duplicates_and_lost_tasks(random):
    world = Release(pages=3)
    stir(world, [move for move in UNRULY if move not in ("fail", "hang")] + ["restart"], random)
    assert world.causes() == [RED] * 3
