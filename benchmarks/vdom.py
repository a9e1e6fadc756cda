"""What the Visual DOM costs, on every tenth page of the Python manual by size.

    python -m benchmarks.vdom

The floor for the parser is Python's own HTML parser, on as many bytes of those pages.
"""

import contextlib
import gzip
import html.parser
import itertools
import statistics
import time
from collections.abc import Callable

from benchmarks.sites import MANUAL, serve_manual
from rendler import vdom
from rendler.browser.capture.renderer import Renderer
from rendler.model.plan import RenderOptions
from rendler.model.views import USUAL_BROWSERS, Browser, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy


def seconds_for(work: Callable[[str], object], text: str) -> float:
    began = time.perf_counter()
    work(text)
    return time.perf_counter() - began


def joined(dumps: list[str], size: int) -> str:
    """One dump of at least this size, from the bodies of real ones."""
    bodies = [each.split("\n", 2)[2].removesuffix("}\n}\n") for each in dumps]
    chosen, total = [], 0
    while total < size:
        chosen.append(bodies[len(chosen) % len(bodies)])
        total += len(chosen[-1])
    return "window {\ndocument {\n" + "".join(chosen) + "}\n}\n"


def main() -> None:
    base = serve_manual()
    pages = sorted(MANUAL.rglob("*.html"), key=lambda path: path.stat().st_size)[5::10]
    markup = sum(page.stat().st_size for page in pages)
    for engine, is_warm in itertools.product(USUAL_BROWSERS, (True, False)):
        options = RenderOptions(picture=False, reuses_tab=is_warm)
        with contextlib.closing(Renderer(Browser(engine, engine), Proxy(LiveWeb()))) as renderer:
            urls = (f"{base}{page.relative_to(MANUAL)}" for page in pages)
            renderings = [renderer.render(url, Viewport(), options) for url in urls]
        dumps = [rendering.vdom for rendering in renderings]
        stored = [len(gzip.compress(each.encode(), 6)) for each in dumps]
        ratios = [size / page.stat().st_size for size, page in zip(stored, pages, strict=True)]
        print(
            f"{engine}, {'as in a run' if is_warm else 'in new tabs'}: "
            f"{statistics.median(each.vdom_milliseconds for each in renderings):.0f} ms for "
            f"the median of {len(pages)} pages; {sum(map(len, dumps)) / markup:.2f} times the "
            f"HTML, and stored {sum(stored) / markup:.2f} (at most {max(ratios):.2f})"
        )
    source = "".join(page.read_text() for page in pages)
    for megabytes in (10, 40):
        text = joined(dumps, megabytes * 10**6)
        floor = seconds_for(html.parser.HTMLParser().feed, (source * 40)[: len(text)])
        seconds = seconds_for(vdom.parse, text)
        print(
            f"parsing {len(text) / 1e6:.1f} MB: {seconds:.2f} s, {seconds / floor:.2f} of the floor"
        )


if __name__ == "__main__":
    main()
