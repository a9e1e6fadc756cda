"""Bringing a loaded page into the state that is to be captured."""

import contextlib
import json
import time

from rendler.browser.capture.settle import Settler
from rendler.browser.capture.summarizing import summarize
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.common.errors import PageError
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Why
from rendler.substitutes.logins import login_prompt

_POLL_SECONDS = 0.05


def check_logged_in(session: Session, url: str) -> None:
    if prompt := login_prompt(url, summarize(session), is_logged_in=True):
        raise PageError(Why.LOGIN_LOST(detail=prompt))


def prepare(session: Session, settler: Settler, options: RenderOptions) -> None:
    if not (options.wait_for or options.script):
        return
    give_up_at = time.monotonic() + options.timeout
    session.connection.allow(2 * options.timeout)
    with settler.in_real_time():
        for selector in options.wait_for:
            if not await_element(session, selector, give_up_at):
                raise PageError(Why.WAIT_FOR(selector=selector))
        if options.script:
            try:
                session.evaluate(
                    f"(async () => {{{options.script}\n}})().then(() => '')", isolated=False
                )
            except CommandError as error:
                raise PageError(Why.SCRIPT_OPTION(text=error)) from None
    settler.settle()


def await_element(session: Session, selector: str, give_up_at: float) -> bool:
    """Whether a displayed element has matched the selector in time."""
    matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
    expression = f"String({matches}.some(each => each.getClientRects().length))"
    while True:
        with contextlib.suppress(CommandError):  # The document was replaced while we looked.
            if session.evaluate(expression, isolated=True) == "true":
                return True
        if time.monotonic() >= give_up_at:
            return False
        session.connection.listen(_POLL_SECONDS)


def load_lazy_content(session: Session, settler: Settler) -> None:
    """Trigger the lazy content that scrolling the window does not reach."""
    if not session.runs_scripts:  # Then browsers load everything at once.
        return
    scrollers = f"({script('read/scrollers.js')})({script('read/tree.js')})"
    with contextlib.suppress(CommandError):  # The document was replaced on the way.
        call = f"({script('lazy-load.js')})({scrollers}).then(String)"
        if session.evaluate(call, isolated=True) == "false":
            return
    settler.settle()
