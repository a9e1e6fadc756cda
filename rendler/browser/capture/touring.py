"""Waking the lazy content that scrolling the window does not reach."""

import contextlib

from rendler.browser.capture.settle import Settler
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script


def tour(session: Session, settler: Settler) -> None:
    if not session.runs_scripts:  # Then browsers load everything at once.
        return
    scrollers = f"({script('read/scrollers.js')})({script('read/tree.js')})"
    with contextlib.suppress(CommandError):  # The document was replaced on the way.
        call = f"({script('tour.js')})({scrollers}).then(String)"
        if session.evaluate(call, isolated=True) == "false":
            return
    settler.settle()
