"""Loading a page until it is ready for its screenshot."""

from collections.abc import Iterable

from msgspec.structs import replace

from rendler.auth.login import Login
from rendler.browser.capture.acting import Actor
from rendler.browser.capture.brief_text import BriefText
from rendler.browser.capture.preparing import check_logged_in, load_lazy_content, prepare
from rendler.browser.capture.settle import Settler
from rendler.browser.capture.stories import Progress, await_story, progress_of
from rendler.browser.capture.summarizing import summarize
from rendler.browser.capture.sweeping import first_viewport
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.drivers.traffic import Traffic
from rendler.common.errors import PageError
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Explanation, Why
from rendler.model.states import Acted
from rendler.model.views import Viewport
from rendler.net import guard
from rendler.substitutes.summary import Summary
from rendler.web import urls
from rendler.web.storybook import is_story
from rendler.web.trackers import is_tracker

_CODE = ("script", "stylesheet")
_AFTER_PLAY = 500  # ms, so that a toast which a story has brought up is still there


class Loader:
    """Some slow timers cannot be run to their end: a carousel's, or one that navigates away.

    That shows only once they have fired. The page is then loaded again, with those held back.
    """

    def __init__(
        self,
        session: Session,
        url: str,
        viewport: Viewport,
        options: RenderOptions,
        long_polls: Iterable[str],
    ) -> None:
        self._session, self._url, self._long_polls = session, url, set(long_polls)
        self._viewport = viewport
        self.brief_text = BriefText(session, options.mask + options.hide)
        self.slow_requests: dict[str, bool] = {}
        self.later_links: list[str] = []  # where a timer navigates to
        self.unfinished: Explanation | None = None  # what it still waits for
        self.story: Progress | None = None
        self.actor = Actor(session, options, viewport)
        self.acted: Acted | None = None
        self.summary: Summary | None = None  # of a state's page, before its steps

    def load(
        self, options: RenderOptions, login: Login | None, *, may_repeat: bool
    ) -> RenderOptions | None:
        """In a tab that is open. Gives the options for another load, if that is needed."""
        session = self._session
        settler = Settler(session, self._url, options, self._long_polls, self.brief_text)
        self._navigate(options)
        self.story = await_story(session, settler, options.timeout) if is_story(self._url) else None
        pause = _AFTER_PLAY if self.story and self.story.has_played else 0
        settler.settle(follows_slow_redirects=not may_repeat, milliseconds=pause)
        if may_repeat and (settler.leaves_at or settler.rotators):
            self._note_first_load(settler)
            return replace(options, held_timers=settler.rotators, clock_stops_at=settler.leaves_at)
        check_document(session.traffic)
        is_prepared = options.wait_for or options.script
        if is_prepared and login and login.should_pass_login_pages(self._url):
            check_logged_in(session, self._url)  # Or `prepare` fails, and hides the cause.
        prepare(session, settler, options)
        load_lazy_content(session, settler)
        if options.delay:
            with settler.in_real_time():
                session.connection.listen(options.delay)
            settler.settle()
        if self.story:
            progress_of(session)  # A timer may have made it fail.
        if options.state:
            self.summary = summarize(session)
            self.acted = self.actor.perform(options.state, settler)
        check_document(session.traffic)
        self._note_end(settler, options)
        return None

    def _navigate(self, options: RenderOptions) -> None:
        session = self._session
        session.connection.allow(options.timeout)
        if self._viewport.device:
            session.resize(self._viewport)  # A tab that is used again has the last page's layout.
        elif options.sweeps:
            session.resize(first_viewport(self._viewport, options))
        self.actor.prepare_tab()
        try:
            session.navigate(self._url)
        except CommandError:
            session.connection.listen(0.1)  # The request's own events give a better reason.
            check_document(session.traffic)
            raise

    def _note_first_load(self, settler: Settler) -> None:
        self.slow_requests = settler.slow_requests()
        self._long_polls |= {key for key, is_poll in self.slow_requests.items() if is_poll}
        if settler.leaves_at is None:
            self.brief_text.note_end()
        self.brief_text.restart()
        if target := settler.next_document and urls.canonical(settler.next_document):
            self.later_links.append(target)
            # The two sides have other origins, and a query may hold a token.
            place = target.removeprefix(urls.origin(self._url)[:-1]).partition("?")[0]
            self.brief_text.add(f"→{place}")

    def _note_end(self, settler: Settler, options: RenderOptions) -> None:
        self.slow_requests |= settler.slow_requests()
        traffic = self._session.traffic
        page = traffic.document.url if traffic.document else self._url
        waiting = [each for each in traffic.open_requests() if not is_tracker(each.url, page)]
        own = [x for x in waiting if x.type != "fetch" and urls.host(x.url) == urls.host(page)]
        if code := next((each for each in own if each.type in _CODE), None):
            raise PageError(Why.LATE_CODE(type=code.type, url=code.url, limit=options.timeout))
        if own or (settler.is_unfinished and waiting):
            self.unfinished = Why.LATE_REQUEST(url=(own or waiting)[0].url, limit=options.timeout)
        elif settler.is_unfinished:
            self.unfinished = Why.STILL_BUSY(limit=options.timeout)


def check_document(traffic: Traffic) -> None:
    document = traffic.document
    if document and document.error:
        kind = guard.PrivateAddressError if document.error == Why.PRIVATE_ADDRESS() else PageError
        raise kind(Why.LOAD_FAILED(document.error, url=document.url))
    if document and (status := document.status or 0) >= 400:
        raise PageError(Why.BROWSER_STATUS(url=document.url, status=status), status=status)
