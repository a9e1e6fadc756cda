"""A page's hidden words, found by trying every element. So the truth owes nothing to --explore."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Error, Page, sync_playwright

from benchmarks.browsers.sites import cache_folder
from benchmarks.states.runs import VIEWPORTS, is_storybook

_SCRIPT = Path(__file__).with_name("hidden.js").read_text()
_MOST_TRIES = 80


def hidden_words(folder: Path, site: str) -> list[str]:
    """One text for each thing that a hover or a click discloses. It is kept for the next time."""
    kept = cache_folder() / "hidden" / f"{folder.name}.json"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(_search(list(_pages(folder, site)))))
    return list(json.loads(kept.read_text()))


def _pages(folder: Path, site: str) -> Iterator[str]:
    if not is_storybook(folder):
        yield site
        return
    for name, entry in json.loads((folder / "index.json").read_text())["entries"].items():
        if entry["type"] == "story":
            yield f"{site}iframe.html?id={name}&viewMode=story"


def _search(urls: list[str]) -> list[str]:
    plain, disclosed = set[str](), list[list[str]]()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width, height in VIEWPORTS[: 1 if urls[1:] else None]:
            page = browser.new_page(viewport={"width": width, "height": height})
            page.add_init_script(_SCRIPT)
            for url in urls:
                _load(page, url)
                plain.update(page.evaluate("hiddenWords.ofWholePage()"))
                disclosed += _disclosed(page, url, plain)
            page.close()
    chosen: list[str] = []
    for texts in ([each for each in some if each not in plain] for some in disclosed):
        if texts and not set(texts).intersection(chosen):
            chosen.append(texts[len(texts) // 2])
    return chosen


def _load(page: Page, url: str) -> None:
    page.goto("about:blank")
    page.goto(url)
    page.wait_for_timeout(700)


def _disclosed(page: Page, url: str, plain: set[str]) -> Iterator[list[str]]:
    for number in range(min(page.evaluate("hiddenWords.count()"), _MOST_TRIES)):
        texts: list[str] = []
        with contextlib.suppress(Error):  # It has left the page.
            if not (target := page.evaluate("(n) => hiddenWords.reveal(n)", number)):
                continue
            before = {*plain, *page.evaluate("hiddenWords.onScreen()")}
            (page.mouse.click if target["mayClick"] else page.mouse.move)(*target["point"])
            page.wait_for_timeout(600)
            texts = [each for each in page.evaluate("hiddenWords.onScreen()") if each not in before]
        has_left = page.url.partition("#")[0] != url
        if texts and not has_left:
            yield texts
        if texts or has_left:
            _load(page, url)
