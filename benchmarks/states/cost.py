"""The time for a state's capture against that for its page, in one warm browser."""

import contextlib
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.accuracy.tables import table
from benchmarks.sites import serve
from rendler.browser.capture.renderer import Renderer
from rendler.model.plan import RenderOptions
from rendler.model.states import State, Step
from rendler.model.views import Browser, BrowserType, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy

_PLAIN = RenderOptions(
    clock=1_750_000_000, seed=1, reuses_tab=True, finds_faults=True, keeps_styles=True
)
_PAGE = replace(_PLAIN, keeps_panes=True)
_EXPLORING = replace(_PAGE, explores=True)
_ROUNDS, _MOST_STATES = 3, 3


def measure(folders: Sequence[Path]) -> None:
    rows = []
    with contextlib.closing(Proxy(LiveWeb(), opens_https=True)) as proxy:
        for folder in folders:
            renderer = Renderer(Browser("chromium", BrowserType.CHROMIUM), proxy)
            with contextlib.closing(renderer):
                ratios = _ratios(renderer, proxy, serve(folder))
            rows.append([folder.name, *(f"{each:.2f}" for each in ratios)])
    medians = (f"{statistics.median(map(float, x)):.2f}" for x in list(zip(*rows, strict=True))[1:])
    head = ["Site", "A state against its page", "A page against one without its panes"]
    print(table(head, [*rows, ["Median", *medians]]))


def _ratios(renderer: Renderer, proxy: Proxy, url: str) -> tuple[float, float]:
    def seconds(options: RenderOptions) -> float:
        proxy.upstream, began = LiveWeb(), time.monotonic()
        renderer.render(url, Viewport(), options)
        return time.monotonic() - began

    proxy.upstream = LiveWeb()
    controls = renderer.render(url, Viewport(), _EXPLORING).controls[:_MOST_STATES]
    states = [State(each.label, (Step(each.action, each),)) for each in controls]
    kinds = [_PAGE, _PLAIN, *(replace(_EXPLORING, state=each) for each in states)]
    rounds = [list(map(seconds, kinds)) for _ in range(1 + _ROUNDS)][1:]  # The first warms up.
    page, plain, *of_states = map(statistics.median, zip(*rounds, strict=True))
    return statistics.median(of_states) / page, page / plain
