"""Recipes for sites that a documentation generator makes, mostly of its users' own pages."""

import re
import shutil
from pathlib import Path

from benchmarks.browsers.sites.builder import Site, run, unpack_sdist

_OUTSIDE_IMAGE = re.compile(r"""!\[[^]]*\]\(https?:[^)]*\)|<img[^>]*src=["']https?:[^>]*>""")


def _without_outside_images(markdown: Path) -> str:
    return _OUTSIDE_IMAGE.sub("", markdown.read_text("utf-8"))


def mkdocs_material(site: Site, work: Path) -> Path:
    source = unpack_sdist(work, "starlette", "0.47.3")
    for file in source.glob("docs/*.md"):
        file.write_text(_without_outside_images(file), "utf-8")
    shutil.copy(work / "offline.yml", source)
    run(work, "mkdocs", "build", "--config-file", source / "offline.yml")
    return source / "site"


def vitepress(site: Site, work: Path) -> Path:
    for name in ("markdown-examples.md", "api-examples.md"):
        shutil.copy(work / "node_modules/vitepress/template" / name, work / "docs")
    for name in ("Encapsulation", "Logging", "LTS"):
        file = next((work / "node_modules/fastify/docs").rglob(f"{name}.md"))
        (work / "docs" / file.name.lower()).write_text(_without_outside_images(file), "utf-8")
    shutil.copytree(work / "node_modules/fastify/docs/resources", work / "resources")
    shutil.copytree(work / "config", work / "docs/.vitepress")
    run(work, "vitepress", "build", "docs")
    return work / "docs/.vitepress/dist"
