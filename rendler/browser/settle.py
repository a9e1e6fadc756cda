"""Waiting until a page has stopped changing, by watching it."""

import contextlib
import time

from rendler.browser.connection import CommandError
from rendler.browser.session import Session
from rendler.model import VISIBLE_TYPES

# Seconds after the load event at which a page that never rests is taken as it is.
_PATIENCE_WITH_SCRIPTS = 5
_PATIENCE_WITH_FETCHES = 10
_GLANCE = 0.03
_LOOK = "window.__rendlerLook && location.protocol !== 'about:' ? __rendlerLook() : 'parsing'"
_FREEZE = "(window.__rendlerFreeze?.(), window.__rendlerWhims?.tell() ?? '')"
# Without scripts there are no timers, so watch.js could not wait for a frame, and need not.
_LOOK_WITHOUT_SCRIPTS = (
    "location.protocol === 'about:' || document.readyState === 'loading' ? 'parsing' : "
    "document.readyState === 'complete' && document.fonts.status === 'loaded' ? 'quiet' : 'loading'"
)


def settle(session: Session, give_up_at: float) -> None:
    """Return when a whole frame has passed with no request, timer or change of the DOM.

    From `give_up_at` on, a parsed document is enough: one hanging image does not lose the page.
    """
    traffic = session.traffic
    loaded_at = None
    while True:
        changes, document = traffic.changes, traffic.document
        state = _look(session)
        if traffic.document and (traffic.document.error or (traffic.document.status or 0) >= 400):
            return
        now = time.monotonic()
        if state != "parsing" and now >= give_up_at:
            return
        if state in ("parsing", "loading") or traffic.document is not document:
            loaded_at = None
        else:
            loaded_at = loaded_at or now
            restless = state == "busy" or traffic.changes != changes
            if now - loaded_at >= _patience(traffic.awaited(), restless=restless):
                return
        session.connection.listen(_GLANCE)


def freeze(session: Session) -> str:
    """Stop the page's timers and animation frames. Gives what whims.js tells, if that runs."""
    if session.runs_scripts:
        with contextlib.suppress(CommandError):  # A page can break what this needs.
            return session.evaluate(_FREEZE, isolated=False)
    return ""


def _patience(awaited: set[str], *, restless: bool) -> float:
    if awaited & (VISIBLE_TYPES | {"fetch"}):
        return _PATIENCE_WITH_FETCHES
    return _PATIENCE_WITH_SCRIPTS if restless else 0


def _look(session: Session) -> str:
    scripts = session.runs_scripts
    try:
        return session.evaluate(_LOOK if scripts else _LOOK_WITHOUT_SCRIPTS, isolated=not scripts)
    except CommandError:
        return "parsing"  # The document was replaced while we looked.
