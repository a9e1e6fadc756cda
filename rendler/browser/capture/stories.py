"""Waiting for a Storybook's story, and for its play function."""

import contextlib
import time

import msgspec
from msgspec import Struct

from rendler.browser.capture.settle import Settler
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.common.errors import PageError
from rendler.common.wording import shorten
from rendler.model.reasons import Why

_TURN = 100  # ms of the page's clock between two looks at the story
_POLL_SECONDS = 0.03
_FAILURES = {"failed": Why.STORY_FAILED, "play-failed": Why.PLAY_FAILED}


class Progress(Struct, frozen=True):
    """What story.js says."""

    stage: str = "waiting"
    text: str = ""  # its error, or once it is done its title
    has_played: bool = False


def await_story(session: Session, settler: Settler, seconds: float) -> Progress | None:
    """None if the page is no story.

    A play function gets real time, or its own time limits would run out during a transition.
    """
    give_up_at = time.monotonic() + seconds
    while time.monotonic() < give_up_at and not session.traffic.has_failed_document:
        if (progress := progress_of(session)).stage == "waiting":
            settler.settle(milliseconds=_TURN)
        elif progress.stage == "playing":
            with settler.in_real_time():
                while progress_of(session).stage == "playing" and time.monotonic() < give_up_at:
                    session.connection.listen(_POLL_SECONDS)
        else:
            return progress if progress.stage == "done" else None
    if session.traffic.has_failed_document:
        return None
    raise PageError(Why.LATE_STORY(limit=seconds))


def progress_of(session: Session) -> Progress:
    """Raises PageError if the story has failed."""
    progress = Progress()
    session.connection.allow(30)
    with contextlib.suppress(CommandError):  # The document was replaced while we looked.
        progress = msgspec.json.decode(
            session.evaluate(script("story.js"), isolated=False), type=Progress
        )
    if progress.stage == "missing":
        raise PageError(Why.NO_STORY())
    if why := _FAILURES.get(progress.stage):
        raise PageError(
            why(text=shorten(" ".join(progress.text.split("\n\nIgnored nodes")[0].split()), 200))
        )
    return progress
