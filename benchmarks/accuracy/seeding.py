"""Making a site's cases from its pages."""

import contextlib
import random
import sys
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.seed_faults import KINDS, choose_fault
from benchmarks.accuracy.seed_noise import choose_noise, choose_renamed, choose_wrapped
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.tab import Tab, changed_pixels
from benchmarks.accuracy.versions import Version
from rendler.browser.drivers.connection import CommandError
from rendler.model.views import BrowserType
from rendler.vdom import Rect

MAX_HEIGHT = 6_000
MIN_ELEMENTS = 12  # Fewer, and it is a redirect or a stub.


def seed_site(
    site: str,
    root: Path,
    pages: Iterable[str],
    *,
    turn: int = 0,
    kinds: Sequence[str] = KINDS,
    engines: Sequence[BrowserType] = (BrowserType.CHROMIUM, BrowserType.FIREFOX),
) -> Generator[Case, None, None]:
    """Kinds take turns, from `turn` on. One that a page cannot have stays first in line."""
    line = [kinds[(turn + index) % len(kinds)] for index in range(len(kinds))]
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(CaseServer({site: root}))
        tabs = [stack.enter_context(contextlib.closing(Tab(engine))) for engine in engines]
        for number, page in enumerate(pages):
            try:
                case = _seed_page(Case(f"{site}-{number:02}", site, page), root, line, server, tabs)
            except (OSError, CommandError) as error:
                print(f"{site}: {page} is left out: {error!r}", file=sys.stderr)
                for tab in tabs:
                    tab.close()
                continue
            if case and case.fault:
                line.remove(case.fault.kind)
                line.append(case.fault.kind)
                yield case


def _seed_page(
    case: Case, root: Path, kinds: Sequence[str], server: CaseServer, tabs: Sequence[Tab]
) -> Case | None:
    url, first = server.url(case, Version.ORIGINAL), tabs[0]
    extent = first.open(url)
    if extent.height > MAX_HEIGHT or extent.elements < MIN_ELEMENTS:
        return None
    for tab in tabs[1:]:
        tab.open(url)
    name = f"{case.site}/{case.page}"
    attempts = (choose_fault(kind, tabs, random.Random(f"{name} {kind}")) for kind in kinds)
    if not (chosen := next(filter(None, attempts), None)):
        return None
    fault, box = chosen
    chance = random.Random(name)
    noise = choose_noise(first, box if fault.target else None, chance)
    release = replace(
        case,
        wrapped=choose_wrapped(first, fault.target, noise, chance),
        renamed=choose_renamed(first, root, chance),
    )
    is_changed = release.wrapped or release.renamed
    if is_changed and _looks_the_same(first, server.url(release, Version.RELEASE)):
        case = release
    return replace(case, fault=fault, noise=noise)


def _looks_the_same(tab: Tab, url: str) -> bool:
    """Whether the page at this URL has the very pixels of the one that is open."""
    extent = tab.rest()
    page = Rect(0, 0, extent.width, extent.height)
    before = tab.pixels(page)
    other = tab.open(url)
    is_same_size = (other.width, other.height) == (page.w, page.h)
    return is_same_size and not changed_pixels(before, tab.pixels(page), 0)
