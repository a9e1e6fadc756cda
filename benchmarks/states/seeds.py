"""How many faults that are seeded in hidden content --explore finds."""

import functools
import json
import re
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.accuracy.tables import share, table
from benchmarks.sites import QuietHandler, Server, serve
from benchmarks.states import runs
from benchmarks.states.hidden import hidden_words

_SEED = Path(__file__).with_name("seed.js").read_text()
_Fault = dict[str, object]


class _Seeding(QuietHandler):
    def __init__(self, *given: object, script: bytes, **named: object) -> None:
        self._script = script
        super().__init__(*given, **named)  # type: ignore[arg-type]

    def do_GET(self) -> None:  # noqa: N802
        if urlsplit(self.path).path not in ("/", "/iframe.html"):
            super().do_GET()
            return
        file = Path(self.directory, urlsplit(self.path).path[1:] or "index.html")
        body = re.sub(
            rb"(?i)<head\b[^>]*>", lambda x: x[0] + self._script, file.read_bytes(), count=1
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body)


def measure(folders: Sequence[Path]) -> None:
    rows, every = [], list[bool]()
    for folder in folders:
        texts = hidden_words(folder, serve(folder))
        faults = {text: _fault(number) for number, text in enumerate(texts)}
        options = [] if runs.is_storybook(folder) else runs.viewport_options()
        lines = runs.explore(folder.name, _serve(folder, faults), _serve(folder, {}), *options)
        of_pages = [each for each in lines if not each["state"]]
        found = {
            x: _is_found(x, faults[x], lines)
            for x in texts
            if not _is_found(x, faults[x], of_pages)
        }
        for text in (each for each in found if not found[each]):
            print(f"{folder.name}: missed {faults[text]} in {text[:60]!r}", file=sys.stderr)
        rows.append([folder.name, str(len(lines) - len(of_pages)), share(list(found.values()))])
        every += found.values()
    print(table(["Site", "States", "Found"], [*rows, ["All", "", share(every)]]))


def _fault(number: int) -> _Fault:
    """Each has a mark of its own, by which a finding is known to be about it."""
    colour, size = f"#d0{number:02x}a0", f"{29 + number // 5}"
    kinds: list[_Fault] = [
        {"style": ["color", colour], "mark": colour},
        {"words": f"Misprint{number}x", "mark": f"Misprint{number}x"},
        {"style": ["visibility", "hidden"]},
        {"style": ["background-color", colour], "mark": colour},
        {"style": ["font-size", f"{size}px"], "mark": f'"{size}px"'},
    ]
    return kinds[number % len(kinds)]


def _is_found(text: str, fault: _Fault, lines: Sequence[runs.Line]) -> bool:
    findings = [each for line in lines for each in line["findings"]]
    if "mark" in fault:
        return any(str(fault["mark"]).lower() in json.dumps(x["changes"]).lower() for x in findings)
    start = " ".join(text.split())[:15].lower()
    return any(start in each["message"].lower() for each in findings)


def _serve(folder: Path, faults: dict[str, _Fault]) -> str:
    given = json.dumps(faults).replace("<", "\\u003c")
    script = f"<script>({_SEED})({given})</script>".encode()
    handler = functools.partial(_Seeding, directory=folder, script=script)
    server = Server(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
