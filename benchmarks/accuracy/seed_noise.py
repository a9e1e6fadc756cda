"""Choosing a page's noise, clear of its fault."""

import random
from pathlib import Path
from urllib.parse import unquote, urlsplit

from benchmarks.accuracy.cases import Noise, Steps
from benchmarks.accuracy.renaming import safe_names
from benchmarks.accuracy.seed_faults import around
from benchmarks.accuracy.tab import Spot, Tab
from rendler.vdom import Rect

SHARE = 0.25  # of the pages, for each kind
MARKUP_SHARE = 0.35  # more, since some are then found to change the page's look
VARIANTS = {
    "clock": ("ticking", "load-time", "request-id", "server-count"),
    "advert": ("server-image", "server-text", "script", "carousel"),
    "spinner": ("css", "script"),
    "canvas": ("frames", "timer"),
}
_CLEARANCE = 64


def choose_noise(tab: Tab, target: Rect | None, chance: random.Random) -> tuple[Noise, ...]:
    """The fault was proven without noise, so none may cover it or come between its parts."""
    near = around(target, _CLEARANCE) if target else Rect(0, 0, 0, 0)
    noise = []
    for kind, variants in VARIANTS.items():
        if chance.random() >= SHARE:
            continue
        spots = tab.ask("texts" if kind == "clock" else "blocks", answer=list[Spot])
        if anchors := [each.steps for each in spots if not (each.box & near).area]:
            creatives = chance.randint(2, 5) if kind == "advert" else 0
            noise.append(Noise(kind, chance.choice(variants), chance.choice(anchors), creatives))
    if chance.random() < SHARE:
        # Other noise can push the target some way down, towards the foot of the first screen.
        covers = {"over-top": Rect(0, 0, 1280, 60), "over-bottom": Rect(0, 450, 1280, 350)}
        overlays = [name for name, area in covers.items() if not (area & near).area]
        is_overlaid = overlays and chance.random() < 0.55
        noise.append(Noise("banner", chance.choice(overlays) if is_overlaid else "pushing"))
    return tuple(noise)


def choose_wrapped(
    tab: Tab, target: Steps | None, noise: tuple[Noise, ...], chance: random.Random
) -> tuple[Steps, ...]:
    if chance.random() >= MARKUP_SHARE:
        return ()
    # A wrapper was tried without the noise, so it does not go directly round any.
    taken = {steps for each in noise for steps in (each.anchor, each.anchor[:-1])}
    free = [
        each.steps
        for each in tab.ask("containers", answer=list[Spot])
        if each.steps not in taken and not (target and each.steps[: len(target)] == target)
    ]
    tried = chance.sample(free, min(len(free), 6))
    return tuple(steps for steps in tried if tab.ask("wrapsWithoutHarm", steps))[:3]


def choose_renamed(tab: Tab, root: Path, chance: random.Random) -> tuple[str, ...]:
    if chance.random() >= MARKUP_SHARE:
        return ()

    def sources(resource_type: str, inline: str) -> str:
        files = (root / unquote(urlsplit(url).path)[1:] for url in tab.loaded(resource_type))
        texts = [file.read_text("latin-1") for file in files if file.is_file()]
        return "\n".join(texts + tab.ask(inline))

    scripts, sheets = sources("script", "inlineScripts"), sources("stylesheet", "inlineSheets")
    return safe_names(tab.ask("classes"), scripts, sheets)
