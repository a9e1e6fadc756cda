"""Two made-up releases of a dashboard: one that changes nothing, and a usual one."""

import shutil
from pathlib import Path

from benchmarks.accuracy.sites import SITES

_STYLESHEET = "build/css/custom.min.css"
# The last has a new hashed name for the stylesheet that all pages share, and one more rule in it.
_BUILDS = (
    ("first", "5f3a9c1e", ""),
    ("unchanged", "5f3a9c1e", ""),
    ("one-more-rule", "b07d44e2", ".pricing .title h2 { color: #c2185b }"),
)


def made_in(folder: Path) -> list[Path]:
    source = next(each for each in SITES if each.name == "gentelella").root
    for name, version, rule in _BUILDS:
        shutil.copytree(source, build := folder / name)
        hashed = _STYLESHEET.replace(".min", f".{version}.min")
        (build / hashed).write_text((build / _STYLESHEET).read_text() + rule)
        pages = sorted(build.glob("production/*.html"))
        for page in pages:
            page.write_bytes(page.read_bytes().replace(_STYLESHEET.encode(), hashed.encode()))
        links = (f"<p><a href='production/{each.name}'>{each.stem}</a>" for each in pages)
        (build / "index.html").write_text(f"<!doctype html><title>Pages</title>{''.join(links)}")
    return [folder / name for name, *_ in _BUILDS]
