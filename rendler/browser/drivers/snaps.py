"""Browsers that are snaps, as Ubuntu's are. A snap has a /tmp and font settings of its own."""

import contextlib
import os
import pwd
import re
from pathlib import Path

_WRAPPER_BYTES = 8192
_MOST_LINKS = 8


def launcher_of(program: str) -> Path | None:
    """Such as /snap/bin/firefox, if the program is that, links to it or is a script around it.

    The script stays installed without its snap, so the launcher may not exist.
    """
    path = Path(program)
    for _ in range(_MOST_LINKS):
        if path.parent.match("snap/bin"):
            return path
        if path.is_symlink():
            path = path.parent / path.readlink()
    with contextlib.suppress(OSError), path.open("rb") as file:
        if found := re.search(rb"^\s*exec (\S*/snap/bin/[\w.-]+)", file.read(_WRAPPER_BYTES), re.M):
            return Path(os.fsdecode(found[1]))
    return None


def shared_folder(launcher: Path) -> Path:
    """One that both we and the snap can write to. snapd does not go by $HOME."""
    home = pwd.getpwuid(os.getuid()).pw_dir
    return Path(home, "snap", launcher.name.partition(".")[0], "common")
