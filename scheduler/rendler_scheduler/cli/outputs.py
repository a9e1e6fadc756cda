"""What --output may replace: an earlier output of its own kind, and nothing else.

A file is known by its content. So an input is safe under any name, through a link, after it was
moved, and in a command that knows nothing of the run that read it.
"""

import hashlib
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rendler.common.errors import InputError

if TYPE_CHECKING:
    from rendler.store.run import Run

_ENOUGH = 1 << 16  # bytes of a file to know it by


def _begins(pattern: bytes) -> Callable[[Path], bool]:
    def is_such(path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(_ENOUGH).removeprefix(b"\xef\xbb\xbf")
        return re.match(pattern, head, re.DOTALL) is not None

    return is_such


def _is_zip(is_such: Callable[[zipfile.ZipFile], bool]) -> Callable[[Path], bool]:
    def has_such_members(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                return is_such(archive)
        except (zipfile.BadZipFile, KeyError, RuntimeError):  # the last if it is encrypted
            return False

    return has_such_members


def _is_recording(archive: zipfile.ZipFile) -> bool:
    with archive.open("datapackage.json") as package:
        return b'"software": "Rendler ' in package.read(_ENOUGH)


def _has_only_results(archive: zipfile.ZipFile) -> bool:
    return all(re.fullmatch(r"result-\d+\.xml", name) for name in archive.namelist())


def _has_only_urls(path: Path) -> bool:
    with path.open("rb") as file:
        lines = iter(lambda: file.readline(_ENOUGH), b"")
        return all(re.fullmatch(rb"https?://[!-~]+\n", line) for line in lines)


def _is_approvals(path: Path) -> bool:
    from rendler.report.approvals import read_approvals

    try:
        read_approvals(path)
    except InputError as error:
        raise InputError(f"{error} It was left as it is.") from None
    return True


# For each kind of output, its name and how to know one.
_KINDS: dict[str, tuple[str, Callable[[Path], bool]]] = {
    "json": ("JSON export", _begins(rb'\{\s*"rendler":')),
    "csv": ("CSV export", _begins(rb"url,reference_url,timestamp,title,status,verdict,")),
    "junit": ("JUnit export", _begins(rb'<\?xml[^>]*>\s*<testsuites name="rendler"')),
    "xml-zip": ("xml-zip export", _is_zip(_has_only_results)),
    "html": ("HTML export", _begins(rb'.{,400}<meta name="generator" content="Rendler">')),
    "markdown": ("Markdown export", _begins(rb"<!-- Rendler -->")),
    "approvals": ("approvals file", _is_approvals),
    "wacz": ("WACZ export", _is_zip(_is_recording)),
    "missing-urls": ("list of missing URLs", _has_only_urls),
    "dump": ("dump", _begins(rb'window( \w+=[^\n]*)? \{\r?\n|\{"type": "window"')),
    "dump-index": ("index of dumps", _begins(rb'\{"url": "[^"]*", "file": ')),
    "viewer": ("page of --view", _begins(rb"\s*<!doctype html>.*? \xc2\xb7 VDOM</title>")),
    "dot": ("graph", _begins(rb"digraph rendler \{")),
    "svg": ("graph", _begins(rb".{,400}<!-- Title: rendler ")),
    "pdf": ("PDF", _begins(rb"%PDF-")),
    "png": ("PNG", _begins(rb"\x89PNG")),
}


def check_replaceable(output: Path, kind: str, option: str = "--output") -> None:
    from rendler.store.run import is_part_of_a_run

    if is_part_of_a_run(output):
        raise InputError(f"{output} is part of a run's own data. Give another {option}.")
    name, is_earlier_output = _KINDS[kind]
    if output.is_file() and output.stat().st_size and not is_earlier_output(output):
        raise InputError(
            f"{output} is not an earlier {name}, and would be lost. "
            f"Give another {option}, or delete it if you mean to overwrite it."
        )


def check_is_no_input(output: Path, run: "Run") -> None:
    """An earlier export can itself be what a run has read: a CSV as its list, or a WACZ."""
    from rendler_scheduler.planning.indexes import index_name

    if not output.is_file():
        return
    plans = [each.plan for each in run.analyses()]
    for archive in (each for plan in plans for each in plan.archives.values()):
        if str(output.resolve()) in archive.paths or index_name([output]) == archive.index:
            raise InputError(
                f"{output} is an archive that the run read, and would be lost. "
                "Give another --output."
            )
    if digests := {plan.list_digest for plan in plans} - {""}:
        with output.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() in digests:
                raise InputError(
                    f"{output} is the run's own list, and would be lost. Give another --output."
                )


def check_is_not_served(output: Path, run: "Run") -> None:
    """A graph as a PNG or PDF does not say that it is Rendler's, only that cairo drew it."""
    if not (output.is_file() and output.suffix.lower() in (".png", ".pdf")):
        return
    served = any(map(output.resolve().is_relative_to, run.plan.folders.values()))
    if served and not output.resolve().is_relative_to(run.folder.resolve()):
        with output.open("rb") as file:
            is_cairos = re.match(
                rb"\x89PNG.{33}bKGD|%PDF-1\.\d\n%\xb5\xed\xae\xfb", file.read(64), re.S
            )
        if not is_cairos:
            raise InputError(
                f"{output} is a file of the site that the run checked, and would be lost. "
                "Give another --output."
            )
