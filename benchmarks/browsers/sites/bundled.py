"""The recipe for sites whose pages are in `sources/`.

`site.html` is a Jinja template, rendered for each page with `page` and the texts of
`sources/content/`. An app that draws itself needs none. esbuild bundles `main.js` or `main.jsx`,
and `style.css`, which may import the `utilities.css` that Tailwind makes of `tailwind.css`.
"""

import json
import shutil
from pathlib import Path

import jinja2

from benchmarks.browsers.sites.builder import SOURCES, Site, run
from benchmarks.browsers.sites.photos import add_photos

_FILE_TYPES = ("eot", "gif", "png", "svg", "ttf", "woff", "woff2")


def bundled(site: Site, work: Path) -> Path:
    out = work / "out"
    shutil.copytree(SOURCES / "content", work / "content")
    if (work / "tailwind.css").exists():
        run(work, "tailwindcss", "--input", "tailwind.css", "--output", "utilities.css")
    entries = [*work.glob("main.js*"), *work.glob("style.css")]
    run(
        work,
        *("esbuild", *entries, "--bundle", "--minify", "--format=esm", "--outdir=out/assets"),
        *("--jsx=automatic", "--conditions=style", "--external:/photos/*"),
        *(f"--loader:.{ending}=file" for ending in _FILE_TYPES),
    )
    add_photos(out)

    language = {"arabic": "ar", "hebrew": "he"}.get(site.name.rpartition("-")[2], "en")
    content = json.loads((work / f"content/{language}.json").read_text("utf-8"))
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([work, SOURCES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    template = templates.select_template(["site.html", "layout.html"])
    assets = sorted(file.name for file in (out / "assets").iterdir())
    for path in site.pages:
        page = Path(path).stem or "index"
        html = template.render(content, page=page, language=language, assets=assets)
        (out / f"{page}.html").write_text(html, "utf-8")
    return out
