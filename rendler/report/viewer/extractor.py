"""Running a user's extractor on a dump, as the original VDOM Browser runs a "hunter"."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
from msgspec import Struct

from rendler.common.errors import InputError, RendlerError
from rendler.common.saved_text import read_text


class Point(Struct):
    x: float = 0
    y: float = 0


class Mark(Struct, rename="camel"):
    x: float
    y: float
    w: float
    h: float
    border_color: str = "red"
    border_width: float = 2
    border_style: str = "solid"
    title: str | float | None = None
    desc: str | float | None = None
    no_highlight: bool | None = None


class Extraction(Struct):
    program: str | None = None
    summary: str | float | None = None
    jump_to: Point | None = None
    groups: list[list[Mark]] = []


def extract(command: str, dump: str) -> Extraction:
    """The command gets the dump's path as its last argument, and writes that path plus `.res`."""
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        raise InputError(f"--extractor takes a command, not “{command}”.") from None
    with tempfile.TemporaryDirectory(prefix="rendler-") as folder:
        path, result = Path(folder, "page.vdom"), Path(folder, "page.vdom.res")
        path.write_bytes(dump.encode())
        try:
            # Standard output may be the page that is being written.
            ended = subprocess.run([program, *arguments, path], stdout=sys.stderr)
        except OSError as error:
            raise InputError(f"The extractor {program} cannot start: {error.strerror}.") from None
        if ended.returncode:
            raise RendlerError(f"The extractor exited with status {ended.returncode}.")
        if not result.is_file():
            raise RendlerError(
                "The extractor wrote no result. It goes in the dump's path plus .res."
            )
        try:
            # Not strictly, since Perl writes a number as a string once it has printed it.
            return msgspec.json.decode(read_text(result), type=Extraction, strict=False)
        except msgspec.DecodeError as error:
            raise InputError(f"The extractor's .res file is not valid: {error}.") from None
