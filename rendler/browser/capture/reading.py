"""Reading a page, and the frames from other origins that its own scripts could not read."""

import contextlib
import json
import time
from dataclasses import dataclass, replace

import msgspec

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import parts, script
from rendler.common import limits
from rendler.common.errors import PageError
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Why
from rendler.model.states import State
from rendler.model.views import Box, Colour

MAX_WIDTH = 8_000
MAX_FOREIGN_FRAMES = 50
_FRAME_SECONDS = 8
_PARTS = (
    *("tree", "fixed", "restyle", "pinned", "stabilize", "scrollers", "unroll", "framing"),
    *("text", "crawler-text", "unplaced", "unused"),
    *("runs", "paint", "glyphs", "names", "describe", "vdom"),
)
_HOLE = "\0\n"


@dataclass(frozen=True)
class _Foreign:
    placement: dict[str, int]  # for its window's line in the VDOM
    offset: tuple[float, float]  # of its viewport on the page
    is_shown: bool


@dataclass(frozen=True)
class Reading:
    """What read.js returns."""

    is_page: bool  # and not a browser's own error page
    url: str
    title: str
    left: int  # pixels of the screenshot that lie to the left of the first screen
    width: int
    height: int
    text: str
    crawler_text: str
    unplaced: tuple[str, ...]  # failed files that would show, such as background images
    unused: tuple[str, ...]  # files that make no difference, such as a stylesheet for print
    vdom: str
    vdom_milliseconds: float
    links: list[str]
    masks: tuple[Box, ...]
    widgets: tuple[Box, ...]
    foreign: list[_Foreign]
    stops: tuple[int, ...] = ()  # this and the next are pinned.js's
    needs_scrolling: bool = False
    top: int = 0  # rows of the page above the screenshot
    window: tuple[int, int] | None = None  # where it is scrolled to, if that is to be kept
    appeared: int = 0  # how many elements the steps have disclosed
    acted_on: tuple[Box, ...] = ()  # their boxes, and those of the steps' targets
    canvas: Colour | None = None  # behind the page; only beside another crawler's screenshot


class Reader:
    def __init__(self, session: Session, options: RenderOptions, *, is_story: bool = False) -> None:
        self._session = session
        self._frames_left = MAX_FOREIGN_FRAMES
        failures = session.traffic.failures()
        self._unanswered = failures["unanswered"]
        self._settings = {
            "mask": options.mask,
            "hide": options.hide,
            "scripts": options.scripts,
            "crawlerText": options.crawler_text,
            "picture": options.picture,
            "unrolls": options.unrolls,
            "hasSteps": options.has_steps,
            "framing": _framing(options.state, is_story=is_story),
            **failures,
            "most": {
                "elements": limits.MAX_ELEMENTS,
                "links": limits.MAX_LINKS,
                "width": MAX_WIDTH,
            },
        }

    def read(self, frame: str | None = None, place: _Foreign | None = None) -> Reading:
        settings = {**self._settings, **(msgspec.to_builtins(place) if place else {})}
        call = f"({script('read/read.js')})({parts('read', *_PARTS)}, {json.dumps(settings)})"
        reply = self._session.evaluate(call, isolated=True, frame=frame)
        if reply == "elements":
            raise PageError(Why.TOO_MANY(limit=limits.MAX_ELEMENTS, things=reply))
        if reply == "links":
            raise PageError(Why.TOO_MANY(limit=limits.MAX_LINKS, things=reply))
        reading = msgspec.json.decode(reply, type=Reading)
        pieces = reading.vdom.split(_HOLE)
        for index, foreign in enumerate(reading.foreign):
            if inner := self._read_foreign(frame, index, foreign):
                pieces[index] += inner.vdom
                text = "\n".join(filter(None, [reading.crawler_text, inner.crawler_text]))
                reading = replace(reading, crawler_text=text)
                reading = _with_frame(reading, inner) if foreign.is_shown else reading
        return replace(reading, vdom="".join(pieces))

    def _read_foreign(self, parent: str | None, index: int, place: _Foreign) -> Reading | None:
        if self._frames_left <= 0:
            return None
        self._frames_left -= 1
        connection = self._session.connection
        deadline = connection.deadline
        connection.deadline = min(deadline, time.monotonic() + _FRAME_SECONDS)
        try:
            frame = self._session.frame_of(f"rendlerFrames[{index}]", parent)
            reading = self.read(frame, place)
        except CommandError:
            return None  # It has just been removed or replaced.
        except TimeoutError:
            # Its scripts never yield, and the screenshot would wait for it to be painted.
            connection.deadline = deadline
            hide = f"rendlerFrames[{index}].style.setProperty('visibility', 'hidden', 'important')"
            with contextlib.suppress(CommandError):
                self._session.evaluate(hide, isolated=True, frame=parent)
            return None
        finally:
            connection.deadline = deadline
        # Where the server gave no response, the proxy's empty 502 makes a document too.
        return reading if reading.is_page and reading.url not in self._unanswered else None


def _framing(state: State | None, *, is_story: bool) -> str:
    """For framing.js."""
    if state and state.element:
        return "element"
    return "story" if is_story else "window" if state and state.is_explored else "page"


def _with_frame(reading: Reading, inner: Reading) -> Reading:
    return replace(
        reading,
        text="\n".join(filter(None, [reading.text, inner.text])),
        unplaced=reading.unplaced + inner.unplaced,
        masks=reading.masks + inner.masks,
        widgets=reading.widgets + inner.widgets,
    )
