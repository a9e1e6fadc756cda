"""How the review's answers grow with the run: python -m benchmarks.review [KEEP_DIR]"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from rendler.model.findings import Scores
from rendler.store.writer import RunWriter
from tests.support.results import Result, add_result, begin_run, finding
from tests.support.reviewing import Client, reviewing

SIZES = (1_000, 100_000)
_REPEATS = 7
_REQUESTS = {
    "overview": "/",
    "list": "/pages",
    "list, its last rows": "/pages?start=999999",
    "list by screenshot score": "/pages?sort=screenshot",
    "list by comments": "/pages?sort=comments",
    "list by approval, unreviewed": "/pages?sort=approval&review=unreviewed",
    "list of a group": "/pages?group=footer",
    "search": "/pages?q=section-7+article",
    "search, all match, by text score": "/pages?q=article&sort=text",
    "page": "/pages/500",
    "page, within a search": "/pages/500?q=article&sort=screenshot&tab=text",
}


def result(number: int) -> Result:
    """A third of the pages have one footer's fault, a tenth one of their own, and 2% are dead."""
    chance = random.Random(number)
    path = f"section-{number % 40}/article-{number}-on-some-subject-or-other.html"
    if number % 50 == 49:
        return Result(path, error="The server answered 404 Not Found.")
    own = finding(f"The heading “{number}” is missing.", "missing", severity=chance.random())
    footer = finding("The footer has the colour #000000, not #333333.", group="footer")
    return Result(
        path,
        (own,) * (chance.random() < 0.1) + (footer,) * (number % 3 == 0),
        title=f"Article {number}, on some subject or other · The Site",
        scores=Scores(chance.random(), chance.random(), chance.random()),
    )


def build(folder: Path, pages: int) -> None:
    """It has room for more, so that it can grow while it is measured."""
    if not folder.exists():
        results = [result(number) for number in range(pages + 2_000)]
        with begin_run(folder, results) as run, run.transaction():
            for number in range(pages):
                add_result(run, number, results[number])


def seconds_of(client: Client, method: str, path: str) -> float:
    began = time.perf_counter()
    assert client.request(method, path).status in (200, 303)
    return time.perf_counter() - began


def measure(folder: Path) -> dict[str, float]:
    """Medians. Before each request the run gains a page, and the review a decision."""
    (folder / "review.sqlite").unlink(missing_ok=True)
    began = time.perf_counter()
    with reviewing(folder) as client, RunWriter(folder) as run:
        times = {"starting, once": time.perf_counter() - began}
        group = "/groups/decision?group=footer&choice=approve"
        times["approving a third of all pages, once"] = seconds_of(client, "POST", group)
        times["the answer after that, once"] = seconds_of(client, "GET", "/")
        done = run.verdicts().total()
        for name, path in _REQUESTS.items():
            samples = []
            for _ in range(_REPEATS):
                with run.transaction():
                    add_result(run, done, result(done))
                client.post(f"/pages/{done}/decision", choice="reject")
                done += 1
                samples.append(seconds_of(client, "GET", path))
            times[name] = statistics.median(samples)
    return times


def main(folder: str) -> None:
    for pages in SIZES:
        build(Path(folder, str(pages)), pages)
    small, large = (measure(Path(folder, str(pages))) for pages in SIZES)
    print(f"{'pages':<38}{SIZES[0]:>10,}{SIZES[1]:>11,}   ratio")
    for name in small:
        a, b = small[name] * 1000, large[name] * 1000
        print(f"{name:<38}{a:>7.0f} ms{b:>8.0f} ms{b / a:>8.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)
