"""Waiting until a page is idle: for requests in real time, and for timers on a virtual clock."""

import contextlib
import json
import time
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from rendler.browser.capture.brief_text import BriefText
from rendler.browser.capture.waits import Waits
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.drivers.traffic import Exchange
from rendler.browser.scripts import script
from rendler.model.plan import RenderOptions
from rendler.substitutes.phrases import LOADING, says_only

_BUSY_SECONDS = 5  # for a page that keeps changing, though no request or timer is left
_SPARE_SECONDS = 10  # for the timers, after the longest wait for requests
_LONGEST_REDIRECT = 2000  # ms; a page that navigates later is content, and not a redirect
_POLL_SECONDS = 0.03
_IS_WATCHED = "window.__rendler && location.protocol !== 'about:'"
# Without scripts there are no timers, so watch.js could not wait for a frame, and need not.
_POLL_WITHOUT_SCRIPTS = """JSON.stringify({
  isParsed: location.protocol !== 'about:' && document.readyState !== 'loading',
  isLoaded: document.readyState === 'complete' && document.fonts.status === 'loaded'})"""


class _State(Struct, frozen=True, rename="camel"):
    """What watch.js says of the page and its frames. Times are the page's, in ms."""

    is_parsed: bool = False
    is_loaded: bool = False
    is_busy: bool = False
    is_leaving: bool = False
    has_changed: bool = False
    time: float = 0
    progress: float = 0  # grows with the clock of any frame
    next: float | None = None  # when the next timer is due
    last: float = 0  # and the last
    unanswered: int = 0  # workers, WebSockets and event streams that have sent nothing yet
    rotators: dict[str, bool] = {}


class Settler:
    """For one load of one page."""

    def __init__(
        self,
        session: Session,
        url: str,
        options: RenderOptions,
        long_polls: Iterable[str] = (),
        brief_text: BriefText | None = None,
    ) -> None:
        self._session, self._timeout, self._brief_text = session, options.timeout, brief_text
        self._waits = Waits(url, options.timeout, long_polls)
        self._state, self._milliseconds = _State(), 0
        self.is_unfinished = False  # it was given up while it still waited for something
        self.leaves_at: float | None = None  # when a slow timer has replaced the document
        self.next_document: str | None = None  # and by which

    @property
    def rotators(self) -> tuple[str, ...]:
        """The timers that keep changing the page, as a carousel's does."""
        return tuple(self._state.rotators)

    @property
    def has_timers(self) -> bool:
        return self._state.last > self._state.time

    def settle(self, *, follows_slow_redirects: bool = True, milliseconds: int = 0) -> None:
        """Return when no timer is left, and a whole frame has passed with no request or change.

        With `milliseconds`, the page's clock goes only that far.
        Raises TimeoutError if the document does not arrive.
        """
        began, self._milliseconds = time.monotonic(), milliseconds
        self._run(began, follows_slow_redirects)
        if self.leaves_at is None and not self.is_unfinished and self._seems_to_wait():
            # What was taken for a long poll, or a silent socket, may hold what the page is to show.
            self._waits.long_polls.clear()
            while self._state.unanswered and time.monotonic() < began + self._timeout:
                self._session.connection.listen(10 * _POLL_SECONDS)
                self._poll({})
            self._run(began, True)
            self.is_unfinished = self.is_unfinished or self._seems_to_wait()

    def slow_requests(self) -> dict[str, bool]:
        """A request that the page still waits for is no long poll."""
        return {} if self.is_unfinished else self._waits.slow_requests()

    @contextlib.contextmanager
    def in_real_time(self) -> Iterator[None]:
        """For waiting on what the page does by itself."""
        command(self._session, "flow", flows=True)
        yield
        command(self._session, "flow", flows=False)

    def _run(self, began: float, follows_slow_redirects: bool) -> None:
        session, traffic, waits = self._session, self._session.traffic, self._waits
        first = {"extends": True, "by": self._milliseconds}  # until a document has heard it
        options = {"force": False}  # for watch.js
        busy_since = then = time.monotonic()
        due = 0.0  # the page's time at which the last slice of timers began
        document = traffic.document  # The news of another can come during a poll, or between two.
        while True:
            under_way, before = traffic.watch(), self._state
            state = self._poll(options | first)
            first = {} if state.is_parsed else first
            if traffic.has_failed_document:
                return
            if has_left := traffic.document is not document or state.is_leaving:
                if not follows_slow_redirects and due > _LONGEST_REDIRECT:
                    self._note_leaving(document, due)
                    return
                document, due = traffic.document, 0
            now = time.monotonic()
            waits.note(under_way(), now - then, state.time)
            then, is_overdue = now, now - began >= self._timeout
            if is_overdue and not state.is_parsed:
                raise TimeoutError
            if now - began >= 2 * self._timeout + _SPARE_SECONDS:
                self.is_unfinished = True
                return
            is_loading = not (state.is_loaded or is_overdue)
            must_wait = has_left or is_loading or any(map(waits.awaits, under_way()))
            if must_wait or state.progress != before.progress:
                busy_since = now
            # It has had its time to load, or to become idle: its clock now advances regardless.
            is_stuck = now - busy_since >= _BUSY_SECONDS or not (state.is_loaded or is_loading)
            # WebKit may tell of a reload only after the frame in which a timer has asked for it.
            may_leave = "mayAdvance" in options and due > _LONGEST_REDIRECT
            options = {"force": (options["force"] or is_stuck) and not has_left}
            if not must_wait and state.next is not None:
                options["mayAdvance"] = True
                due = state.next
                if self._brief_text:
                    self._brief_text.note_pause(due, state.last)
            elif must_wait or may_leave or (state.is_busy and not options["force"]):
                session.connection.listen(_POLL_SECONDS)
            else:
                return

    def _note_leaving(self, document: Exchange | None, due: float) -> None:
        traffic, until = self._session.traffic, time.monotonic() + 1
        while traffic.document is document and time.monotonic() < until:
            self._session.connection.listen(_POLL_SECONDS)
        self.leaves_at = due
        if traffic.document and traffic.document is not document:
            self.next_document = traffic.document.url

    def _poll(self, options: dict[str, int]) -> _State:
        session = self._session
        session.connection.allow(self._timeout)
        expression = f"{_IS_WATCHED} ? __rendler.poll({json.dumps(options)}) : '{{}}'"
        scripts = session.runs_scripts
        try:
            reply = session.evaluate(
                expression if scripts else _POLL_WITHOUT_SCRIPTS, isolated=not scripts
            )
        except CommandError:
            reply = "{}"  # The document was replaced while we looked.
        self._state = msgspec.json.decode(reply, type=_State)
        if self._brief_text and self._state.has_changed:
            self._brief_text.note_change()
        return self._state

    def _seems_to_wait(self) -> bool:
        traffic = self._session.traffic
        is_open = self._state.unanswered or any(x.type == "fetch" for x in traffic.open_requests())
        return bool(is_open) and not traffic.has_failed_document and self.shows_loading()

    def shows_loading(self) -> bool:
        with contextlib.suppress(CommandError):
            call = f"({script('loading-signs.js')})({script('read/tree.js')})"
            has_spinner, texts = json.loads(self._session.evaluate(call, isolated=True))
            return has_spinner or any(says_only(each, LOADING) for each in texts)
        return False


def command(session: Session, name: str, **more: object) -> None:
    """Run one of the commands of preload/watch.js in the page and all its frames."""
    if session.runs_scripts:
        with contextlib.suppress(CommandError):  # A page can break what this needs.
            given = json.dumps({"name": name, **more})
            session.evaluate(f"window.__rendler?.everywhere({given})", isolated=False)
