"""Files that a user names, and text as editors and spreadsheets save it."""

import io
import os
import tomllib
from pathlib import Path
from typing import Any

from rendler.common.errors import InputError
from rendler.common.limits import MAX_SETTINGS_BYTES
from rendler.common.wording import byte_size


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file. It may be a pipe or a device, whose size shows only as it is read."""
    data = io.BytesIO()
    try:
        with path.open("rb") as file:
            while max(data.tell(), os.fstat(file.fileno()).st_size) <= limit:
                if not data.write(file.read(1 << 20)):
                    return data.getvalue()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    raise too_large(path, limit)


def too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{path} is larger than {byte_size(limit)}, the limit for such a file.")


def read_text(path: Path, limit: int = MAX_SETTINGS_BYTES) -> str:
    return decode(read_bytes(path, limit))


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import, and most commands read no text

    if not data:  # UnicodeDammit would log that it has replaced characters.
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError."""
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("its values are nested too deeply") from None
