"""Asking a page what it shows, for the rules that tell a page from a substitute for it."""

import contextlib
import json

import msgspec
from msgspec.structs import replace

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.substitutes.summary import LONGEST, Summary
from rendler.web.account_links import LOG_OUT

_SCRIPT_ERROR = "(window.__rendlerScriptError ?? '').slice(0, 10000).toWellFormed()"


def summarize(session: Session) -> Summary:
    settings = json.dumps({"logOut": LOG_OUT, "longest": LONGEST})
    call = f"({script('summary.js')})({script('read/tree.js')}, {settings})"
    summary = msgspec.json.decode(session.evaluate(call, isolated=True), type=Summary)
    if session.runs_scripts and summary.has_scripts and not summary.is_long:
        with contextlib.suppress(CommandError):  # A page can break what this needs.
            return replace(summary, script_error=session.evaluate(_SCRIPT_ERROR, isolated=False))
    return summary
