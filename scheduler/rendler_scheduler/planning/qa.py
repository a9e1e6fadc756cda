"""The plan for `rendler qa`: which pages of an archive, and the best reference that they have."""

import dataclasses
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import soupsieve
from msgspec.structs import replace

from rendler.archive.files import find_files
from rendler.archive.index import FIRST_LACKING_ID, ArchivedPage, Index
from rendler.archive.recorded import Recorded, read_recorded
from rendler.archive.references import stored_viewports
from rendler.browser.drivers import installed
from rendler.common.errors import InputError
from rendler.common.wording import count
from rendler.model.pages import Page
from rendler.model.plan import Limit
from rendler.model.views import BrowserType, Side, Viewport
from rendler_scheduler.planning import references
from rendler_scheduler.planning.indexes import Indexes
from rendler_scheduler.planning.logins import log_in, with_login_needs
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import Start, basic_plan, earlier_run, is_wanted
from rendler_scheduler.planning.sampling import sample
from rendler_scheduler.planning.trust import guarded
from rendler_scheduler.planning.views import choose_views, refuse_grids

LIVE = "live"
_LOOKED_AT = 12  # pages whose stored pictures say how the archive was made
_LONGEST_DELAY = 60


def plan_qa(files: Sequence[Path], options: RunOptions, indexes: Indexes) -> Start:
    against, size = options.against, options.sample
    with earlier_run(None if against == LIVE else against) as earlier:
        if earlier:
            references.check_has_pictures(earlier)
        elif against and against != LIVE and not Path(against).exists():
            raise InputError(
                f"--against {against} is neither `live`, an archive nor a run's folder."
            )
        others = find_files([Path(against)]) if against and against != LIVE and not earlier else []
        refuse_grids(choose_views(options, two_sided=True, earlier=earlier))  # before the indexing
        archive, index = indexes.open(files)
        archives = {Side.SUBJECT: archive}
        notes = index.notes()
        expected = earlier.page_urls() if earlier else iter(())
        if others:
            archives[Side.REFERENCE], other = indexes.open(others)
            notes += other.notes()
            expected = other.page_urls()
        found = list(index.pages())
        pages, cuts = _narrowed(found, _lacking(index, expected), options, notes)
        sample_note = ""
        if size and size < len(pages):
            notes.append(
                sample_note := f"This is a sample of {size:,} of {count(len(pages), 'page')}."
            )
            pages = sample(pages, size)
        if options.max_pages and options.max_pages < len(pages):
            pages, cuts = pages[: options.max_pages], [*cuts, Limit.MAX_PAGES]
        own = (found[page.id] for page in pages if page.id < FIRST_LACKING_ID)
        pictured = [each for each in own if each.has_screenshot]
        has_two = sum(len(each.split(",")) for each in options.browser) > 1
        against_crawl = not against and (not has_two or 2 * len(pictured) > len(pages))
        as_archived = against_crawl and not options.viewport
        if against_crawl and pictured:
            options = _as_it_was_made(options, index, pictured)
        two_sided = bool(against) or against_crawl
        views = choose_views(options, two_sided=two_sided, earlier=earlier)
        plan = replace(
            basic_plan(options, views, earlier),
            archives=archives,
            against_crawl=against_crawl,
            viewports_as_archived=as_archived and len(options.viewport) <= 1,
            notes=tuple(notes),
            warnings=tuple(index.warnings()),
            sample_note=sample_note,
        )
    if against == LIVE:
        plan = plan.via(guarded(plan.crawl.route, (), (page.url for page in pages)))
        plan = with_login_needs(plan, options, ())
    pages = [replace(page, reference_url=page.url if two_sided else None) for page in pages]
    return Start(plan, pages, cuts, [], log_in(plan, options))


def _lacking(index: Index, expected: Iterable[str]) -> Iterator[Page]:
    """The reference's other pages. Each has an id from its URL, which lasts through analyses."""
    for url in dict.fromkeys(expected):
        if not index.find_page(url):
            number = int.from_bytes(hashlib.sha256(url.encode()).digest()[:6])
            yield Page(FIRST_LACKING_ID + number, url, listed=True)


def _narrowed(
    found: Sequence[ArchivedPage], lacking: Iterable[Page], options: RunOptions, notes: list[str]
) -> tuple[list[Page], list[Limit]]:
    if not found:
        problem = (
            "The archive holds no pages: it has no list of them, and no HTML that answered 200."
        )
        raise InputError(" ".join([problem, *notes[:3]]))
    wanted = [
        Page(each.number, each.url, each.depth, listed=True, timestamp=each.timestamp)
        for each in found
        if is_wanted(each.url, options)
    ]
    pages = [each for each in wanted if options.depth is None or each.depth <= options.depth]
    if not pages:
        raise InputError(
            f"--include, --exclude and --depth leave none of the archive's "
            f"{count(len(found), 'page')}, such as {found[0].url}"
        )
    cuts = [Limit.DEPTH] * (len(pages) < len(wanted))
    if not cuts:
        pages += (each for each in lacking if is_wanted(each.url, options))
    return pages, cuts


def _as_it_was_made(
    options: RunOptions, index: Index, pictured: Sequence[ArchivedPage]
) -> RunOptions:
    """What the user has not given is taken from the stored pictures."""
    sizes: Counter[tuple[Viewport, ...]] = Counter()
    own: list[Recorded] = []
    for page in pictured[:: len(pictured) // _LOOKED_AT + 1]:
        stored = index.stored(page)
        sizes[tuple(stored_viewports(stored))] += 1
        own = own or read_recorded(stored.own)
    options = dataclasses.replace(options, viewport=options.viewport or sizes.most_common(1)[0][0])
    if not own:
        return options
    first = own[0]
    is_there = options.on_cluster or installed.find(BrowserType(first.engine))
    return dataclasses.replace(
        options,
        browser=options.browser or ((first.engine,) if is_there else ()),
        color_scheme=options.color_scheme or tuple(dict.fromkeys(x.color_scheme for x in own)),
        locale=options.locale or tuple(dict.fromkeys(x.locale for x in own)),
        delay=options.delay or min(max(first.delay, 0), _LONGEST_DELAY),
        mask=tuple(dict.fromkeys([*filter(_is_css, first.mask), *options.mask])),
        hide=tuple(dict.fromkeys([*filter(_is_css, first.hide), *options.hide])),
    )


def _is_css(text: str) -> bool:
    try:
        soupsieve.compile(text)
    except (soupsieve.SelectorSyntaxError, NotImplementedError):
        return False
    return True
