"""One declaration of a site's own stylesheet edited, among edits that change nothing that is seen.

The text is edited by patterns of its own, so that the truth owes nothing to Rendler's parser.
"""

import contextlib
import functools
import json
import random
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.sites import QuietHandler, Server
from rendler.browser.capture.renderer import Renderer
from rendler.browser.capture.rendering import Loaded
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy

_RULE = re.compile(r"(?<=[{};/])([^{};]*)\{([^{}]*)\}")
_DECLARATION = re.compile(r"(?<![^;{\s])([\w-]+)\s*:\s*([^;{}]*[^;{}\s])")
_COMMENT = re.compile(r"/\*.*?\*/", re.S)
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}\b|(rgb|hsl|oklch)a?\([^()]*\)|\b(white|black)\b")
_LENGTH = re.compile(r"(?<![\w#.])(\d*\.?\d+)(px|r?em|%)")
_KEYWORDS = {
    "display": {"flex": "block", "grid": "block", "block": "none", "inline-block": "block"},
    "position": {"absolute": "static", "sticky": "absolute", "relative": "absolute"},
    "flex-direction": {"column": "row", "row": "column"},
    "text-align": {"center": "left", "left": "right", "right": "left"},
    "font-weight": {"700": "400", "600": "300", "500": "800", "bold": "normal", "400": "700"},
    "text-transform": {"uppercase": "none"},
    "align-items": {"center": "flex-end"},
    "justify-content": {"center": "flex-start", "space-between": "flex-start"},
    "text-decoration": {"none": "underline"},
}
_ADDITIONS = (
    *("padding: 22px", "margin-left: 40px", "color: #c2185b", "letter-spacing: 3px"),
    *("background-color: #ffd54f", "max-width: 180px", "opacity: 0.4", "border: 3px solid #0a0"),
)
_SHOWN = """JSON.stringify(%s.map((selector) => {
  try {
    return [...document.querySelectorAll(selector)].some((each) => each.checkVisibility());
  } catch {
    return false;
  }
}))"""
_TRIES, _LEAST_BYTES = 8, 500
_OPTIONS = RenderOptions(clock=1_750_000_000, seed=1)
_Splice = tuple[int, int, str]


@dataclass(frozen=True)
class Seeded:
    path: str
    text: str
    verb: str
    property: str
    # Where a cause may point: at the declaration or, if that was removed, anywhere in its rule.
    start: int
    end: int

    def is_at(self, path: str, line: int, column: int, name: str | None) -> bool:
        offset = sum(len(each) + 1 for each in self.text.split("\n")[: line - 1]) + column - 1
        return (path, name) == (self.path, self.property) and self.start <= offset <= self.end


class _Handler(QuietHandler):
    def do_GET(self) -> None:  # noqa: N802
        assert isinstance(self.server, EditedSite)
        if (text := self.server.files.get(urlsplit(self.path).path)) is None:
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/css")
        self.end_headers()
        self.wfile.write(text.encode())


class EditedSite(Server):
    """A folder, with other texts for some stylesheets."""

    def __init__(self, root: Path) -> None:
        super().__init__(("127.0.0.1", 0), functools.partial(_Handler, directory=root))
        self.files: dict[str, str] = {}
        self.root, self.url = root, f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


@contextlib.contextmanager
def chromium() -> Iterator[Renderer]:
    with (
        contextlib.closing(Proxy(LiveWeb())) as proxy,
        contextlib.closing(Renderer(Browser("chromium", BrowserType.CHROMIUM), proxy)) as renderer,
    ):
        yield renderer


def seed(
    site: EditedSite, page: str, renderer: Renderer, chance: random.Random, harmless_edits: int = 12
) -> Seeded | None:
    """None if the page has no stylesheet file, never looks the same twice, or shows no edit."""

    def picture(files: dict[str, str]) -> bytes:
        site.files = files
        return renderer.render(site.url + page, Viewport(), _OPTIONS).png

    site.files = {}
    found = renderer.visit(lambda x: _rules(x, site), site.url + page, Viewport(), _OPTIONS)
    if not (shown := [(path, rule) for path, rules in found.items() for rule, x in rules if x]):
        return None
    plain, harmless = picture({}), dict[str, list[_Splice] | None]()
    for _ in range(_TRIES):
        path, rule = chance.choice(shown)
        if path not in harmless:
            splices = _harmless(found[path], harmless_edits, chance)
            is_unseen = picture({path: _spliced(rule.string, splices)}) == plain
            harmless[path] = splices if is_unseen else None
        if (others := harmless[path]) and (seeded := _edited(path, rule, others, chance)):
            is_seen = picture({path: seeded.text}) != plain
            if is_seen:
                return seeded
    return None


def _rules(loaded: Loaded, site: EditedSite) -> dict[str, list[tuple[re.Match[str], bool]]]:
    """By file, its innermost rules, each with whether it matches something that is shown."""
    found = {}
    for resource in loaded.session.resources():
        file = site.root / (path := urlsplit(resource.url).path).lstrip("/")
        is_own = resource.type == "stylesheet" and resource.url.startswith(site.url)
        if is_own and file.is_file() and file.stat().st_size > _LEAST_BYTES:
            rules = list(_RULE.finditer(file.read_text(errors="replace")))
            selectors = json.dumps([_COMMENT.sub("", each[1]).split("*/")[-1] for each in rules])
            shown = json.loads(loaded.session.evaluate(_SHOWN % selectors, isolated=True))
            found[path] = list(zip(rules, shown, strict=True))
    return found


def _harmless(
    rules: list[tuple[re.Match[str], bool]], edits: int, chance: random.Random
) -> list[_Splice]:
    shown, unused = ([rule for rule, x in rules if x is wanted] for wanted in (True, False))
    hovered = [each for each in unused if ":hover" in each[1]]
    splices = [(0, 0, "/* The next release,\n   with a few lines more. */\n")]
    for number in range(edits):
        rule = chance.choice(hovered if number % 6 == 4 and hovered else shown)
        selector = _COMMENT.sub("", rule[1]).split("*/")[-1]
        after = {
            0: f"\n.not-used-{number} {{ color: #c00; padding: 30px }}\n",
            1: f"\n@media print {{ {selector} {{ margin: 9px }} }}",
        }
        within = {2: "cursor: help;", 3: "scroll-margin-top: 40px;", 5: "--not-used: #c00;"}
        if number % 6 in after:
            splices.append((rule.end(), rule.end(), after[number % 6]))
        elif number % 6 == 5 and (short := re.search(r"#(\w)(\w)(\w)\b", rule[2])):
            start = rule.start(2) + short.start()
            splices.append((start, start + 4, short.expand(r"#\1\1\2\2\3\3")))
        else:
            default = "color: #e91e63;" if rule in hovered else "user-select: text;"
            splices.append((rule.start(2), rule.start(2), within.get(number % 6, default)))
    return list({each[0]: each for each in splices}.values())


def _edited(
    path: str, rule: re.Match[str], harmless: list[_Splice], chance: random.Random
) -> Seeded | None:
    text, verb = rule.string, chance.choice(["changed"] * 4 + ["added", "removed"])
    declarations = list(_DECLARATION.finditer(text, rule.start(2), rule.end(2)))
    values = [(each, x) for each in declarations if (x := _other_value(each[1], each[2]))]
    if verb == "added":
        added = chance.choice(_ADDITIONS)
        name, splice = added.partition(":")[0], (rule.end(2), rule.end(2), f";\n{added}")
    elif not values:
        return None
    else:
        old, value = chance.choice(values)
        name, splice = old[1], (old.start(), old.end(), f"{old[1]}: {value}" * (verb == "changed"))
    others = [each for each in harmless if each[1] < splice[0] or each[0] > splice[1]]

    def moved(offset: int) -> int:
        return offset + sum(len(new) - (b - a) for a, b, new in others if b <= offset)

    start, end = moved(splice[0]), moved(splice[0]) + len(splice[2])
    if verb == "removed":
        start, end = moved(rule.start() - 1), moved(rule.end()) - len(old[0])
    return Seeded(path, _spliced(text, [*others, splice]), verb, name, start, end)


def _other_value(name: str, value: str) -> str | None:
    if "url(" in value or "/*" in value:
        return None
    if _COLOUR.search(value):
        return _COLOUR.sub("#d81b60", value, count=1)
    if length := _LENGTH.search(value):
        size, more = float(length[1]), {"px": 10, "%": 0}.get(length[2], 0.5)
        changed = f"{size / 2 if length[2] == '%' else size * 1.6 + more:g}{length[2]}"
        return _LENGTH.sub(changed, value, count=1)
    if "var(" in value:
        return "#d81b60" if re.search("color|background", name) else f"calc(({value}) * 2)"
    return _KEYWORDS.get(name, {}).get(value)


def _spliced(text: str, splices: list[_Splice]) -> str:
    for start, end, new in sorted(splices, key=lambda each: each[:2], reverse=True):
        text = text[:start] + new + text[end:]
    return text
