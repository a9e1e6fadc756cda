from types import SimpleNamespace

import pytest

from rendler.common.errors import InputError
from rendler.model.views import ColorScheme
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import basic_plan
from rendler_scheduler.planning.views import choose_views

LIGHT, DARK = ColorScheme


def seen(before=None, **given):
    """By each view's setting, what its pages are told."""
    earlier = before and SimpleNamespace(plan=plan_of(**before), folder="before")
    options = RunOptions(on_cluster=True, **given)
    views = choose_views(options, two_sided=True, earlier=earlier)
    plan = earlier.plan if earlier and not given else plan_of(**given)
    told = {view.setting: plan.render.in_view(view) for view in views}
    return {setting: (each.color_scheme, each.locale) for setting, each in told.items()}


def plan_of(**given):
    options = RunOptions(on_cluster=True, **given)
    return basic_plan(options, choose_views(options, two_sided=True, earlier=None), None)


def test_each_scheme_is_seen_in_each_locale_and_only_what_is_not_the_default_is_named():
    assert seen(color_scheme=(DARK, LIGHT), locale=("de", "en-US")) == {
        "1280x800 dark de": (DARK, "de"),
        "1280x800 dark": (DARK, "en-US"),
        "1280x800 de": (LIGHT, "de"),
        "1280x800": (LIGHT, "en-US"),
    }


def test_a_single_one_is_not_in_the_label():
    assert seen(color_scheme=(DARK,), locale=("de",)) == {"1280x800": (DARK, "de")}


def test_an_earlier_run_gives_its_schemes_and_one_of_them_can_be_chosen():
    both = {"color_scheme": (LIGHT, DARK)}
    assert seen(both) == seen(**both)
    assert seen(both, color_scheme=(DARK,)) == {"1280x800 dark": (DARK, "en-US")}
    with pytest.raises(InputError, match="has no pictures in chromium 1280x800 dark"):
        seen({"color_scheme": (LIGHT,)}, **both)
