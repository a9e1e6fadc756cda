"""One set of fonts and fallbacks for every browser."""

import functools
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

_CONFIG = Path(__file__).with_name("fonts.conf")
ENVIRONMENT = {"FONTCONFIG_FILE": str(_CONFIG)}


def families() -> set[str]:
    return set(_list("%{family[0]}"))


@functools.cache
def digest() -> str:
    """Equal on two machines where browsers have the same fonts to choose from."""
    faces = "\n".join(sorted(_list("%{family[0]} %{style[0]} %{fontversion}")))
    return hashlib.sha256(_CONFIG.read_bytes() + faces.encode()).hexdigest()[:12]


def _list(fields: str) -> list[str]:
    if not shutil.which("fc-list"):
        return []
    return subprocess.run(
        ["fc-list", "--format", fields + "\n"],
        env={**os.environ, **ENVIRONMENT},
        capture_output=True,
        text=True,
        errors="replace",
    ).stdout.splitlines()
