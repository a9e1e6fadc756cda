"""Which states the core makes, and their verdicts."""

import pytest
from msgspec.structs import replace

from rendler.model.findings import Verdict
from rendler.model.plan import Limit, RenderOptions
from rendler.model.reasons import Why
from rendler.model.states import Acted, Action, Control, NamedState, State, Step, Target
from rendler.model.views import Side, View, Viewport
from rendler.web.scope import Mirror
from rendler_executors.messages import RenderTask
from tests.support.world import TWO_SIDES, World, plan_for

NEW, OLD = "http://new.test/", "http://old.test/"
WEB = {
    site + path: [NEW + "a", NEW + "b", NEW + "dead"]
    for site in (NEW, OLD)
    for path in ("", "a", "b")
}
MENU = State("menu", (Step(Action.CLICK, "button.menu"),))
DONE = Acted((Target("button", "Menu"),), has_opened=True)
GONE = Acted((), *Why.TARGET_ABSENT())


def control(label, key=None, path=None, **more):
    return Control(label, 0, "button", path or label, Action.CLICK, key or label, **more)


class Acting(World):
    """`controls` and `acted` are functions of a render task."""

    def __init__(self, controls=lambda _: (), acted=lambda _: DONE, views=TWO_SIDES, **options):
        self.controls, self.acted = controls, acted
        super().__init__(WEB, plan_for(NEW, views=views, mirror=Mirror(((NEW, OLD),)), **options))

    def result_of(self, task):
        result = super().result_of(task)
        if not isinstance(task, RenderTask):
            return result
        controls = tuple(self.controls(task)) if task.options.explores else ()
        return replace(result, controls=controls, acted=task.options.state and self.acted(task))

    def states(self):
        self.finish()
        return {
            x.page.name.removeprefix(NEW[:-1]): x for x in self.records.values() if x.page.state
        }


def exploring(controls, **options):
    return Acting(controls, render=RenderOptions(explores=True), **options)


def test_states_come_after_the_pages_that_loaded_and_do_not_count_as_pages():
    world = Acting(states=(NamedState(MENU, "^/(a|dead|$)"),), max_pages=4)
    assert list(world.states()) == ["/ [menu]", "/a [menu]"]
    assert (len(world.records), world.cuts) == (6, set())


def test_a_state_is_limited_to_its_viewport():
    views = (*TWO_SIDES, *(View(viewport=Viewport(390, 844), side=side) for side in Side))
    world = Acting(views=views, states=(NamedState(replace(MENU, settings=("390x844",)), "/b"),))
    (record,) = world.states().values()
    assert set(record.captures) == {"chromium 390x844", "chromium 390x844 reference"}
    assert record.outcome.verdict is Verdict.MATCH


@pytest.mark.parametrize(
    ("reference", "subject", "verdict", "said"),
    [
        (DONE, GONE, "differ", "The button “Menu” is gone, so the step “click button.menu” fails."),
        (GONE, DONE, "differ", "The button “Menu” is not there on the reference, so the step"),
        (GONE, GONE, "error", "The step “click button.menu” failed: its element is not there."),
    ],
)
def test_a_step_that_fails_is_a_finding_on_one_side_and_an_error_on_both(
    reference, subject, verdict, said
):
    world = Acting(
        acted=lambda task: subject if NEW in task.url else reference,
        states=(NamedState(MENU, "/a"),),
    )
    (record,) = world.states().values()
    (comparison,) = record.comparisons.values()
    assert record.outcome.verdict == verdict
    assert (comparison.reason or comparison.findings[0].message).startswith(said)


@pytest.mark.parametrize("acted", [GONE, replace(DONE, has_opened=False)])
def test_a_control_that_shows_nothing_on_either_side_is_skipped_and_no_match(acted):
    world = exploring(
        lambda task: [] if task.options.state else [control("Menu")], acted=lambda _: acted
    )
    assert [x.outcome.verdict for x in world.states().values()] == [Verdict.SKIPPED]


def test_a_state_whose_executor_has_ignored_its_steps_is_no_match():
    (record,) = Acting(acted=lambda _: None, states=(NamedState(MENU, "/a"),)).states().values()
    assert record.outcome.verdict is Verdict.UNCHECKED


def header_and_tabs(task):
    if task.options.state:
        return [control("Tea")] * (task.options.state.name == "Menu")
    return [control("Menu"), control("Reviews", key=task.url[-1])]


def test_a_shared_control_is_explored_once_and_what_it_discloses_in_turn():
    names = ["/ [Reviews]", "/ [Menu]", "/a [Reviews]", "/b [Reviews]", "/ [Menu > Tea]"]
    assert list(exploring(header_and_tabs).states()) == names


def test_a_restart_at_any_moment_makes_the_same_states():
    world = exploring(header_and_tabs)
    while not world.core.is_done:
        world.succeed(*world.offer()[:1])
        world.restart()
    assert list(world.states()) == list(exploring(header_and_tabs).states())


def test_a_shared_control_is_explored_again_where_one_side_has_other_content():
    def controls(task):
        return (
            []
            if task.options.state
            else [control("Menu", "broken" if task.url == NEW + "b" else None)]
        )

    assert list(exploring(controls).states()) == ["/ [Menu]", "/b [Menu]"]


def test_controls_are_paired_by_label_or_else_by_place():
    def controls(task):
        if task.options.state or not task.url.endswith("/"):
            return []
        if NEW in task.url:
            return [control("Help", path="2"), control("Navigation", path="1")]
        return [control("Menu", path="1"), control("Help", path="3"), control("Old", path="2")]

    targets = {
        name: x.page.state.steps[0].target for name, x in exploring(controls).states().items()
    }
    renamed = {name: each.has_other_labels for name, each in targets.items()}
    assert renamed == {"/ [Help]": False, "/ [Navigation]": True, "/ [Old]": False}


def test_the_limit_leaves_shared_controls_to_other_pages_and_names_the_pages_that_it_cuts():
    def controls(task):
        own = [control("One"), control("Two")] * task.url.endswith("/")
        return (
            [] if task.options.state else [control("Menu"), control("Guess", is_guess=True), *own]
        )

    world = exploring(controls, max_states=1)
    assert list(world.states()) == ["/ [One]", "/a [Menu]", "/b [Guess]"]
    assert (world.cuts, world.cut_patterns) == ({Limit.MAX_STATES}, (NEW,))
