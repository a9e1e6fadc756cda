"""What a run makes of a folder that holds a single-page app."""

import pytest

from rendler.common.errors import InputError
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import plan_run
from rendler_scheduler.planning.single_page_apps import unrouted_app
from tests.support.site import page

APP = page('<nav>Home About</nav><div id="root"></div><script src="/app.js"></script>')


@pytest.fixture
def plan_of(tmp_path):
    def plan_of(files, **options):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return plan_run(RunOptions(seeds=(str(tmp_path),), on_cluster=True, **options), None).plan

    return plan_of


def test_spa_needs_a_page_to_fall_back_on(plan_of):
    with pytest.raises(InputError, match=r"--spa needs an index\.html"):
        plan_of({"app.html": APP}, spa=True)


def test_a_bad_rule_is_a_warning_that_fails_no_check(plan_of):
    plan = plan_of({"index.html": APP, "_redirects": "/a"})
    assert "line 1, is left out" in plan.warnings[0]
    assert not plan.notes


def test_another_site_is_not_checked_in_the_folders_place(plan_of, site):
    site.routes["/"] = page()
    with pytest.raises(InputError, match=f"sends / to {site.url}/"):
        plan_of({"index.html": APP, "_redirects": f"/* {site.url}/:splat 301!"})


@pytest.mark.parametrize(
    ("index", "absent", "spa", "is_suggested"),
    [
        (APP, "about", False, True),
        (APP, "about", True, False),
        (APP, "price.pdf", False, False),
        (APP, "about.html", False, False),
        (page("Hello"), "about", False, False),
        (APP + "<p>An article." * 30, "about", False, False),
    ],
)
def test_spa_is_suggested_where_it_fits(plan_of, tmp_path, index, absent, spa, is_suggested):
    plan = plan_of({"index.html": index}, spa=spa)
    assert unrouted_app(plan, [plan.seeds[0] + absent]) == (str(tmp_path) if is_suggested else None)
