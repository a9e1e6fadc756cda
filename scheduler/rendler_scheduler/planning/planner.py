"""Making the plan. Whatever is wrong with the input comes to light here, before a run exists."""

import contextlib
import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from rendler.auth.login import Login
from rendler.common.errors import InputError
from rendler.model.approvals import Approvals
from rendler.model.captures import SEED
from rendler.model.findings import FindingKind
from rendler.model.pages import Page
from rendler.model.plan import (
    MAX_PAGES,
    ArchiveFiles,
    CrawlOptions,
    Keep,
    Limit,
    Plan,
    Politeness,
    RenderOptions,
    Route,
)
from rendler.model.states import NamedState
from rendler.model.views import BrowserType, Side, View
from rendler.report.standing import rejected_names
from rendler.store.run import Run, is_run
from rendler.web import urls
from rendler.web.scope import Mirror, Scope
from rendler_scheduler.core.events import Probe
from rendler_scheduler.planning import references
from rendler_scheduler.planning.indexes import Indexes
from rendler_scheduler.planning.lists import ListFile
from rendler_scheduler.planning.logins import log_in, with_login_needs
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.preferences import preferences
from rendler_scheduler.planning.sites import Sites
from rendler_scheduler.planning.trust import after_redirects, guarded
from rendler_scheduler.planning.views import choose_views, refuse_grids


@dataclass(frozen=True)
class Start:
    plan: Plan
    pages: list[Page]
    cuts: list[Limit]
    probes: list[Probe]
    login: Login | None = None


def plan_run(options: RunOptions, indexes: Indexes) -> Start:
    _check_sources(options)
    sites = Sites(_crawl_options(options), options.crawl_delay, spa=options.spa)
    given = {name: sites.url_of(name) for name in options.seeds}
    file = ListFile(path) if (path := options.urls or options.pairs) else None
    listed = file.urls() if file and options.urls else []
    pairs = file.pairs() if file and options.pairs else []
    with earlier_run(options.against) as earlier:
        two_sided = bool(options.against or options.pairs)
        views = choose_views(options, two_sided=two_sided, earlier=earlier)
        basic = basic_plan(options, views, earlier)
        archived = [] if earlier else references.archive_files(options.against)
        if options.changed_only and (archived or not two_sided):
            raise InputError(
                "--changed-only needs --against with an earlier run, a site or a folder."
            )
        if archived or options.record:
            refuse_grids(views)
        archives: dict[Side, ArchiveFiles] = {}
        named = [*given.values(), *(url for pair in pairs for url in pair)]
        if options.against and not (earlier or archived):
            named.append(sites.url_of(options.against, references.FOLDER_HOST))
        reported = listed if file and file.is_sitemap else []
        route = guarded(basic.crawl.route, named if reported else named + listed, reported)
        subjects = [*given.values()] or [url for _, url in pairs] or listed
        basic = with_login_needs(basic.via(route), options, subjects, named + listed)
        basic = replace(basic, folders=sites.folders, spa=options.spa)
        login = log_in(basic, options)
        basic = _with_clock(basic, earlier, login, has_archive=bool(archived))
        sites.use(basic, login)
        reached = {url: sites.reach(name, url) for name, url in given.items()}
        seeds = tuple(dict.fromkeys(reached.values()))
        mirror = Mirror()
        if earlier:
            mirror = references.recorded_mirror(earlier, seeds, listed)
            # If a seed now leads elsewhere, say to a login, the pages that it led to are missed.
            former = map(mirror.to_subject, earlier.plan.seeds)
            seeds += tuple(url for url in former if url in reached and url not in seeds)
        elif archived:
            archives[Side.REFERENCE], index = indexes.open(archived)
            mirror = references.archived_mirror(index, seeds or listed)
            basic = replace(basic, notes=tuple(index.notes()))
        elif options.against:
            mirror = references.live_mirror(sites, options.against, reached, listed)

    route = after_redirects(route, reached, named + listed)
    basic = basic.via(route)
    sites.use(basic, login)
    scope = Scope(urls.folders(seeds), options.include, options.exclude, mirror)
    if options.sitemap:
        mapped, notes = _mapped(sites, seeds, scope)
        listed, basic = listed + mapped, replace(basic, notes=(*basic.notes, *notes))
    listed = [
        url for url in dict.fromkeys(map(mirror.to_subject, listed)) if is_wanted(url, options)
    ]
    stories = {seed: _stories(sites, seed, mirror, basic) for seed in seeds}
    firsts = [
        url
        for seed in seeds
        for url in stories[seed] or [seed]
        if url == seed or is_wanted(url, options)
    ]
    entries: list[tuple[str | None, str]]
    entries = [(reference, url) for reference, url in pairs if is_wanted(url, options)] or [
        (mirror.to_reference(url) if two_sided else None, url)
        for url in (firsts if seeds else listed)
    ]
    if not entries:
        raise InputError("--include and --exclude leave none of the listed pages.")
    plan = replace(
        basic,
        seeds=seeds,
        extra_urls=tuple(listed if seeds else ()),
        scope=scope,
        list_digest=file.digest if file else "",
        warnings=sites.warnings,
        archives=archives,
        max_pages=options.max_pages or (MAX_PAGES if not all(stories.values()) else None),
    )
    pages = [
        Page(number, url, 0, reference, listed=url not in seeds)
        for number, (reference, url) in enumerate(entries[: plan.max_pages])
    ]
    return Start(plan, pages, [Limit.MAX_PAGES] * (len(pages) < len(entries)), sites.probes, login)


def _stories(sites: Sites, seed: str, mirror: Mirror, plan: Plan) -> list[str]:
    """With those that only a live reference has."""
    own = sites.stories(seed)
    if not (own and Side.REFERENCE in plan.sides and plan.is_live(Side.REFERENCE)):
        return own
    return list(
        dict.fromkeys([*own, *map(mirror.to_subject, sites.stories(mirror.to_reference(seed)))])
    )


def _with_clock(plan: Plan, earlier: Run | None, login: Login | None, *, has_archive: bool) -> Plan:
    """All pages begin at one time and with one seed: the earlier run's, if there is one."""
    before = earlier.plan.render if earlier else None
    clock = (before and before.clock) or int(time.time())
    # A script must know when its login's token has expired.
    has_tokens = login and login.has_session and not login.allows_login_pages
    render = replace(plan.render, seed=SEED, clock=None if has_tokens else clock)
    has_grid = any(view.browser.engine is BrowserType.GRID for view in plan.views)
    is_unlike = before is not None and (before.seed, before.clock) != (render.seed, render.clock)
    return replace(plan, render=render, varies_takes=has_grid or has_archive or is_unlike)


def _mapped(sites: Sites, seeds: tuple[str, ...], scope: Scope) -> tuple[list[str], list[str]]:
    """The sitemaps' pages that are in scope, and notes on what is left out."""
    found, notes = sites.sitemaps(seeds)
    pages = [urls.untracked(url) for url in found if scope.contains(url)]
    if found and not pages:
        notes.append(f"All pages in the sitemaps are out of scope, such as {found[0]}")
    return pages, notes


def basic_plan(options: RunOptions, views: tuple[View, ...], earlier: Run | None) -> Plan:
    """All that does not depend on where the pages come from."""
    schemes, locales = preferences(options, earlier)
    crawl = replace(_crawl_options(options), locale=locales.usual)
    render = RenderOptions(options.timeout, options.delay, options.mask, options.hide)
    return Plan(
        views=views,
        earlier_run=str(earlier.folder.resolve()) if earlier else None,
        changed_only=options.changed_only,
        max_pages=options.max_pages,
        max_pages_is_default=options.max_pages is None,
        max_depth=options.depth,
        states=_states(options.state, views),
        max_states=options.max_states,
        politeness=Politeness(options.per_host, options.crawl_delay),
        crawl=crawl,
        render=replace(
            render,
            record=options.record,
            route=crawl.route,
            wait_for=options.wait_for,
            script=options.script,
            color_scheme=schemes.usual,
            locale=crawl.locale,
            finds_faults=True,
            sweeps=options.lints,
            keeps_styles=True,
            keeps_panes=not options.lints,
            explores=options.explore,
        ),
        ignore=tuple(map(FindingKind, options.ignore)),
        keep=options.keep,
        check=options.check,
        approvals=options.approvals or Approvals(),
        rejected=rejected_names(earlier) if earlier else frozenset(),
    )


def _states(given: Sequence[NamedState], views: Sequence[View]) -> tuple[NamedState, ...]:
    def limited(named: NamedState) -> NamedState:
        fitting = (view.setting for view in views if str(view.viewport) in named.viewports)
        settings = tuple(dict.fromkeys(fitting)) if named.viewports else None
        return replace(named, state=replace(named.state, settings=settings))

    for name, number in Counter(each.state.name for each in given).items():
        if number > 1:
            raise InputError(f"{number} states are named “{name}”. Give each a name of its own.")
    return tuple(map(limited, given))


def _crawl_options(options: RunOptions) -> CrawlOptions:
    return CrawlOptions(
        options.timeout,
        int(options.max_size * 1e6),
        options.max_redirects,
        options.user_agent,
        obey_robots=not options.ignore_robots,
        keeps_hops=options.record,
        route=Route(
            options.proxy.address if options.proxy else None,
            allowed_hosts=options.allow_host,
            proxy_resolves=True,
            insecure=options.insecure,
            authorities=options.ca,
            blocked=options.block,
            blocks_beacons=not options.allow_beacons,
        ),
    )


def _check_sources(options: RunOptions) -> None:
    if not (options.seeds or options.urls or options.pairs):
        raise InputError("Nothing to check. Give a URL or a folder, --urls FILE or --pairs FILE.")
    if options.sitemap and not options.seeds:
        raise InputError("--sitemap needs the URL of a site. For a sitemap's file, use --urls.")
    if options.record and options.keep is Keep.PROBLEMS:
        raise InputError("--record needs every page's picture. Leave out --keep problems.")
    if options.record and options.changed_only:
        raise InputError("--record needs every page in a browser. Leave out --changed-only.")
    if options.pairs and (options.seeds or options.urls or options.against):
        raise InputError("--pairs names all pages on both sides. Give no URL, --urls or --against.")


def earlier_run(against: str | None) -> contextlib.AbstractContextManager[Run | None]:
    if against and "://" not in against and is_run(Path(against)):
        return Run(Path(against))
    return contextlib.nullcontext()


def is_wanted(url: str, options: RunOptions) -> bool:
    included = any(re.search(pattern, url) for pattern in options.include or [""])
    return included and not any(re.search(pattern, url) for pattern in options.exclude)
