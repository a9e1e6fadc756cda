"""Noting what a capture rests on, so that a later --changed-only can do without a browser."""

import hashlib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rendler import __version__
from rendler.browser import installed
from rendler.browser.camera import Shot
from rendler.model import Answer, Basis, Engine, Resource
from rendler.net.digests import Digests
from rendler.plan import RenderOptions, Route
from rendler_executors.messages import RenderTask


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def settings_of(task: RenderTask) -> str:
    """Of all in a task that bears on its capture. An option that is added bears on it."""
    options, usual = task.options, RenderOptions()
    route = Route(blocked=options.route.blocked, blocks_beacons=options.route.blocks_beacons)
    aside = {name: getattr(usual, name) for name in ("timeout", "record", "seed", "reuses_tab")}
    options = replace(options, route=route, notes_basis=False, **aside)
    program = Path(installed.program_of(task.view.browser)).name  # Chromium, or its shell
    return short_digest(msgspec.json.encode([__version__, program, options]).decode())


def basis_of(
    task: RenderTask, shot: Shot, resources: tuple[Resource, ...], digests: Digests
) -> Basis:
    if task.view.browser.engine is Engine.GRID:
        return Basis(flaw="its browser is on a Grid")
    if (notes := shot.notes) is None:
        return Basis(
            flaw="it has a worker, a WebSocket, a frame from another origin or an open request"
        )
    for url, answer in notes.overheard:
        digests.note(url, answer)
    answers = tuple(
        Answer(Answer.NONE) if each.url in notes.unanswered else digests.of(each.url)
        for each in resources
    )
    # A login's cookies and storage are new in each run, and scripts may show them.
    whims = notes.whims + "login" * bool(task.login)
    return Basis(settings_of(task), notes.user_agent, answers, whims and short_digest(whims))
