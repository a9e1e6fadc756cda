"""What causes add to the time of a run in which every twentieth page has a problem of its own."""

import contextlib
import itertools
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from msgspec.structs import replace

from benchmarks.browsers.sites import SITES
from benchmarks.causes.seeding import EditedSite
from rendler.model.plan import Plan
from rendler.store.run import Run
from rendler_scheduler.planning import planner
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.runner.starting import start_run

_STYLESHEETS = {
    "sphinx-furo": "/_static/styles/furo.css",
    "sphinx-shibuya": "/_static/shibuya.css",
    "sphinx-rtd": "/_static/css/theme.css",
}
_EDITS = (
    "h1 {{ color: rgb({} 0 0); }}",
    "> p {{ padding-left: {}px; }}",
    "h1 {{ letter-spacing: calc({}px / 30); }}",
    "> p {{ line-height: calc({}px / 4); }}",
    "> p {{ background: rgb(255 {} 200); }}",
)
_CHROMIUM_ONLY = "\n@supports (-webkit-box-reflect: below) { section#%s > p { display: none } }"
_ALWAYS_DIFFERS = "sphinx-shibuya"  # across browsers, since its script fails in Firefox
_PAGES, _EVERY = 60, 20
_SECTION = re.compile(r'<section id="([a-z][\w-]*)"')


def measure() -> None:
    for is_release in (True, False):
        with contextlib.ExitStack() as stack, tempfile.TemporaryDirectory() as name:
            (listed := Path(name, "pages.txt")).write_text("\n".join(_rows(stack, is_release)))
            options = RunOptions(pairs=listed) if is_release else RunOptions(urls=listed)
            seconds = {False: 0.0, True: 0.0}
            for number, has_causes in enumerate([False, True, True, False]):
                seconds[has_causes] += _run(options, Path(name, str(number)), has_causes=has_causes)
            with Run(Path(name, "1")) as run:
                causes = [each.cause for each in run.summaries() if each.problems]
                print(
                    f"{len(causes)} of {run.page_count()} pages have a problem.", *causes, sep="\n"
                )
        mode = "Between releases" if is_release else "Across browsers"
        print(f"{mode}, against a run without causes: {seconds[True] / seconds[False]:.2f}\n")


def _rows(stack: contextlib.ExitStack, is_release: bool) -> Iterator[str]:
    """The sites take turns. An edit is in a shared stylesheet, and reaches one page."""
    edits, sides = itertools.cycle(_EDITS), []
    names = [each for each in _STYLESHEETS if is_release or each != _ALWAYS_DIFFERS]
    for site in (each for each in SITES if each.name in names):
        old, new = (stack.enter_context(EditedSite(site.root)) for _ in range(2))
        path = _STYLESHEETS[site.name]
        old.files[path] = new.files[path] = (site.root / path[1:]).read_text()
        pages = ((x, _SECTION.search(x.read_text())) for x in sorted(site.root.rglob("*.html")))
        sides.append([(old, new, path, page, found[1]) for page, found in pages if found])
    pages_in_turn = filter(None, itertools.chain(*itertools.zip_longest(*sides)))
    for number, (old, new, path, page, section) in enumerate(
        itertools.islice(pages_in_turn, _PAGES)
    ):
        if number % _EVERY == _EVERY // 2:
            rule = f"\nsection#{section} {next(edits)}"
            old.files[path] += rule.format(90)
            new.files[path] += rule.format(190) if is_release else _CHROMIUM_ONLY % section
        sites = (old, new) if is_release else (new,)
        yield " ".join(f"{each.url}/{page.relative_to(old.root)}" for each in sites)


def _run(options: RunOptions, folder: Path, *, has_causes: bool) -> float:
    """A capture that keeps no styles is not searched."""

    def basic_plan(*given: Any) -> Plan:
        plan = usual(*given)
        return replace(plan, render=replace(plan.render, keeps_styles=has_causes))

    usual, began = planner.basic_plan, time.perf_counter()
    with mock.patch.object(planner, "basic_plan", basic_plan):
        start_run(options, folder).close()
    return time.perf_counter() - began
