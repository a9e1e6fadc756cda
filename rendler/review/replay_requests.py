"""A replay's requests: each page is answered from its own visit, and has its own counts."""

import socket
from collections import Counter

from msgspec import Struct

from rendler.archive.replay import Ask, Replayer
from rendler.common.errors import RendlerError
from rendler.model.captures import Match, Resource
from rendler.net.blocking import is_blocked
from rendler.net.upstream import Request, Response
from rendler.review.replay_target import ReplayPage, ReplayTarget
from rendler.web import urls
from rendler.web.trackers import is_tracker

_LISTED = 200
_FAILED, _TRACKER = "failed in the crawl too", "tracker"
_REMARKS: list[str] = [Match.MISSING, Match.LOOSE, _FAILED, _TRACKER]


class Counts(Struct, frozen=True):
    """Of URLs. As in `rendler qa`, a tracker or what the crawl did not get is not `missing`."""

    total: int = 0
    missing: int = 0
    loose: int = 0
    listed: tuple[tuple[str, str], ...] = ()  # a remark and a URL, for those that are not exact


class ReplayRequests:
    """The proxy's upstream."""

    def __init__(self, ask: Ask, target: ReplayTarget) -> None:
        self._ask, self._target = ask, target
        self._page: ReplayPage | None = target.page  # that was last asked for, if the run has it
        self._replayer = Replayer(ask, target.page.visit)
        self._shown = self._coming = [self._replayer]
        self._leftovers: set[str | None] = set()  # what only the page before asked for, as it left

    def respond(self, request: Request) -> Response:
        return self._replayer.respond(request)

    def connect(self, host: str, port: int) -> socket.socket:
        return self._replayer.connect(host, port)

    def on_navigation(self, url: str, *, is_redirect: bool) -> None:
        if not is_redirect:
            self._coming, self._page, self._leftovers = [], None, set()
        if self._page is None:
            self._page = self._target.page_at(url)
            self._replayer = Replayer(self._ask, (self._page or self._target.page).visit)
            self._coming.append(self._replayer)

    def on_arrival(self) -> None:
        self._shown = self._coming

    def on_request(self, url: str) -> None:
        (self._leftovers.add if self._is_leaving else self._leftovers.discard)(urls.canonical(url))

    @property
    def _is_leaving(self) -> bool:
        """It stays so after a download, which never arrives."""
        return self._coming is not self._shown

    def counts(self, url: str) -> Counts:
        """For the page that the tab shows at this URL. Raises if the archive cannot be read."""
        replayers = dict.fromkeys([*self._shown, *self._coming])
        if trouble := next((each.trouble for each in replayers if each.trouble), None):
            raise RendlerError(f"The archive cannot be read: {trouble}")
        found = {x.url: x for each in replayers for x in each.annotate(())}
        resources = [x for x in found.values() if self._is_leaving or x.url not in self._leftovers]
        page = urls.canonical(url) or ""
        listed = [(self._remark(x, page), x.url) for x in resources if x.match is not Match.EXACT]
        listed.sort(key=lambda each: _REMARKS.index(each[0]))
        number = Counter(remark for remark, _ in listed)
        return Counts(
            len(resources), number[Match.MISSING], number[Match.LOOSE], tuple(listed[:_LISTED])
        )

    def _remark(self, resource: Resource, page: str) -> str:
        url, route = resource.url, self._target.plan.render.route
        if resource.match is Match.LOOSE:
            return Match.LOOSE
        if self._page and url in self._page.failed_in_crawl:
            return _FAILED
        is_harmless = url != page and (is_tracker(url, page) or is_blocked(url, route))
        return _TRACKER if is_harmless else Match.MISSING
