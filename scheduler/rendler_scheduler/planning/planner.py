"""Making the plan. Whatever is wrong with the input comes to light here, before a run exists."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

from rendler import urls
from rendler.errors import InputError
from rendler.model import FindingKind, Page
from rendler.plan import MAX_PAGES, CrawlOptions, Limit, Plan, Politeness, RenderOptions, Route
from rendler.scope import Mirror, Scope
from rendler.store.run import Run, is_run
from rendler_scheduler.core.events import Probe
from rendler_scheduler.planning import references
from rendler_scheduler.planning.lists import read_pairs, read_urls
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.sites import Sites
from rendler_scheduler.planning.views import choose_views


@dataclass(frozen=True)
class Start:
    plan: Plan
    pages: list[Page]
    cuts: list[Limit]
    probes: list[Probe]


def plan_run(options: RunOptions) -> Start:
    _check_sources(options)
    crawl = CrawlOptions(
        options.timeout,
        int(options.max_size * 1e6),
        options.max_redirects,
        options.user_agent,
        obey_robots=not options.ignore_robots,
        route=Route(options.proxy),
    )
    sites = Sites(crawl, options.crawl_delay)
    given = {name: sites.url_of(name) for name in options.seeds}
    listed = read_urls(options.urls) if options.urls else []
    pairs = read_pairs(options.pairs) if options.pairs else []
    with _earlier_run(options.against) as earlier:
        two_sided = bool(options.against or options.pairs)
        views = choose_views(options, two_sided=two_sided, earlier=earlier)
        if options.against and not earlier:
            sites.url_of(options.against, references.FOLDER_HOST)  # to refuse it before any request
        reached = {url: sites.reach(name, url) for name, url in given.items()}
        seeds = tuple(dict.fromkeys(reached.values()))
        mirror = Mirror()
        if earlier:
            mirror = references.recorded_mirror(earlier, seeds, listed)
            # If a seed now leads elsewhere, say to a login, the pages that it led to are missed.
            former = map(mirror.to_subject, earlier.plan.seeds)
            seeds += tuple(url for url in former if url in reached and url not in seeds)
        elif options.against:
            mirror = references.live_mirror(sites, options.against, reached, listed)

    listed = [url for url in dict.fromkeys(map(mirror.to_subject, listed)) if _wanted(url, options)]
    entries: list[tuple[str | None, str]]
    entries = [(reference, url) for reference, url in pairs if _wanted(url, options)] or [
        (mirror.to_reference(url) if two_sided else None, url) for url in seeds or listed
    ]
    if not entries:
        raise InputError("--include and --exclude leave none of the listed pages.")
    plan = Plan(
        views=views,
        seeds=seeds,
        extra_urls=tuple(listed if seeds else ()),
        scope=Scope(urls.folders(seeds), options.include, options.exclude, mirror),
        folders=sites.folders,
        earlier_run=str(earlier.folder.resolve()) if earlier else None,
        max_pages=options.max_pages or (MAX_PAGES if seeds else None),
        max_pages_is_default=options.max_pages is None,
        max_depth=options.depth,
        politeness=Politeness(options.per_host, options.crawl_delay),
        crawl=crawl,
        render=RenderOptions(
            options.timeout, options.delay, options.mask, options.hide, route=crawl.route
        ),
        ignore=tuple(map(FindingKind, options.ignore)),
        keep=options.keep,
        check=options.check,
    )
    pages = [
        Page(number, url, 0, reference, listed=not seeds)
        for number, (reference, url) in enumerate(entries[: plan.max_pages])
    ]
    return Start(plan, pages, [Limit.MAX_PAGES] * (len(pages) < len(entries)), sites.probes)


def _check_sources(options: RunOptions) -> None:
    if not (options.seeds or options.urls or options.pairs):
        raise InputError("Nothing to check. Give a URL or a folder, --urls FILE or --pairs FILE.")
    if options.pairs and (options.seeds or options.urls or options.against):
        raise InputError("--pairs names all pages on both sides. Give no URL, --urls or --against.")


def _earlier_run(against: str | None) -> contextlib.AbstractContextManager[Run | None]:
    if against and "://" not in against and is_run(Path(against)):
        return Run(Path(against))
    return contextlib.nullcontext()


def _wanted(url: str, options: RunOptions) -> bool:
    included = any(re.search(pattern, url) for pattern in options.include or [""])
    return included and not any(re.search(pattern, url) for pattern in options.exclude)
