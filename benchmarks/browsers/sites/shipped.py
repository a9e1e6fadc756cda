"""Recipes for sites that a package ships ready to serve."""

import re
import shutil
from pathlib import Path

from benchmarks.browsers.sites.builder import Site, replace, unpack_debian

_UIKIT_TAGS = (
    '<link rel="stylesheet" href="/dist/css/uikit.css">'
    '<script src="/dist/js/uikit.js"></script><script src="/dist/js/uikit-icons.js"></script>'
)


def reveal(site: Site, work: Path) -> Path:
    """The demo, less the media of other hosts. Each page opens at another slide."""
    out = work / "node_modules/reveal.js"
    html = (out / "demo.html").read_text("utf-8")
    html = re.sub(r'<(img|iframe|video)[^>]*src="https?:[^>]*>(</\1>)?', "", html)
    html = re.sub(r'data-background[a-z-]*="https?:[^"]*"', "", html)
    slides = {"index": "Hello There", "code": "Pretty Code", "table": "Tabular Tables"}
    shutil.copy(work / "start.js", out)
    html = html.replace("</body>", '<script src="start.js"></script></body>')
    for page, heading in slides.items():
        marked = html.replace(f">{heading}</h2>", f" data-start>{heading}</h2>", 1)
        (out / f"{page}.html").write_text(marked, "utf-8")
    return out


def swagger_ui(site: Site, work: Path) -> Path:
    out = work / "node_modules/swagger-ui-dist"
    shutil.copy(work / "swagger-initializer.js", out)
    for page in (Path(path).stem for path in site.pages):
        shutil.copy(work / f"node_modules/@readme/oas-examples/3.0/json/{page}.json", out)
        shutil.copy(out / "index.html", out / f"{page}.html")
    return out


def uikit(site: Site, work: Path) -> Path:
    """The pages on which UIkit's makers show its components."""
    out = work / "node_modules/uikit"
    # The package lacks the script that loads UIkit into them.
    for path in site.pages:
        replace(out / path[1:], '<script src="js/test.js"></script>', _UIKIT_TAGS)
    return out


def mdbook(site: Site, work: Path) -> Path:
    """The Rust book, with the fonts and scripts that Debian's copy lacks."""
    linked = ("libjs-highlight.js", "fonts-open-sans", "fonts-font-awesome", "libjs-mathjax")
    tree = unpack_debian(work, "rust-doc=1.63.0+dfsg1-2", *linked)
    shutil.copytree(tree / "usr/share/doc/rust-doc/html/book", out := work / "out")
    shutil.copy(work / "node_modules/clipboard/dist/clipboard.js", out)
    shutil.copy(work / "sidebar.js", out)
    for page in (out / path[1:] for path in site.pages):
        replace(page, '(?=<script src="book.js")', '<script src="clipboard.js"></script>')
        replace(page, "<body>", '<body><script src="sidebar.js"></script>')
        replace(page, ' class="playground"', "")  # which asks another host for its crates
    return out


def redoc(site: Site, work: Path) -> Path:
    out = work / "node_modules/redoc/bundles"
    replace(out / "redoc.standalone.js", r"https://cdn\.redoc\.ly/redoc/logo-mini\.svg", "data:,")
    html = (work / "page.html").read_text("utf-8")
    for page in (Path(path).stem for path in site.pages):
        shutil.copy(work / f"node_modules/@readme/oas-examples/3.0/json/{page}.json", out)
        (out / f"{page}.html").write_text(html.replace("SPEC", page), "utf-8")
    return out


def rapidoc(site: Site, work: Path) -> Path:
    """Each page is in another of RapiDoc's three layouts."""
    out = work / "node_modules/rapidoc/dist"
    html = (work / "page.html").read_text("utf-8")
    for path, layout in zip(site.pages, ("read", "view", "focused"), strict=True):
        page = Path(path).stem
        shutil.copy(work / f"node_modules/@readme/oas-examples/3.0/json/{page}.json", out)
        (out / path[1:]).write_text(html.replace("SPEC", page).replace("LAYOUT", layout), "utf-8")
    return out


def spectre(site: Site, work: Path) -> Path:
    """Spectre's manual, less its advertisements and analytics."""
    out = work / "node_modules/spectre.css/docs"
    for path in site.pages:
        replace(out / path[1:], r"(?s)<script.*?</script>", "")
    return out
