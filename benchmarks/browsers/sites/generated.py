"""Recipes for sites that a documentation generator makes, mostly of its users' own pages."""

import re
import shutil
from pathlib import Path

from benchmarks.browsers.sites.builder import SOURCES, Site, replace, run, unpack_sdist
from benchmarks.browsers.sites.photos import add_photos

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


def docusaurus(site: Site, work: Path) -> Path:
    """The starter site, built with Rspack."""
    for part in ("shared", "classic"):
        shutil.copytree(
            work / "node_modules/create-docusaurus/templates" / part, work, dirs_exist_ok=True
        )
    replace(work / "blog/authors.yml", r"image_url: .*", "image_url: /img/docusaurus.png")
    replace(work / "docusaurus.config.js", "v4: true,", "v4: true, experimental_faster: true,")
    run(work, "docusaurus", "build")
    return work / "build"


def sphinx(theme: str, project: str, version: str, site: Site, work: Path) -> Path:
    """A project's manual in another theme, less the parts that need its own extensions."""
    docs = unpack_sdist(work, project, version) / "docs"
    settings = {"project": project.title(), "html_theme": theme, "extensions": "myst_parser"}
    defines = (f"-D{name}={value}" for name, value in settings.items())
    run(work, "sphinx-build", "--isolated", *defines, docs, "out")
    for page in work.glob("out/**/*.html"):
        replace(page, r'<link[^>]*href="https://fonts\.[^>]*>', "")
    return work / "out"


def starlight(site: Site, work: Path) -> Path:
    for name in ("proxy", "mocking-request", "Errors", "RetryHandler", "Cookies", "Debug"):
        file = next((work / "node_modules/undici/docs").rglob(f"{name}.md"))
        heading, _, body = _without_outside_images(file).partition("\n")
        page = f'---\ntitle: "{heading.lstrip("# ")}"\n---\n{body}'
        (work / "src/content/docs" / file.name.lower()).write_text(page, "utf-8")
    run(work, "astro", "build")
    return work / "dist"


def typedoc(site: Site, work: Path) -> Path:
    shutil.copy(work / "node_modules/commander/typings/index.d.ts", work / "commander.d.ts")
    (work / "tsconfig.json").write_text("{}")
    options = ("--name", "Commander", "--readme", "none", "--skipErrorChecking", "--disableSources")
    run(work, "typedoc", *options, "commander.d.ts")
    return work / "docs"


def pdoc(site: Site, work: Path) -> Path:
    modules = (f"itsdangerous.{Path(path).stem}" for path in site.pages)
    run(work, "pdoc", "--docformat=restructuredtext", "-o", "out", *modules)
    return work / "out"


def next_export(site: Site, work: Path) -> Path:
    """The starter's home page, and a journal."""
    starter = work / "node_modules/create-next-app/dist/templates/app/js"
    for name in ("page.js", "page.module.css", "globals.css"):
        shutil.copy(starter / "app" / name, work / "app")
    shutil.copytree(starter / "public", work / "public")
    shutil.copytree(SOURCES / "content", work / "content")
    add_photos(work / "public")
    run(work, "next", "build")
    return work / "out"


def docsify(site: Site, work: Path) -> Path:
    """Pino's manual, which is written for docsify."""
    out = work / "node_modules/pino"
    shutil.copytree(work / "node_modules/docsify/lib", out / "lib", dirs_exist_ok=True)
    shutil.copy(out / "docsify/sidebar.md", out)
    replace(out / "lib/themes/vue.css", r"@import url\([^)]*\);", "")
    html = (work / "page.html").read_text("utf-8")
    for page in (Path(path).stem for path in site.pages):
        (out / f"{page}.html").write_text(html.replace("PAGE", f"docs/{page}"), "utf-8")
    return out


def jsdoc(site: Site, work: Path) -> Path:
    """The reference of ws, in the Docdash theme."""
    ws = work / "node_modules/ws"
    introduction, _, _ = _without_outside_images(ws / "README.md").partition("### Simple server")
    (work / "README.md").write_text(introduction, "utf-8")
    (work / "lib").mkdir()
    for name in ("websocket-server", "permessage-deflate", "limiter"):  # JSDoc rejects others
        shutil.copy(ws / f"lib/{name}.js", work / "lib")
    run(work, "jsdoc", "--template", "node_modules/docdash", "--readme", "README.md", "lib")
    return work / "out"
