"""Writing the graph as a file."""

import base64
import re
import subprocess
from pathlib import Path

from rendler.common.errors import InputError, RendlerError
from rendler.common.wording import count
from rendler.report.cuts import cuts_of
from rendler.report.graph.dot import to_dot
from rendler.report.overview import Overview
from rendler.store.files import replacing
from rendler.store.run import Run

SUFFIXES = (".pdf", ".svg", ".png", ".dot")
_MAX_PDF_POINTS = 14_000  # Acrobat opens no page over 200 inches
_MAX_PNG_SIDE = 8_000
_LINK = re.compile(r' URL="[^"]*"')  # No label holds a bare quote after these letters.


class Graph:
    def __init__(self, run: Run, overview: Overview) -> None:
        self._run = run
        notes = [f"{cut}." for cut in cuts_of(run).values()]
        if left := run.page_count() - len(overview.entries):
            notes.append(f"The run is not finished: {count(left, 'known page')} still to do.")
        self._source, self._size = to_dot(overview, notes)

    def write(self, target: Path) -> None:
        """The suffix gives the format."""
        suffix = target.suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"{target} must end in one of {', '.join(SUFFIXES)}.")
        content = self._dot(target) if suffix == ".dot" else self._drawn(suffix[1:])
        with replacing(target) as draft:
            draft.write_bytes(content)

    def _dot(self, target: Path) -> bytes:
        """Its thumbnails are named relative to the run folder, which a copy elsewhere must name."""
        folder = self._run.folder.resolve()
        if target.resolve().parent == folder:
            return self._source.encode()
        path = str(folder).replace('"', '\\"')
        return self._source.replace("{\n", f'{{\n\timagepath="{path}"\n', 1).encode(
            errors="replace"
        )

    def _drawn(self, form: str) -> bytes:
        longest = max(self._size) + 72
        options, source = [], self._source
        if form == "svg":  # Graphviz copies a link into SVG as it is, and into PDF too.
            source = _LINK.sub(lambda link: link[0].replace("&", "&amp;"), source)
        if form == "png":
            options = [f"-Gdpi={72 * min(1.5, _MAX_PNG_SIDE / longest):.2f}"]
        elif longest > _MAX_PDF_POINTS:
            options = [f"-Gsize={_MAX_PDF_POINTS // 72}"]
        try:
            result = subprocess.run(
                ["dot", f"-T{form}", *options],
                input=source.encode(),
                capture_output=True,
                cwd=self._run.folder,
            )
        except FileNotFoundError:
            raise RendlerError(
                "Graphviz is not installed. `rendler doctor` says how to get it."
            ) from None
        if result.returncode:
            cause = result.stderr.decode(errors="replace").strip() or f"status {result.returncode}"
            raise RendlerError(f"Graphviz could not draw the graph: {cause.splitlines()[-1]}")
        return self._with_thumbnails_inside(result.stdout) if form == "svg" else result.stdout

    def _with_thumbnails_inside(self, svg: bytes) -> bytes:
        def inline(found: re.Match[bytes]) -> bytes:
            png = base64.b64encode(self._run.blobs.get(found[1].decode()))
            return b'<image xlink:href="data:image/png;base64,' + png + b'"'

        return re.sub(rb'<image xlink:href="([^"]+)"', inline, svg)
