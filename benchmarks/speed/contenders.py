"""The commands of each contender, and how to read which pairs it found to differ."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accuracy.cases import cache_folder
from benchmarks.speed.site import Release
from rendler.browser.drivers import installed
from rendler.model.views import Browser, BrowserType

_PACKAGES = ("backstopjs@6.3.25", "playwright-core@1", "pixelmatch@5.3", "pngjs@7")
_HERE = Path(__file__).parent
_RENDLER = [
    *(sys.executable, "-m", "rendler_scheduler", "run"),
    *("--allow-login-pages", "--ignore-robots"),  # The others take whatever they are given.
]


@dataclass(frozen=True)
class Entry:
    commands: list[list[str]]
    differing: Callable[[], set[str] | None] = lambda: None


def install() -> None:
    (folder := cache_folder() / "peers").mkdir(parents=True, exist_ok=True)
    flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", str(folder)]
    subprocess.run(["npm", "install", *flags, *_PACKAGES], check=True)


def _modules() -> Path:
    if not (folder := cache_folder() / "peers/node_modules").is_dir():
        sys.exit("Install the peers first: python -m benchmarks.speed install")
    return folder


def _chromium() -> str:
    return installed.program_of(Browser("chromium", BrowserType.CHROMIUM))


def _list(folder: Path, name: str, *bases: str, paths: list[str]) -> str:
    (folder / name).write_text("".join(f"{base}{path}\n" for path in paths for base in bases))
    return name


def _rendler(release: Release, folder: Path, *options: str) -> Entry:
    def differing() -> set[str]:
        lines = map(json.loads, (folder / "run/result.jsonl").read_bytes().splitlines())
        return {x["url"].removeprefix(release.staging) for x in lines if x["verdict"] != "match"}

    listed = _list(folder, "staging.txt", release.staging, paths=release.paths)
    return Entry([[*_RENDLER, "--urls", listed, "--out", "run", *options]], differing)


def rendler(release: Release, folder: Path) -> Entry:
    return _rendler(release, folder, "--browser", "chromium", "--against", release.production)


def changed_only(release: Release, folder: Path) -> Entry:
    """Against a run of staging itself from before the change, which is not timed."""
    release.is_deployed.clear()
    listed = _list(folder, "earlier.txt", release.staging, paths=release.paths)
    earlier = [*_RENDLER, "--urls", listed, "--browser", "chromium", "--out", "earlier"]
    subprocess.run(earlier, cwd=folder, capture_output=True, check=True)
    release.is_deployed.set()
    return _rendler(release, folder, "--against", "earlier", "--changed-only")


def rendler_two(release: Release, folder: Path) -> Entry:
    """Each pair is one page of staging in two browsers, so none should differ."""
    return _rendler(release, folder, "--browser", "chromium,firefox")


def backstop(release: Release, folder: Path) -> Entry:
    """With its defaults, but for a threshold of 0: it would miss a heading's colour otherwise."""

    def differing() -> set[str]:
        tests = json.loads((folder / "backstop_data/json_report/jsonReport.json").read_bytes())
        return {each["pair"]["label"] for each in tests["tests"] if each["status"] != "pass"}

    scenarios = [
        {"label": x, "url": release.staging + x, "referenceUrl": release.production + x}
        for x in release.paths
    ]
    sandbox = ["--no-sandbox"] * (os.geteuid() == 0)
    config = {
        "id": "speed",
        "viewports": [{"label": "desktop", "width": 1280, "height": 800}],
        "scenarioDefaults": {"misMatchThreshold": 0},
        "scenarios": scenarios,
        "paths": {},
        "report": ["json"],
        "engine": "puppeteer",
        "engineOptions": {"executablePath": _chromium(), "headless": "shell", "args": sandbox},
        "asyncCaptureLimit": 5,
        "asyncCompareLimit": 50,
    }
    (folder / "backstop.json").write_text(json.dumps(config))
    program = str(_modules() / ".bin/backstop")
    return Entry([[program, "reference"], [program, "test"]], differing)


def playwright(release: Release, folder: Path) -> Entry:
    listed = _list(folder, "paths.txt", "", paths=release.paths)
    script = [
        str(_HERE / "playwright.js"),
        _chromium(),
        release.production,
        release.staging,
        listed,
    ]
    command = ["env", f"NODE_PATH={_modules()}", "node", *script]
    return Entry([command], lambda: set(json.loads((folder / "differing.json").read_bytes())))


def _floor(folder: Path, listed: str, *engines: str) -> Entry:
    def check() -> None:
        (folder / "done").stat()

    root = f"PYTHONPATH={_HERE.parents[1]}"
    return Entry(
        [["env", root, sys.executable, "-m", "benchmarks.speed.floor", listed, *engines]], check
    )


def floor(release: Release, folder: Path) -> Entry:
    both = _list(folder, "urls.txt", release.production, release.staging, paths=release.paths)
    return _floor(folder, both, "chromium")


def floor_two(release: Release, folder: Path) -> Entry:
    listed = _list(folder, "urls.txt", release.staging, paths=release.paths)
    return _floor(folder, listed, "chromium", "firefox")


ALL: dict[str, Callable[[Release, Path], Entry]] = {
    "rendler": rendler,
    "changed-only": changed_only,
    "backstop": backstop,
    "playwright": playwright,
    "floor": floor,
    "rendler-two": rendler_two,
    "floor-two": floor_two,
}
