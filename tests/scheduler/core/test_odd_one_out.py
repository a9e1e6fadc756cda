"""The further comparisons that tell whether the first browser is the odd one out."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rendler.model.blame import reported
from rendler.model.findings import Verdict
from rendler.model.views import Viewport
from rendler_executors.messages import CompareResult, CompareTask, Failure, RenderTask, recast
from tests.scheduler.core.test_properties import UNRULY, stir
from tests.support.ballots import THREE, judged, views_of
from tests.support.world import World, plan_for

HOME = "http://a.test/"
C, F, W = (view.label for view in THREE)
GONE = {"logo": None}


class Browsers(World):
    def __init__(self, faults, views=THREE, failing=()):
        self.faults, self.failing = faults, failing
        super().__init__({HOME: []}, plan_for(HOME, views=views))

    def result_of(self, task):
        if not isinstance(task, CompareTask):
            return super().result_of(task)
        if (pair := (task.reference.view, task.subject.view)) in self.failing:
            return Failure(task.task_id, "It broke.")
        comparison = judged(*pair, self.faults)
        more_takes = int(bool(comparison.findings) and not task.subject_retakes)
        return recast(comparison, CompareResult, task_id=task.task_id, more_takes=more_takes)

    def blamed(self):
        assert self.verdicts() == {"/": Verdict.DIFFER}
        return [each.views for each in reported(self.records[0])]

    def compared(self):
        tasks = (each for each in self.launched if isinstance(each, CompareTask))
        return {(each.reference.view, each.subject.view) for each in tasks}


def test_only_the_blame_is_stored_and_it_costs_no_render():
    world = Browsers({C: GONE})
    assert world.blamed() == [(C,)]
    assert len(world.compared()) == 6
    assert set(world.records[0].comparisons) == {(C, F), (C, W), (F, C)}
    assert sum(isinstance(each, RenderTask) for each in world.launched) == 6


def test_a_bug_in_another_browser_or_one_of_two_costs_no_comparison():
    world, two = Browsers({W: GONE}), Browsers({C: GONE}, THREE[:2])
    assert (world.blamed(), world.compared()) == ([(W,)], {(C, F), (C, W)})
    assert (two.blamed(), two.compared()) == ([(F,)], {(C, F)})


def test_each_viewport_has_its_own_vote():
    views = views_of("chromium", "firefox", "webkit", sizes=(Viewport(), Viewport(390, 844)))
    world = Browsers({"chromium 390x844": GONE, F: GONE}, views)
    assert world.blamed() == [("chromium 390x844",), (F,)]


def test_a_further_comparison_that_fails_leaves_the_findings_with_their_subjects():
    assert Browsers({C: GONE}, failing={(W, F)}).blamed() == [(F,), (W,)]


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_the_blame_outlasts_restarts_duplicates_and_lost_tasks(random):
    world = Browsers({C: GONE, W: {"menu": "red"}})
    stir(world, [move for move in UNRULY if move not in ("fail", "hang")] + ["restart"], random)
    assert world.blamed() == [(C,), (W,)]
    assert set(world.recorded.values()) == {1}
