"""Whether a Grid's browser can do what the run asks. Each reason ends a sentence about it."""

import json
from collections.abc import Callable
from typing import Any

from rendler.auth.login import Login
from rendler.model.plan import LOCALE, RenderOptions
from rendler.model.views import ColorScheme, Viewport
from rendler.web import urls

# It waits with an animation, since the page's timers are on the virtual clock.
_STATE = """
return document.documentElement.animate(null, 50).finished.then(() => JSON.stringify([innerWidth,
  innerHeight, matchMedia("(prefers-color-scheme: dark)").matches, navigator.language]))"""
_ROUNDS = 6


def refusal(
    grid: str, options: RenderOptions, login: Login | None, *, has_proxy: bool
) -> str | None:
    route, host = options.route, urls.hostname(grid)
    if options.record or options.is_replay:
        return "cannot be kept off the live web, so it neither replays nor records."
    if not options.scripts:
        return "cannot be given --no-js."
    if has_proxy:
        return None
    needs = {
        "--proxy": route.proxy,
        "--block": route.blocked,
        "--explore": options.explores or (options.state and options.state.is_explored),
        "--header or --auth": login and login.headers,
    }
    if option := next((name for name, value in needs.items() if value), None):
        return f"cannot reach Rendler's proxy on this machine, which {option} needs."
    if route.public_only and host not in route.allowed_hosts:
        return (
            "cannot reach Rendler's proxy on this machine, so a page could take it to the private "
            f"addresses around it. To accept that, add --allow-host {host}"
        )
    return None


def fit_window(
    command: Callable[..., Any],
    run: Callable[[str], Any],
    viewport: Viewport,
    options: RenderOptions,
) -> str | None:
    """Resize the window until the page has the viewport. Gives the reason if that fails."""
    outer_width, outer_height = viewport.width, viewport.height
    for _ in range(_ROUNDS):
        command("window", width=outer_width, height=outer_height)
        width, height, is_dark, language = json.loads(run(_STATE))
        if Viewport(width, height) == viewport:
            break
        outer_width = max(1, outer_width + viewport.width - width)
        outer_height = max(1, outer_height + viewport.height - height)
    else:
        return f"cannot show a page at {viewport}: its window gives {width}x{height}."
    if is_dark != (options.color_scheme is ColorScheme.DARK):
        return f"cannot be given --color-scheme {options.color_scheme}."
    if options.locale != LOCALE and language.lower() != options.locale.lower():
        return f"cannot be given --locale {options.locale}: it has {language}."
    return None
