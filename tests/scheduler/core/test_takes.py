"""A take that lacks what another has is replaced or left out, and is never taken for noise."""

import pytest
from msgspec.structs import replace

from rendler.model.captures import Resource
from rendler.model.plan import RenderOptions
from rendler.model.views import Side
from rendler.web.scope import Mirror
from rendler_executors.messages import CompareTask, RenderTask
from tests.support.world import TWO_SIDES, World, plan_for

HOME, OLD = "http://a.test/", "http://old.test/"
SCRIPT = Resource(f"{HOME}app.js", "script", 200)
WHOLE = {"text_length": 500, "resources": (SCRIPT,)}
POOR = [
    {**WHOLE, "text_length": 8},
    {**WHOLE, "resources": (replace(SCRIPT, status=404),)},
    {**WHOLE, "resources": (replace(SCRIPT, status=None, error="the connection broke off"),)},
    {**WHOLE, "unfinished": "it was still at work"},
]


class Loads(World):
    """The subject's first loads are these, and all others are whole."""

    def __init__(self, *loads, takes=2, **options):
        plan = plan_for(HOME, views=TWO_SIDES, mirror=Mirror(((HOME, OLD),)), **options)
        super().__init__({HOME: [], OLD: []}, plan)
        self.loads, self.takes_needed[HOME] = list(loads), takes

    def result_of(self, task):
        result = super().result_of(task)
        if not isinstance(task, RenderTask):
            return result
        is_given = task.view.side is Side.SUBJECT and self.loads
        return replace(result, **(self.loads.pop(0) if is_given else WHOLE))

    def tasks(self, kind):
        self.finish()
        return [each for each in self.launched if isinstance(each, kind)]

    def judged(self):
        last = self.tasks(CompareTask)[-1]
        return [is_whole(each) for each in (last.subject, *last.subject_retakes)]


def is_whole(take):
    return (take.text_length, take.resources, take.unfinished) == (500, (SCRIPT,), None)


@pytest.mark.parametrize("incomplete", POOR)
def test_an_incomplete_first_take_is_replaced(incomplete):
    world = Loads(incomplete, WHOLE, incomplete)
    assert world.judged() == [True, True]
    assert is_whole(world.records[0].captures[TWO_SIDES[1].label])


@pytest.mark.parametrize("incomplete", POOR)
def test_an_incomplete_later_take_is_left_out(incomplete):
    assert Loads(WHOLE, incomplete).judged() == [True, True]


def test_a_complete_take_is_not_noise_for_a_first_take_that_stays_incomplete():
    assert all(not each for each in Loads(POOR[0], WHOLE, *[POOR[0]] * 9).judged())


def test_a_temporary_failure_is_retaken_even_if_the_sides_would_match():
    busy = {**WHOLE, "resources": (replace(SCRIPT, status=503),)}
    assert Loads(busy, takes=1).judged() == [True, True]
    assert Loads(POOR[1], takes=1).judged() == [False]


def test_later_pages_are_told_of_a_long_poll_unless_it_was_seen_to_end():
    found = {**WHOLE, "slow_requests": {"poll": True, "api": True}}
    ended = {**WHOLE, "slow_requests": {"api": False}}
    renders = Loads(found, ended, takes=3).tasks(RenderTask)
    assert [each.long_polls for each in renders[::2]] == [(), ("poll", "api"), ("poll",)]


@pytest.mark.parametrize(("varies", "distinct"), [(False, 1), (True, 2)])
def test_takes_have_one_clock_and_seed_unless_the_other_side_cannot(varies, distinct):
    world = Loads(render=RenderOptions(clock=1000, seed=1), varies_takes=varies)
    assert len({(x.options.clock, x.options.seed) for x in world.tasks(RenderTask)}) == distinct
