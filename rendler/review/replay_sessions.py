"""Replays that someone is watching, each in a browser of its own behind the archive's proxy.

An archived page never runs in the reviewer's browser, so it can reach neither the review nor the
live web from there.
"""

import contextlib
import functools
import queue
import secrets
import sqlite3
import threading
import time

from msgspec import Struct
from msgspec.structs import replace

from rendler.archive.replay import Archives
from rendler.browser.drivers import installed
from rendler.browser.drivers.connection import CommandError
from rendler.browser.remote import Gesture, Go, Mouse, RemoteTab
from rendler.common.errors import RendlerError
from rendler.model.plan import Route
from rendler.model.views import Browser, BrowserType
from rendler.net.blocking import Blocking
from rendler.net.proxy import Proxy
from rendler.review.replay_requests import Counts, ReplayRequests
from rendler.review.replay_target import ReplayTarget
from rendler.web import urls

# Never a program that the run names: its folder may be someone else's.
_BROWSER = Browser("chromium", BrowserType.CHROMIUM)
_MAX_SESSIONS = 3
_WAIT_SECONDS, _IDLE_SECONDS, _POLL_SECONDS, _CALL_SECONDS = 10, 60, 0.015, 30
ENDED = "The replay has ended."


class Frame(Struct, frozen=True):
    number: int = 0
    picture: str = ""  # a JPEG in base 64
    url: str = ""
    requests: Counts = Counts()
    is_elsewhere: bool = False  # than on the page that is under review
    page: int | None = None  # the run's page that it shows
    ending: str | None = None  # why there will be no more


class ReplaySession:
    def __init__(self, target: ReplayTarget) -> None:
        self.gestures: queue.SimpleQueue[Gesture] = queue.SimpleQueue()
        self._frame, self._changed = Frame(), threading.Condition()
        self._watched, self._stopping = time.monotonic(), threading.Event()
        self._thread = threading.Thread(target=self._run, args=(target,), daemon=True)
        self._thread.start()

    def frame_after(self, number: int) -> Frame:
        """The latest, once it is newer or some seconds have passed."""
        self._watched = time.monotonic()
        with self._changed:
            self._changed.wait_for(
                lambda: self._frame.number > number or self._frame.ending, _WAIT_SECONDS
            )
            return self._frame

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self, target: ReplayTarget) -> None:
        ending = ENDED
        try:
            self._play(target)
        except (RendlerError, sqlite3.Error) as error:
            ending = str(error)
        except (OSError, CommandError):
            ending = "The replay's browser has crashed or hangs."
        finally:
            self._publish(replace(self._frame, ending=ending))

    def _play(self, target: ReplayTarget) -> None:
        with contextlib.ExitStack() as stack:
            archives = Archives(target.folder, [target.archive])
            stack.callback(archives.close)
            archives.index(target.archive.index)  # to tell at once of an archive that is gone
            requests = ReplayRequests(archives.ask, target)
            options = replace(target.options, is_interactive=True)
            upstream = Blocking(requests, Route(blocked=options.route.blocked))
            stack.callback((proxy := Proxy(upstream, opens_https=True)).close)
            stack.callback((tab := RemoteTab(installed.program_of(_BROWSER), proxy, options)).close)
            tab.show(target.page.url, target.viewport, options, requests)
            self._follow(tab, target, requests)

    def _follow(self, tab: RemoteTab, target: ReplayTarget, requests: ReplayRequests) -> None:
        """An address that the page gives itself before it is used is its own too."""
        own, is_used = set(target.page.addresses), False
        page_at = functools.lru_cache(1)(target.page_at)
        while not self._stopping.is_set() and time.monotonic() < self._watched + _IDLE_SECONDS:
            tab.connection.allow(_CALL_SECONDS)
            while not self.gestures.empty():
                tab.perform(gesture := self.gestures.get())
                is_used |= _can_follow_a_link(gesture)
            tab.connection.listen(_POLL_SECONDS)
            url = urls.canonical(tab.url) or tab.url
            if not is_used and urls.canonical(tab.document_url) in target.page.addresses:
                own.add(url)
            page, counts = page_at(url), requests.counts(url)
            where = url not in own, page.id if page else None
            self._publish(Frame(self._frame.number, tab.picture, tab.url, counts, *where))

    def _publish(self, frame: Frame) -> None:
        if frame != self._frame:
            with self._changed:
                self._frame = replace(frame, number=frame.number + 1)
                self._changed.notify_all()


def _can_follow_a_link(gesture: Gesture) -> bool:
    return (
        gesture.action == "Pressed" if isinstance(gesture, Mouse) else not isinstance(gesture, Go)
    )


class ReplaySessions:
    def __init__(self) -> None:
        self._open: dict[str, ReplaySession] = {}
        self._lock = threading.Lock()

    def open(self, target: ReplayTarget) -> str:
        """Returns the session's name. If there are too many, the oldest is closed."""
        with self._lock:
            self._open[name := secrets.token_hex(16)] = ReplaySession(target)
            surplus = list(self._open)[:-_MAX_SESSIONS]
        for each in surplus:
            self.close(each)
        return name

    def get(self, name: str) -> ReplaySession | None:
        return self._open.get(name)

    def close(self, name: str) -> None:
        with self._lock:
            session = self._open.pop(name, None)
        if session:
            session.close()

    def close_all(self) -> None:
        for name in list(self._open):
            self.close(name)
