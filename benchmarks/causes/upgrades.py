"""Real upgrades: the same pages, built with two versions of a framework or a theme."""

import dataclasses
import shutil
import sys
from collections import Counter
from pathlib import Path

from benchmarks.accuracy.tables import share, table
from benchmarks.browsers.sites import SITES, Site, build, cache_folder
from benchmarks.browsers.sites.builder import SOURCES
from benchmarks.browsers.sites.bundled import bundled
from benchmarks.causes import runs
from benchmarks.sites import serve

_HEAD = ["Upgrade", "Pages that differ", "Findings", "Confirmed", "Likely", "Problems"]
_TAILWIND_3 = """module.exports = {
  content: ["./*.html", "./content/*.json"],
  theme: { extend: { fontFamily: { sans: ['"Plus Jakarta Sans"', "sans-serif"] } } },
  plugins: [require("@tailwindcss/forms"), require("@tailwindcss/typography")],
};"""


def _with_tailwind_3(site: Site, work: Path) -> Path:
    shutil.copytree(SOURCES / "saas", work, dirs_exist_ok=True)
    (work / "tailwind.css").write_text("@tailwind base; @tailwind components; @tailwind utilities;")
    (work / "tailwind.config.js").write_text(_TAILWIND_3)
    return bundled(site, work)


def _upgrades() -> dict[str, tuple[Site, Site]]:
    saas, furo = (next(x for x in SITES if x.name == name) for name in ("saas", "sphinx-furo"))
    packages = saas.npm.replace("@tailwindcss/cli@4.1.17", "").replace("@4.1.17", "@3.4.17")
    return {
        "Tailwind 3.4 to 4.1": (
            dataclasses.replace(saas, name="saas-old", npm=packages, recipe=_with_tailwind_3),
            saas,
        ),
        "Furo 2024.8 to 2025.9": (
            dataclasses.replace(
                furo, name="furo-old", pip=furo.pip.replace("2025.9.25", "2024.8.6")
            ),
            furo,
        ),
    }


def build_sites() -> None:
    for sites in _upgrades().values():
        for site in sites:
            build(site)


def measure() -> None:
    """The causes are listed, since there is no truth to score them by."""
    rows = []
    for name, (old, new) in _upgrades().items():
        bases = [serve(each.root)[:-1] for each in (old, new)]
        pairs = (" ".join(base + page for base in bases) for page in new.pages)
        lines = runs.run(cache_folder() / "runs" / "causes" / old.name, "--pairs", pairs)
        found = runs.counted(lines)
        causes = [each["cause"] or {} for each in found]
        for message, number in Counter(each.get("message") for each in causes).most_common():
            print(number, message, file=sys.stderr)
        figures = [share([x.get("confirmed") is each for x in causes]) for each in (True, False)]
        differ = share([each["verdict"] == "differ" for each in lines])
        rows.append(
            [name, differ, str(len(found)), *figures, str(len({x["group"] for x in found}))]
        )
    print(table(_HEAD, rows))
