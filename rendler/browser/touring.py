"""Waking the lazy content that scrolling the window does not reach."""

import contextlib

from rendler.browser.connection import CommandError
from rendler.browser.session import Session, script
from rendler.browser.settle import Settler


def tour(session: Session, settler: Settler) -> None:
    if not session.runs_scripts:  # Then browsers load everything at once.
        return
    scrollers = f"({script('scrollers.js')})({script('tree.js')})"
    with contextlib.suppress(CommandError):  # The document was replaced on the way.
        call = f"({script('tour.js')})({scrollers}).then(String)"
        if session.evaluate(call, isolated=True) == "false":
            return
    settler.settle()
