"""Making the further cases: faults that come late, lie in or beside noise, or replace the page."""

import contextlib
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.accuracy.cases import Case, Fault
from benchmarks.accuracy.seed_noise import choose_noise
from benchmarks.accuracy.seeding import MAX_HEIGHT, MIN_ELEMENTS
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.tab import Spot, Tab, changed_pixels
from benchmarks.accuracy.versions import Version
from benchmarks.accuracy.walls import WALLS
from rendler.model.views import BrowserType
from rendler.vdom import Rect

PANELS = (  # the keys of panels.js
    *("animated-chart", "count-up", "late-timer", "closed-shadow-root", "slow-api"),
    *("error-with-id", "amount-beside-time", "invisible-noise", "empty-canvas"),
    "label-before-canvas",
)
KINDS = (*PANELS, *WALLS)
_ATTEMPTS = 5


def seed_further(
    site: str,
    root: Path,
    pages: Iterable[str],
    kinds: Sequence[str],
    engines: Sequence[BrowserType] = (BrowserType.CHROMIUM, BrowserType.FIREFOX),
) -> Iterator[Case]:
    """One for each kind, on the next page that has room for it."""
    left = iter(pages)
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(CaseServer({site: root}))
        tabs = [stack.enter_context(contextlib.closing(Tab(engine))) for engine in engines]
        for kind in kinds:
            cases = (Case(f"{site}-{kind}", site, page, is_further=True) for page in left)
            if not (
                case := next(filter(None, (_seed(x, kind, server, tabs) for x in cases)), None)
            ):
                raise LookupError(f"No page of {site} has room for the fault {kind}.")
            yield case


def _seed(case: Case, kind: str, server: CaseServer, tabs: Sequence[Tab]) -> Case | None:
    extents = [tab.open(server.url(case, Version.ORIGINAL)) for tab in tabs]
    if extents[0].height > MAX_HEIGHT or extents[0].elements < MIN_ELEMENTS:
        return None
    if kind in WALLS:
        return replace(case, fault=Fault(kind, "", 0, 0))
    chance = random.Random(f"{case.site}/{case.page} {kind}")
    spots = tabs[0].ask("blocks", answer=list[Spot])
    for spot in chance.sample(spots, min(len(spots), _ATTEMPTS)):
        if spot.steps and all(_shows_a_panel(tab, spot) for tab in tabs):
            blamed = (*spot.steps[:-1], ("LIVE-PANEL", 1), ("DIV", 1))
            fault = Fault(kind, "", 0, 0, spot.steps, before=blamed, after=blamed)
            near = spot.box._replace(h=spot.box.h + 100)
            return replace(case, fault=fault, noise=choose_noise(tabs[0], near, chance))
    return None


def _shows_a_panel(tab: Tab, spot: Spot) -> bool:
    """Whether nothing covers or cuts off one that follows this element."""
    pictures = []
    for colour in ("red", "blue"):
        box = tab.ask("tryPanel", spot.steps, colour, answer=Rect | None)
        extent = tab.rest()
        if box and Rect(0, 0, extent.width, extent.height).contains(box):
            pictures.append(tab.pixels(box))
        tab.ask("undo")
    return len(pictures) == 2 and changed_pixels(*pictures, 0) >= 0.95 * box.area
