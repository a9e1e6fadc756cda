"""A capture's cache key, with which a later --changed-only can do without a browser."""

import hashlib
import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rendler import __version__
from rendler.browser.capture.rendering import Rendering
from rendler.browser.drivers import installed
from rendler.model.captures import CacheKey, Digest, PageInput, Resource
from rendler.model.plan import RenderOptions, Route
from rendler.model.views import BrowserType
from rendler.net.digests import Digests, Seen
from rendler_executors.messages import RenderTask
from rendler_executors.reusing.markup import packed

# Inputs that cannot be checked for changes without a browser.
_UNCACHEABLE = {
    PageInput.CONNECTION: "it has a worker, a WebSocket or an event stream",
    PageInput.FOREIGN_FRAME: "it has a frame from another origin",
    PageInput.CRYPTO: "its scripts use secure random numbers",
    PageInput.SETS_COOKIES: "its scripts set cookies",
    PageInput.FILE_DATES: "its scripts read the date or the version of a response",
}
# Any other header is one that a script has set.
_BROWSERS_HEADERS = re.compile(
    r"accept(-.*)?|sec-.*|user-agent|referer|origin|range|priority|upgrade-insecure-requests"
    r"|content-type|x-requested-with"
)
_CAPTURING = 6  # Goes up when an unchanged page gets another screenshot, VDOM, fault or cache key.
_MAY_BE_SECRET = re.compile(r"auth|token|key|secret|session|[cx]srf")


def settings_of(task: RenderTask) -> str:
    """A hash of all in a task that affects its capture. A new option counts by default."""
    options, usual = task.options, RenderOptions()
    route = Route(blocked=options.route.blocked, blocks_beacons=options.route.blocks_beacons)
    irrelevant = {name: getattr(usual, name) for name in ("timeout", "record", "reuses_tab")}
    options = replace(options, route=route, keeps_cache_key=False, **irrelevant)
    program = Path(installed.program_of(task.view.browser)).name  # Chromium, or its shell
    facts = [__version__, _CAPTURING, program, options, _has_session(task)]
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:12]


def cache_key_of(
    task: RenderTask, rendering: Rendering, resources: tuple[Resource, ...], digests: Digests
) -> CacheKey:
    if task.view.browser.engine is BrowserType.GRID:
        return CacheKey(uncacheable="its browser is on a Grid")
    if (dependencies := rendering.dependencies) is None:
        return CacheKey(uncacheable="not all that it loads is known")
    for url, each in dependencies.tunnelled_responses:
        digests.note(url, each)
    seen = [
        Seen(Digest(Digest.NONE)) if each.url in dependencies.unanswered else digests.of(each.url)
        for each in resources
    ]
    if uncacheable := _why_uncacheable(task, rendering, dependencies.inputs, seen):
        return CacheKey(uncacheable=uncacheable)
    requests = list(dict.fromkeys(each.request for each in seen))
    # A sweep takes its widths from all media queries.
    uses_every_rule = PageInput.RULES in dependencies.inputs or task.options.sweeps
    return CacheKey(
        settings_of(task),
        tuple(requests),
        tuple((requests.index(each.request), each.digest) for each in seen),
        reads_cookies=PageInput.COOKIES in dependencies.inputs,
        reads_address=PageInput.ADDRESS in dependencies.inputs,
        markup=b"" if uses_every_rule else packed(dependencies.markup),
    )


def _why_uncacheable(
    task: RenderTask, rendering: Rendering, inputs: frozenset[PageInput], seen: list[Seen]
) -> str | None:
    if uncacheable := next((why for each, why in _UNCACHEABLE.items() if each in inputs), None):
        return uncacheable
    if rendering.is_loaded_twice:
        return "it has a carousel, or moves on after a while"
    if PageInput.CLOCK in inputs and task.options.clock is None:
        return "its scripts read the clock, which is the real one with a login"
    if inputs & {PageInput.COOKIES, PageInput.STORAGE} and _has_session(task):
        return "its scripts read the login's cookies or storage"
    has_login = task.login and task.login.is_for_a_site
    for name in (name.lower() for each in seen for name, _ in each.request):
        if not _BROWSERS_HEADERS.fullmatch(name) and (has_login or _MAY_BE_SECRET.search(name)):
            return f"its scripts send the header {name}, which may be a secret"
    return None


def _has_session(task: RenderTask) -> bool:
    return bool(task.login and task.login.has_session)
