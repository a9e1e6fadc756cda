"""The sites, and fetching them into the cache."""

import random
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accuracy import govuk
from benchmarks.accuracy.cases import cache_folder


@dataclass(frozen=True, kw_only=True)
class Site:
    name: str
    debian: tuple[str, ...] = ()
    npm: str | None = None
    # What its pages expect but its package lacks: a package, a folder of it, and where that goes.
    extras: tuple[tuple[str, str, str], ...] = ()
    folder: str  # that is served, within the unpacked packages
    patterns: tuple[str, ...] = ("**/*.html",)
    pages: int = 18
    # Larger files are nearly always too tall, and loading each to learn that is slow.
    max_bytes: int = 70_000
    held_out: bool = False

    @property
    def home(self) -> Path:
        return cache_folder() / "sites" / self.name

    @property
    def root(self) -> Path:
        return self.home / self.folder

    def files(self) -> set[Path]:
        return {path for pattern in self.patterns for path in self.root.glob(pattern)}

    def shuffled_pages(self) -> list[str]:
        names = sorted(
            path.relative_to(self.root).as_posix()
            for path in self.files()
            if not path.is_symlink() and path.stat().st_size <= self.max_bytes
        )
        random.Random(self.name).shuffle(names)
        return names


SITES = (
    Site(
        name="python",
        # The manual links to Debian's copies of these two scripts.
        debian=("python3.11-doc=3.11.2-6+deb12u8", "libjs-jquery", "libjs-underscore"),
        folder="usr/share/doc/python3.11/html",
    ),
    Site(name="git", debian=("git-doc=1:2.39.5-0+deb12u3",), folder="usr/share/doc/git-doc"),
    Site(
        name="sqlite",
        debian=("sqlite3-doc=3.40.1-2+deb12u2",),
        folder="usr/share/doc/sqlite3",
        max_bytes=40_000,
    ),
    Site(
        name="tabler",
        npm="@tabler/preview@1.2.0",
        folder="package/dist",
        patterns=("*.html", "marketing/*.html"),
        max_bytes=400_000,
    ),
    Site(
        name="admin-lte",
        npm="admin-lte@3.2.0",
        extras=(
            ("@fortawesome/fontawesome-free@5.15.4", ".", "plugins/fontawesome-free"),
            ("jquery@3.6.0", "dist", "plugins/jquery"),
            ("bootstrap@4.6.1", "dist", "plugins/bootstrap"),
            ("icheck-bootstrap@3.0.1", ".", "plugins/icheck-bootstrap"),
            ("overlayscrollbars@1.13.1", ".", "plugins/overlayScrollbars"),
            ("chart.js@2.9.4", "dist", "plugins/chart.js"),
        ),
        folder="package",
        max_bytes=400_000,
    ),
    Site(
        name="govuk",
        npm="govuk-frontend@5.10.2",
        folder="package/dist/govuk",
        patterns=("page-*.html",),
    ),
    Site(
        name="apache",
        debian=("apache2-doc=2.4.68-1~deb12u1",),
        folder="usr/share/doc/apache2-doc/manual",
        patterns=("en/**/*.html",),
        pages=22,
        max_bytes=40_000,
        held_out=True,
    ),
    Site(
        name="sb-admin",
        npm="startbootstrap-sb-admin-2@4.1.4",
        folder="package",
        pages=13,
        max_bytes=400_000,
        held_out=True,
    ),
    Site(
        name="gentelella",
        npm="gentelella@1.4.0",
        folder="package",
        patterns=("production/*.html",),
        pages=20,
        max_bytes=400_000,
        held_out=True,
    ),
)


def fetch(site: Site) -> None:
    """Unpack the site's packages. Nothing is installed, and none of their scripts run."""
    if site.home.exists():
        return
    site.home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=site.home.parent) as scratch:
        tree = Path(scratch, "tree")
        if site.npm:
            _unpack_npm(site.npm, tree)
        else:
            _unpack_debian(site.debian, tree)
        for number, (package, folder, place) in enumerate(site.extras):
            _unpack_npm(package, extra := Path(scratch, str(number)))
            shutil.copytree(extra / "package" / folder, tree / site.folder / place)
        if site.name == "govuk":
            govuk.write_pages(tree / site.folder)
        tree.rename(site.home)


def _unpack_npm(package: str, tree: Path) -> None:
    tree.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["npm", "pack", "--silent", package], cwd=scratch, check=True)
        subprocess.run(["tar", "xzf", *Path(scratch).glob("*.tgz"), "-C", tree], check=True)


def _unpack_debian(packages: tuple[str, ...], tree: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["apt-get", "download", "-qq", *packages], cwd=scratch, check=True)
        for archive in Path(scratch).glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", archive, tree], check=True)
