"""What a run is to do: its options, parsed once and kept in the run folder for `resume`."""

import functools
from enum import StrEnum

from msgspec import Struct, field
from msgspec.structs import replace

from rendler import __version__
from rendler.auth.login import LoginNeeds
from rendler.model.approvals import Approvals
from rendler.model.captures import Visit
from rendler.model.findings import FindingKind
from rendler.model.pages import Page
from rendler.model.states import MAX_STATES, NamedState, State
from rendler.model.views import BrowserType, ColorScheme, Scrollbars, Side, View
from rendler.web import urls
from rendler.web.scope import Scope
from rendler.web.storybook import is_story
from rendler.web.trackers import is_counter

ATTEMPTS = 3
TAKES_WITHOUT_NOISE = 4  # the most, as long as nothing has been seen to vary
MAX_TAKES = 6
MAX_PAGES = 1000
PER_HOST = 2
TIMEOUT = 30.0
MAX_MEGABYTES = 50
MAX_REDIRECTS = 10
LOCALE = "en-US"
LOCALE_PATTERN = r"^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?\Z"  # BCP 47, without variants
USER_AGENT = f"Rendler/{__version__} (site rendering checker)"


class Keep(StrEnum):
    ALL = "all"
    PROBLEMS = "problems"


class DumpFormat(StrEnum):
    """The value is a file's suffix."""

    TEXT = "vdom"
    JSON = "json"


class Limit(StrEnum):
    """An option that can cut a run short."""

    MAX_PAGES = "--max-pages"
    DEPTH = "--depth"
    MAX_STATES = "--max-states"

    @property
    def leaves_out(self) -> str:
        return "states" if self is Limit.MAX_STATES else "pages"


class Route(Struct, frozen=True):
    """How requests reach the live web, and which are refused."""

    proxy: str | None = None  # HOST:PORT of an HTTP proxy
    public_only: bool = False  # loopback, private and link-local addresses are refused
    allowed_hosts: tuple[str, ...] = ()  # HOST or HOST:PORT, which are not refused
    private_sites: tuple[str, ...] = ()  # host names whose own pages are refused nothing
    proxy_resolves: bool = False  # a name that is not known here is left to the proxy
    insecure: bool = False  # certificates are not checked
    blocked: tuple[str, ...] = ()  # patterns of URLs
    blocks_beacons: bool = False
    authorities: str = ""  # certificates as PEM, which are trusted beside the public ones

    @property
    def opens_https(self) -> bool:
        """Whether it needs more of an https request than its host, or checks the server itself."""
        return self.insecure or bool(self.authorities or self.blocked)

    def for_page(self, url: str) -> "Route":
        name = urls.hostname(url)
        return replace(
            self,
            public_only=self.public_only and name not in self.private_sites,
            blocks_beacons=self.blocks_beacons and not is_counter(name),
        )


def languages_of(locale: str) -> list[str]:
    return list(dict.fromkeys([locale, locale.partition("-")[0]]))


class CrawlOptions(Struct, frozen=True):
    timeout: float = TIMEOUT
    max_bytes: int = MAX_MEGABYTES * 1_000_000
    max_redirects: int = MAX_REDIRECTS
    user_agent: str = USER_AGENT
    obey_robots: bool = True
    route: Route = Route()
    skips_destructive: bool = False  # links that look as if they log out or delete
    locale: str = LOCALE
    keeps_hops: bool = False  # for --record


class RenderOptions(Struct, frozen=True):
    timeout: float = TIMEOUT
    delay: float = 0
    mask: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    scripts: bool = True
    picture: bool = True
    user_agent: str | None = None  # None: the browser's own
    record: bool = False
    crawler_text: bool = False
    unrolls: bool = True  # a page that scrolls inside an element; no other crawler does
    scrollbars: Scrollbars = Scrollbars.NONE
    seed: int | None = None  # for the page's random numbers
    clock: float | None = None  # the page's time as it begins to load; None: the real one
    is_replay: bool = False  # then its secure random numbers are seeded too
    is_interactive: bool = False  # its clock runs in real time
    held_timers: tuple[str, ...] = ()  # timers that a first load showed to repeat for ever
    clock_stops_at: float | None = None  # in ms, before a timer that leaves the page
    route: Route = Route()
    wait_for: tuple[str, ...] = ()
    script: str = ""  # JavaScript that prepares each page
    reuses_tab: bool = False  # one that an earlier page left no state in, with its HTTP cache
    keeps_cache_key: bool = field(default=False, name="notes_basis")  # for --changed-only
    color_scheme: ColorScheme = ColorScheme.LIGHT
    locale: str = LOCALE
    finds_faults: bool = False
    sweeps: bool = False  # it finds them at every width, as for `lint`
    keeps_styles: bool = False  # for the search for causes
    keeps_panes: bool = False  # a picture of all that they hold
    explores: bool = False  # it lists the controls that disclose something
    state: State | None = None  # which it brings the page into

    @property
    def languages(self) -> list[str]:
        return languages_of(self.locale)

    @property
    def has_steps(self) -> bool:
        return bool(self.state and self.state.steps)

    def in_view(self, view: View) -> "RenderOptions":
        scheme, locale = view.color_scheme or self.color_scheme, view.locale or self.locale
        return replace(self, color_scheme=scheme, locale=locale)

    def in_replay(self, visit: Visit) -> "RenderOptions":
        return replace(
            self,
            record=False,
            clock=visit.page_clock,
            seed=visit.seed,
            is_replay=True,
            crawler_text=visit.has_crawler_text,
            unrolls=not visit.has_crawler_picture,  # Other crawlers' pictures are not unrolled.
            scrollbars=visit.scrollbars,
        )


class Politeness(Struct, frozen=True):
    per_host: int | None = None  # None: PER_HOST, and no limit on loopback
    crawl_delay: float | None = None  # None: what robots.txt asks for


class ArchiveFiles(Struct, frozen=True):
    paths: tuple[str, ...]  # absolute
    index: str  # relative to the run folder


class Plan(Struct, frozen=True, kw_only=True, dict=True):
    views: tuple[View, ...]  # references first
    seeds: tuple[str, ...] = ()  # after their redirects; none for a list alone
    extra_urls: tuple[str, ...] = ()  # a list beside seeds: checked if the crawl has missed them
    list_digest: str = ""  # SHA-256 of the file of --urls or --pairs, which no export may replace
    scope: Scope = Scope()
    folders: dict[str, str] = {}  # made-up host -> the local folder that it serves
    spa: bool = False  # a folder's index.html answers for the pages that have no file
    earlier_run: str | None = None  # the run folder that holds the reference
    changed_only: bool = False  # a page that no change can reach is rendered on one side only
    archives: dict[Side, ArchiveFiles] = {}  # the sides that are replayed
    against_crawl: bool = False  # the reference is what the subject's archive stored at crawl time
    viewports_as_archived: bool = False  # a page's stored picture overrides the view's size
    notes: tuple[str, ...] = ()  # on what of the input is left out; they fail --check
    sample_note: str | None = None  # the one of those that does not; None in format 1
    warnings: tuple[str, ...] = ()  # on faults of the input that leave nothing unchecked
    max_pages: int | None = None
    max_pages_is_default: bool = False
    max_depth: int | None = None
    states: tuple[NamedState, ...] = ()
    max_states: int | None = None  # None: MAX_STATES
    politeness: Politeness = Politeness()
    crawl: CrawlOptions = CrawlOptions()
    render: RenderOptions = RenderOptions()
    login: LoginNeeds = LoginNeeds()
    # The other side cannot be given this clock and seed, so later takes get others to show noise.
    varies_takes: bool = False
    ignore: tuple[FindingKind, ...] = ()
    keep: Keep = Keep.ALL
    check: bool = False
    approvals: Approvals = Approvals()
    rejected: frozenset[str] = frozenset()  # the names of the pages that its review rejected
    dumps: DumpFormat | None = None  # with this, the run's product is a VDOM file for each page

    @property
    def sides(self) -> tuple[Side, ...]:
        return tuple(dict.fromkeys(view.side for view in self.views))

    @property
    def subject_views(self) -> tuple[View, ...]:
        return tuple(view for view in self.views if view.side is Side.SUBJECT)

    @property
    def is_from_pairs_file(self) -> bool:
        """Each page names its own reference, so no mirror relates the two sides."""
        return Side.REFERENCE in self.sides and not (self.scope.mirror.bases or self.archives)

    @property
    def reusing_side(self) -> Side | None:
        """The side that takes the other's capture of a page that is the same on both."""
        if self.earlier_run:
            return Side.SUBJECT if self.changed_only else None
        is_live = Side.REFERENCE in self.sides and all(map(self.is_live, self.sides))
        return Side.REFERENCE if is_live else None

    @property
    def is_qa(self) -> bool:
        return Side.SUBJECT in self.archives

    @property
    def most_states(self) -> int:
        return self.max_states or MAX_STATES

    @property
    def is_of_screenshots(self) -> bool:
        """Both sides are `folders` of PNGs, and no browser is used."""
        return self.views[0].browser.engine is BrowserType.NONE

    @property
    def is_lint(self) -> bool:
        return self.render.sweeps

    @property
    def unread(self) -> tuple[str, ...]:
        """The notes on input that was left out without the user asking for that."""
        return tuple(each for each in self.notes if each != self.sample_note)

    @property
    def can_outvote(self) -> bool:
        """Whether there are browsers enough for the first to be the odd one out."""
        settings = [view.setting for view in self.views]
        return Side.REFERENCE not in self.sides and max(map(settings.count, settings)) > 2

    @functools.cached_property
    def blamable_views(self) -> tuple[View, ...]:
        """The first browser is among them if it can be outvoted, or have a fault of its own."""
        if self.can_outvote or self.render.finds_faults:
            return self.subject_views
        references = {reference for reference, _ in self.pairs()}
        return tuple(view for view in self.subject_views if view not in references)

    def asks_for(self, page: Page) -> bool:
        """Whether it is a seed, a state or in a list, and not only linked to."""
        return bool(page.listed or page.state) or not page.depth or page.url in self._extra_urls

    @functools.cached_property
    def _extra_urls(self) -> frozenset[str]:
        return frozenset(self.extra_urls)

    def is_unlinked(self, page: Page) -> bool:
        """Whether a sitemap or a list has it, and the crawl did not reach it."""
        return page.listed and bool(self.seeds) and not (page.state or is_story(page.url))

    def for_page(self, page: Page) -> "Plan":
        """With only the views that a state is limited to."""
        if not page.state or (settings := page.state.settings) is None:
            return self
        return replace(self, views=tuple(x for x in self.views if x.setting in settings))

    def via(self, route: Route) -> "Plan":
        crawl, render = replace(self.crawl, route=route), replace(self.render, route=route)
        return replace(self, crawl=crawl, render=render)

    def audits(self, reference: View) -> bool:
        """Whether this reference is a replay of the archive that is being checked, too."""
        return self.is_qa and reference.side is Side.SUBJECT

    def is_live(self, side: Side) -> bool:
        return side not in self.archives and not self.is_stored(side)

    def is_stored(self, side: Side) -> bool:
        """Whether its captures exist already, and so cannot be taken again."""
        is_kept = self.earlier_run is not None or self.against_crawl
        return self.is_of_screenshots or (side is Side.REFERENCE and is_kept)

    def pairs(self) -> tuple[tuple[View, View], ...]:
        """The (reference, subject) views to compare."""
        if Side.REFERENCE in self.sides:
            return tuple((replace(v, side=Side.REFERENCE), v) for v in self.subject_views)
        first = self.views[0].browser
        return tuple((replace(v, browser=first), v) for v in self.views if v.browser != first)
