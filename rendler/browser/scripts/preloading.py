"""The scripts that run in each document before its own."""

import json

from rendler.auth.login import Login
from rendler.browser.scripts import parts, script
from rendler.model.plan import RenderOptions

_PARTS = (
    *("clock", "next-task", "dates", "random", "pending", "webgl"),
    *("in-view", "shadow-roots", "frames", "freeze", "dialogs"),
)


def first_scripts(options: RenderOptions, login: Login | None) -> list[str]:
    """Expressions, in the order in which they are to run."""
    storage = login and login.storage_origins and storage_script(login)
    reset = options.reuses_tab and script("preload/reset-tab.js").rstrip(";\n")
    inputs = options.keeps_cache_key and script("preload/inputs.js")
    markup = options.keeps_cache_key and script("preload/markup.js")
    errors = script("preload/script-errors.js")
    wanted = options.is_replay and script("preload/wanted.js")
    scripts = watch_script(options), storage, reset, inputs, markup, errors, wanted
    return [each for each in scripts if each]


def storage_script(login: Login) -> str:
    """It promises to have put what the login has for the document's origin into its storage."""
    stored = map(json.dumps, (login.storage, login.session_storage, login.databases))
    return f"({script('preload/storage.js')})({', '.join(stored)})"


def watch_script(options: RenderOptions, *, is_late: bool = False) -> str:
    """With `is_late` it runs after the page's scripts, too late to set their clock and seed."""
    settings = {
        "startTime": None if is_late or options.clock is None else 1000 * options.clock,
        "seed": None if is_late else options.seed,
        "isReplay": options.is_replay,
        "isInteractive": options.is_interactive or is_late,
        "isLate": is_late,
        "heldTimers": options.held_timers,
        "stopsAt": options.clock_stops_at,
    }
    return f"({script('preload/watch.js')})({parts('preload', *_PARTS)}, {json.dumps(settings)})"
