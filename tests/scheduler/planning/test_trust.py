"""The address guard of a run. Nothing is dialled but the tests' own servers."""

import contextlib

import pytest

from rendler.common.errors import PageError, RendlerError
from rendler.model.plan import CrawlOptions, Route
from rendler.net import guard, live
from rendler.net.folders import Folders
from rendler_executors.crawl import CrawlExecutor
from rendler_executors.messages import CrawlTask
from rendler_scheduler.cli.run import run
from rendler_scheduler.cli.vdom.command import vdom
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import plan_run
from rendler_scheduler.planning.trust import guarded
from tests.support.site import page, redirect

PUBLIC, INSIDE = "http://public.test/", "http://inside.test/"


@pytest.fixture(autouse=True)
def _resolver(monkeypatch):
    """It marks the public host by how it spells the loopback address."""
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.1")
    monkeypatch.setattr(
        live, "resolve_name", lambda name: ["127.1" if name == "public.test" else "127.0.0.1"]
    )


def plan_of(*arguments):
    given = run.make_context("run", list(arguments), parent=None).params
    known = {name: given[name] for name in RunOptions.__dataclass_fields__ if name in given}
    return plan_run(RunOptions(**known), None).plan


@pytest.mark.parametrize(
    ("named", "reported", "is_guarded"),
    [
        ([INSIDE], [], {INSIDE: False}),
        ([], [INSIDE], {INSIDE: False}),
        ([PUBLIC], [], {PUBLIC: True, INSIDE: True}),
        ([PUBLIC, INSIDE], [], {PUBLIC: True, INSIDE: False}),
        ([], [PUBLIC, INSIDE], {PUBLIC: True, INSIDE: True}),
    ],
)
def test_only_public_or_unnamed_sites_are_kept_from_private_addresses(named, reported, is_guarded):
    route = guarded(Route(), named, reported)
    assert {url: route.for_page(url).public_only for url in is_guarded} == is_guarded


@pytest.mark.slow
def test_a_public_seed_leads_to_a_private_host_only_if_it_is_allowed(site, other_site):
    seed, inside = (
        f"http://public.test:{site.server_port}/",
        f"inside.test:{other_site.server_port}",
    )
    site.routes["/"], other_site.routes["/"] = redirect(f"http://{inside}/"), page()
    for allowed in ([], ["--allow-host", "inside.test:1"]):
        with pytest.raises(RendlerError, match=r"not a public one \(see --allow-host\)"):
            plan_of(seed, *allowed)
    assert other_site.visits == []
    plan = plan_of(seed, "--allow-host", inside.upper())
    assert plan.seeds == (f"http://{inside}/",)
    assert plan.render.route.public_only


@pytest.mark.slow
def test_a_private_seed_that_leads_to_a_public_site_is_guarded(site, other_site):
    end = f"http://public.test:{other_site.server_port}/"
    site.routes["/"], other_site.routes["/"] = redirect(end), page()
    assert plan_of(site.url).render.route.for_page(end).public_only


@pytest.mark.slow
def test_a_public_sites_sitemap_is_not_fetched_from_a_private_host(site, other_site):
    site.routes["/"], site.routes["/robots.txt"] = page(), f"Sitemap: {other_site.url}/map.xml"
    (note,) = plan_of(f"http://public.test:{site.server_port}/", "--sitemap").notes
    assert guard.REFUSAL in note
    assert other_site.visits == []


def test_a_name_that_turns_private_is_refused(site, monkeypatch):
    url = f"http://public.test:{site.server_port}/"
    options = CrawlOptions(route=guarded(Route(), [url]))
    monkeypatch.setattr(live, "resolve_name", lambda _: ["127.0.0.1"])
    with (
        contextlib.closing(CrawlExecutor(Folders.local({}))) as crawler,
        pytest.raises(PageError, match=guard.REFUSAL),
    ):
        crawler.run(CrawlTask("0-crwl", url, options))
    assert site.visits == []


@pytest.mark.parametrize("is_allowed", [False, True])
@pytest.mark.slow
def test_a_dump_of_a_public_page_is_guarded_too(site, other_site, tmp_path, is_allowed):
    inside = f"inside.test:{other_site.server_port}"
    site.routes["/"] = page(f'<img src="http://{inside}/secret">')
    given = [f"http://public.test:{site.server_port}/", "--output", str(tmp_path / "dump")]
    vdom.main([*given, *["--allow-host", inside] * is_allowed], standalone_mode=False)
    assert other_site.paths() == ["/secret"] * is_allowed
