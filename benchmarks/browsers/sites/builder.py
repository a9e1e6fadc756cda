"""A site, and building it into the cache."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).parent / "sources"
# Holds the packages' own dependencies still, as a lock file would.
_PUBLISHED_BEFORE = "2026-12-30"
_ENVIRONMENT = {
    "ASTRO_TELEMETRY_DISABLED": "1",
    "CI": "true",
    "DO_NOT_TRACK": "1",
    "NEXT_TELEMETRY_DISABLED": "1",
    "STORYBOOK_DISABLE_TELEMETRY": "1",
}


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rendler-browsers")


@dataclass(frozen=True)
class Site:
    name: str
    batch: int
    pages: tuple[str, ...]
    # Gets a folder with `sources/NAME` and the packages in it, and returns the folder to serve.
    recipe: Callable[["Site", Path], Path]
    npm: str = ""  # packages, with spaces between them
    pip: str = ""

    @property
    def root(self) -> Path:
        return cache_folder() / "sites" / self.name


def build(site: Site) -> None:
    """Make `site.root`, whole or not at all, unless it is there."""
    make_once(site.root, lambda work: _build_in(site, work))


def make_once(folder: Path, make: Callable[[Path], Path]) -> None:
    if folder.exists():
        return
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="building-", dir=cache_folder()) as work:
        made = make(Path(work))
        folder.parent.mkdir(exist_ok=True)
        try:
            made.rename(folder)
        except OSError:
            if not folder.exists():  # else another process was first
                raise


def _build_in(site: Site, work: Path) -> Path:
    if (SOURCES / site.name).exists():
        shutil.copytree(SOURCES / site.name, work, dirs_exist_ok=True)
    if site.npm:
        flags = ("--ignore-scripts", "--no-audit", "--no-fund", "--save-exact", "--prefix=.")
        run(work, "npm", "install", *flags, f"--before={_PUBLISHED_BEFORE}", *site.npm.split())
    if site.pip:
        run(work, sys.executable, "-m", "venv", ".venv")
        run(work, "pip", "install", "--no-compile", *site.pip.split())
    return site.recipe(site, work)


def run(work: Path, *command: str | Path) -> None:
    """Run a program in `work`, where the site's packages come first on the PATH."""
    path = f"{work}/node_modules/.bin:{work}/.venv/bin:{os.environ['PATH']}"
    done = subprocess.run(
        ["nice", "-n", "10", *command],
        cwd=work,
        env=os.environ | _ENVIRONMENT | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout[-4000:]}")


def unpack_debian(work: Path, *packages: str) -> Path:
    """The packages' files. Nothing is installed."""
    run(work, "apt-get", "download", "-qq", *packages)
    for archive in work.glob("*.deb"):
        run(work, "dpkg-deb", "-x", archive, "debian")
    return work / "debian"


def unpack_sdist(work: Path, name: str, version: str) -> Path:
    """A Python package's source, which has its documentation."""
    run(work, "pip", "download", "--no-deps", "--no-binary", name, f"{name}=={version}")
    run(work, "tar", "xzf", f"{name}-{version}.tar.gz")
    return work / f"{name}-{version}"


def replace(file: Path, pattern: str, replacement: str) -> None:
    file.write_text(re.sub(pattern, replacement, file.read_text("utf-8")), "utf-8")
