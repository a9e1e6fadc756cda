"""The CPU that a comparison takes beyond decoding and pixelmatch, and how that grows.

    python -m benchmarks.compare

The real pages are every twentieth of the Python manual by size. The made-up ones repeat a row.
"""

import contextlib
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.sites import MANUAL, serve_manual
from rendler.common.images import Picture
from rendler.compare.pixels.score import count_mismatched
from rendler.model.captures import Capture
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, View
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.compare import CompareExecutor
from rendler_executors.messages import CompareTask, RenderTask, recast
from rendler_executors.render import RenderExecutor

ROW = "<li><a href='#{0}'>Entry {0}</a> has <b>some</b> words and <code>code</code>.</li>"
NODES_PER_ROW = 10


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


class TaskTimer:
    def __init__(self, folder: Path) -> None:
        self._blobs = BlobFolder(folder)
        self.executor = RenderExecutor(self._blobs, Folders.local({"rows.localhost": str(folder)}))

    def take(self, url: str, engine: BrowserType, *hide: str) -> Capture:
        task = RenderTask("0-rndr", url, View(Browser(engine, engine)), RenderOptions(hide=hide))
        return recast(self.executor.run(task), Capture)

    def costs(self, url: str, hide: str) -> dict[str, tuple[float, float]]:
        """For each kind of pair: the CPU beyond the floor, and the floor."""
        reference = self.take(url, BrowserType.CHROMIUM)
        return {
            "two browsers": self._cost(reference, self.take(url, BrowserType.FIREFOX)),
            "one browser, one fault": self._cost(
                reference, self.take(url, BrowserType.CHROMIUM, hide)
            ),
        }

    def _cost(self, a: Capture, b: Capture) -> tuple[float, float]:
        read, task = self._blobs.get, CompareTask("0-cmpr", a, b)
        floor = cpu_seconds(
            lambda: count_mismatched(Picture(read(a.image)), Picture(read(b.image)))
        )
        return cpu_seconds(lambda: CompareExecutor(self._blobs).run(task)) - floor, floor


def main() -> None:
    base = serve_manual()
    pages = sorted(MANUAL.rglob("*.html"), key=lambda path: path.stat().st_size)[10::20]
    with tempfile.TemporaryDirectory() as name:
        timer = TaskTimer(folder := Path(name))
        with contextlib.closing(timer.executor):
            costs = [timer.costs(f"{base}{page.relative_to(MANUAL)}", "h1") for page in pages]
            for kind in costs[0]:
                own, floor = (statistics.median(x[kind][part] for x in costs) for part in (0, 1))
                print(f"{kind}: a median of {own * 1000:.0f} ms, {own / floor:.2f} of the floor")
            for nodes in (5_000, 50_000):
                rows = "".join(map(ROW.format, range(nodes // NODES_PER_ROW)))
                (folder / "index.html").write_text(f"<!doctype html><h1>Rows</h1><ul>{rows}</ul>")
                for kind, (own, _) in timer.costs("http://rows.localhost/", "h1").items():
                    print(
                        f"{nodes:,} nodes, {kind}: {own:.2f} s, {own / nodes * 1e6:.0f} µs a node"
                    )


if __name__ == "__main__":
    main()
