"""`rendler vdom --view`."""

import dataclasses
import os
import sys
import tempfile
import webbrowser
from pathlib import Path

import click

from rendler.common.errors import InputError
from rendler.common.limits import MAX_PICTURE_BYTES
from rendler.common.saved_text import read_bytes
from rendler.common.wording import printable
from rendler.report.viewer.extractor import extract
from rendler.report.viewer.page import viewer_page
from rendler.store.run import Run, is_run
from rendler.vdom import VdomError, parse
from rendler.vdom.reader import MAX_BYTES, text_of
from rendler_scheduler.cli.vdom.settings import Settings

_DUMP_SUFFIXES = (".vdom", ".dom", ".gz")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")


def view(settings: Settings, name: str, extractor: str | None) -> int:
    is_file = os.path.isfile(name) and not name.lower().endswith(_PAGE_SUFFIXES)  # noqa: PTH113
    try:
        if is_file or ("://" not in name and name.lower().endswith(_DUMP_SUFFIXES)):
            with Path(name).open("rb") as file:
                text, png = text_of(file.read(MAX_BYTES + 1)), _picture_of(Path(name))
        else:
            from rendler_scheduler.cli.vdom.single import take

            shot = take(settings, name, picture=True)
            text, png = shot.vdom, shot.png
        window = parse(text)
    except VdomError as error:
        raise InputError(f"{name}: {error}.") from None
    page = viewer_page(window, png, extract(extractor, text) if extractor else None)

    output = settings.output or Path(tempfile.mkdtemp(prefix="vdom-"), "view.html")
    dataclasses.replace(settings, output=output).emit([page.encode()])
    if output.is_file():
        click.echo(printable(str(output)))
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if not settings.output and sys.stdout.isatty() and has_screen:
        webbrowser.open(output.as_uri())
    return 0


def _picture_of(dump: Path) -> bytes | None:
    """That of its capture, if it lies in a run's folder; else a PNG of the same name."""
    path = dump.resolve()
    if len(path.parents) > 2 and is_run(folder := path.parents[2]):
        with Run(folder) as run:
            if image := run.image_beside(path.relative_to(folder).as_posix()):
                return run.blobs.get(image)
    beside = dump.with_suffix(".png")
    return read_bytes(beside, MAX_PICTURE_BYTES) if beside.is_file() else None
