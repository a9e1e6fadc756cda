"""How the time to draw result.pdf grows with the site: python -m benchmarks.graph [KEEP_DIR]"""

import random
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from rendler.images import THUMBNAIL_SIZE
from rendler.report.graph.draw import Graph
from rendler.report.overview import Overview
from rendler.store.run import Run
from tests.support.runs import make_run


def seconds_to_draw(folder: Path, pages: int) -> float:
    """On a made-up site with 1% of its pages broken, and a menu of 30 links on each."""
    chance = random.Random(pages)
    parents = [None, *(int(number * chance.random() ** 2 / 10) for number in range(1, pages))]
    broken = set(chance.sample(range(pages), pages // 100))
    # Noise, so that no two cards share a picture and none compresses better than a real page's.
    noise = (Image.frombytes("RGB", (80, 50), chance.randbytes(12_000)) for _ in range(997))
    pictures = (each.resize(THUMBNAIL_SIZE) for each in noise)
    make_run(folder, parents, broken, menu=30, pictures=pictures)
    began = time.monotonic()
    with Run(folder) as run:
        Graph(run, Overview(run)).write(folder / "result.pdf")
    return time.monotonic() - began


def main(folder: str) -> None:
    times = {pages: seconds_to_draw(Path(folder, str(pages)), pages) for pages in (500, 10_000)}
    for pages, seconds in times.items():
        print(f"{pages:>6} pages: {seconds:.1f} s, {seconds / times[500]:.1f} times the first")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)
