"""What capturing needs of a browser. Each browser type has one implementation."""

import socket
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers import fonts
from rendler.browser.drivers.connection import CommandError, Connection, Json, SocketChannel
from rendler.browser.drivers.input import Pointer, Stroke
from rendler.browser.drivers.process import BrowserProcess
from rendler.browser.drivers.stitching import Shot, screenshot_by_scrolling
from rendler.browser.drivers.traffic import Traffic
from rendler.common import images
from rendler.common.errors import RendlerError
from rendler.model.captures import Resource
from rendler.model.plan import RenderOptions
from rendler.model.views import Box, Viewport
from rendler.net.digests import Seen
from rendler.net.proxy import Proxy
from rendler.net.read_only import ReadOnly

START_SECONDS = 60


class BrowserStartError(RendlerError):
    pass


class Session(ABC):
    """A running browser that shows one page at a time.

    Methods raise TimeoutError past `connection.deadline`, OSError if the browser or its tab
    died, and CommandError if it refused.
    """

    connection: Connection
    version: str
    fonts: str  # equal for browsers that have the same ones
    runs_scripts = True
    lacks_backdrop_filters = False  # as Firefox's WebDriver screenshots do

    def __init__(self, proxy: Proxy) -> None:
        self.proxy = proxy
        self.traffic = Traffic(proxy.failure)

    @property
    def has_touch(self) -> bool:
        return False

    def suits(self, options: RenderOptions) -> bool:
        """Whether it can render with these options. If not, a new session must replace it."""
        return True

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def open_tab(
        self, viewport: Viewport, options: RenderOptions, login: Login | None = None
    ) -> None:
        """Open a tab that shares no cookies, storage or history with any earlier one.

        The `first_scripts` run first in each of its documents, and its requests go into `traffic`.
        It accepts any certificate if, and only if, the proxy decrypts https. It has those of the
        login's cookies that the browser accepts.
        """

    @abstractmethod
    def resize(self, viewport: Viewport) -> None:
        """The page may hear of it only with its next frame."""

    def hold_layout(self, viewport: Viewport) -> Viewport:
        """Gives the size at which the page is laid out, which a device may show shrunk.

        From then on the window has that size, so one CSS pixel is one pixel of a screenshot.
        """
        return viewport

    def stylesheet(self, url: str) -> str | None:
        """The text of one that the page has loaded, if the browser gives it."""
        return None

    @abstractmethod
    def cookies(self) -> tuple[Cookie, ...]:
        """All that the tab has, for any host."""

    @abstractmethod
    def close_tab(self) -> None: ...

    @abstractmethod
    def navigate(self, url: str) -> None:
        """Return once the response has begun, or the request has failed."""

    @abstractmethod
    def evaluate(self, expression: str, *, isolated: bool, frame: str | None = None) -> str:
        """The string that the expression gives or promises.

        An isolated expression sees the DOM, but none of the page's own JavaScript.
        Only such a one can be given a `frame` to run in.
        """

    @abstractmethod
    def frame_of(self, expression: str, parent: str | None) -> str:
        """The frame whose element an isolated expression gives, in the page or in `parent`."""

    @abstractmethod
    def point(self, pointer: Pointer) -> None:
        """As a mouse does, or on a device a finger. Returns once the page has had the events."""

    @abstractmethod
    def press(self, strokes: Sequence[Stroke]) -> None: ...

    def make_read_only(self) -> ReadOnly:
        """Until the proxy is given another upstream. It must have opened https from the start."""
        self.proxy.mute_tunnels()
        guard = self.proxy.upstream = ReadOnly(self.proxy.upstream)
        return guard

    def resources(self) -> tuple[Resource, ...]:
        return self.traffic.resources()

    def tunnelled_responses(self, page: str) -> tuple[tuple[str, Seen], ...]:
        """By URL, the responses that the proxy has not seen, if the browser reports them."""
        return ()

    def screenshot(self, shot: Shot, seconds: float) -> bytes:
        """A PNG. Each step may take `seconds`."""
        return screenshot_by_scrolling(self, shot, seconds)

    @abstractmethod
    def screen(self) -> images.Pixels:
        """What the window shows of the page, with all that scripts have done to it so far."""

    def screen_part(self, area: Box) -> images.Pixels:
        return images.part_of(self.screen(), area)


class LocalSession(Session):
    """A browser that is a process of ours."""

    _start_seconds: float = 180  # In an emulated VM, Firefox takes over a minute.

    def __init__(self, program: str, proxy: Proxy, options: RenderOptions) -> None:
        super().__init__(proxy)
        self.runs_scripts, self.fonts = options.scripts, fonts.digest()
        self._first_options = options
        self.process = BrowserProcess()
        try:
            self._start(program)
        except (OSError, CommandError) as error:
            slow = f"it has not answered in {self._start_seconds:g} s."
            reason = slow if isinstance(error, TimeoutError) else self.process.last_error()
            self.close()
            raise BrowserStartError(f"{program} does not start: {reason}") from error

    def suits(self, options: RenderOptions) -> bool:
        return self.process.is_running and options.scripts == self.runs_scripts

    def close(self) -> None:
        self.process.close()
        if hasattr(self, "connection"):
            self.connection.close()

    @abstractmethod
    def _start(self, program: str) -> None:
        """Start the process, and set `connection` and `version`."""

    def _start_with_pipe(self, command: list[str], environment: dict[str, str]) -> None:
        ours, theirs = socket.socketpair()
        self.connection = Connection(SocketChannel(ours), self._on_event)
        with theirs:
            self.process.start(command, environment, theirs.fileno())
        self.connection.allow(self._start_seconds)

    @abstractmethod
    def _on_event(self, event: Json) -> None: ...


class FullSession(LocalSession):
    """A browser that can keep several tabs."""

    tab: Any  # the one that all methods act on, as `resume` takes it

    @abstractmethod
    def resume(self, tab: Any) -> None: ...

    @abstractmethod
    def bypass_cache(self) -> None:
        """For the rest of the tab's life."""

    @abstractmethod
    def set_cookies(self, login: Login | None) -> None:
        """In place of all that the tab has."""
