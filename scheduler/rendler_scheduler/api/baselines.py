"""A capture as files that a repository can hold. These are users' data, so they have a format."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from rendler.common.errors import InputError
from rendler.model import captures
from rendler.model.captures import Resource
from rendler.model.views import Box
from rendler.store.blobs import name_of
from rendler.store.files import replacing
from rendler_scheduler.api.results import Capture

FORMAT = 1
INDEX = "baseline.json"
_FILES = {"image": ("screenshot", ".png"), "vdom": ("page", ".vdom.gz"), "text": ("text", ".txt")}


class DamagedError(InputError):
    """Unlike a baseline in a newer format, this one may be replaced."""


@dataclass(frozen=True)
class Baseline:
    capture: Capture
    mask: tuple[str, ...]
    hide: tuple[str, ...]


class _Format(Struct):
    format: int


class _Take(Struct):
    masks: tuple[Box, ...]
    widgets: tuple[Box, ...]


class _Index(_Format):
    url: str
    view: str
    browser: str
    platform: str
    mask: tuple[str, ...]
    hide: tuple[str, ...]
    resources: tuple[Resource, ...]
    takes: tuple[_Take, ...]


def read_baseline(folder: Path) -> Baseline | None:
    if not (folder / INDEX).exists():
        return None
    files: dict[str, bytes] = {}

    def load(number: int, field: str) -> str:
        data = (folder / _file_name(number, field)).read_bytes()
        files[name := name_of(data, _FILES[field][1])] = data
        return name

    try:
        index = _read_index(folder)
        takes = tuple(
            captures.Capture(
                view=index.view,
                url=index.url,
                browser=index.browser,
                fonts=index.platform,
                resources=index.resources,
                masks=take.masks,
                widgets=take.widgets,
                image=load(number, "image"),
                vdom=load(number, "vdom"),
                text=load(number, "text"),
            )
            for number, take in enumerate(index.takes, 1)
        )
        _check_whole(takes, files)
    except (msgspec.DecodeError, FileNotFoundError, ValueError) as error:
        raise DamagedError(
            f"The baseline {folder} is damaged: {str(error).rstrip('.')}. "
            "Restore it, or write it anew with --rendler-update."
        ) from None
    return Baseline(Capture(takes, files.__getitem__), index.mask, index.hide)


def write_baseline(folder: Path, baseline: Baseline) -> None:
    """The index comes last, so that a baseline which was cut short counts as missing."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / INDEX).unlink(missing_ok=True)
    for stem, suffix in _FILES.values():
        for old in folder.glob(f"{stem}-[0-9]{suffix}"):
            old.unlink()
    takes = baseline.capture._takes
    for number, take in enumerate(takes, 1):
        for field in _FILES:
            data = baseline.capture._read(getattr(take, field))
            (folder / _file_name(number, field)).write_bytes(data)
    first = takes[0]
    index = _Index(
        format=FORMAT,
        url=first.url,
        view=first.view,
        browser=first.browser,
        platform=first.fonts,
        mask=baseline.mask,
        hide=baseline.hide,
        # The judge looks at no others.
        resources=(
            *first.visible_failures,
            *(x for x in first.resources if x.type == "stylesheet" and not x.failed),
        ),
        takes=tuple(_Take(each.masks, each.widgets) for each in takes),
    )
    with replacing(folder / INDEX) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(index)) + b"\n")


def _read_index(folder: Path) -> _Index:
    text = (folder / INDEX).read_bytes()
    if (found := msgspec.json.decode(text, type=_Format).format) > FORMAT:
        raise InputError(
            f"The baseline {folder} was written by a newer Rendler, in format {found}; "
            f"this one reads up to format {FORMAT}. Upgrade Rendler."
        )
    return msgspec.json.decode(text, type=_Index)


def _check_whole(takes: tuple[captures.Capture, ...], files: dict[str, bytes]) -> None:
    """A checkout without Git LFS, for one, leaves a text in each file's place."""
    if not takes:
        raise ValueError("it has no screenshot")
    for take in takes:
        capture = Capture((take,), files.__getitem__)
        if not capture.screenshot().endswith(b"IEND\xaeB`\x82"):
            raise ValueError("its screenshot is not a whole PNG file")
        try:
            capture.text(), capture.vdom()
        except (OSError, EOFError, zlib.error):
            raise ValueError("its VDOM is not a whole gzip file") from None


def _file_name(number: int, field: str) -> str:
    stem, suffix = _FILES[field]
    return f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}"
