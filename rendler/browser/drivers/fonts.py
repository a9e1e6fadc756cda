"""One set of fonts and fallbacks for every browser."""

import functools
import hashlib
import os
import platform
import shutil
import subprocess
from pathlib import Path

from rendler.browser.drivers import snaps

_CONFIG = Path(__file__).with_name("fonts.conf")
ENVIRONMENT = {"FONTCONFIG_FILE": str(_CONFIG)}


def families() -> set[str]:
    return set(_list("%{family[0]}"))


@functools.cache
def digest() -> str:
    """Equal on two machines where browsers have the same fonts to choose from."""
    if release := platform.mac_ver()[0]:  # There, browsers do not use fontconfig.
        return _hash(f"macOS {release}".encode())
    faces = "\n".join(sorted(_list("%{family[0]} %{style[0]} %{fontversion}")))
    return _hash(_CONFIG.read_bytes() + faces.encode())


def digest_for(program: str) -> str:
    """A snap's launcher puts its own configuration in the place of ours."""
    launcher = snaps.launcher_of(program)
    return _hash(f"{digest()} {launcher.name}".encode()) if launcher else digest()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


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
