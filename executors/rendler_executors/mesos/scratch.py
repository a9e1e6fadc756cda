"""An executor's private folder for browsers' profiles.

Firefox writes cookies and localStorage to its profile, and an agent serves a sandbox's files to
everyone. So the folder lies outside, where Mesos does not remove what a killed executor leaves.
"""

import contextlib
import fcntl
import os
import secrets
import shutil
import tempfile
from pathlib import Path

_PREFIX = "rendler-scratch-"


def make_scratch(parent: Path) -> Path:
    """It is locked until this process ends. Those of executors that have ended are removed."""
    for other in parent.glob(_PREFIX + "[0-9a-f]" * 16):
        with contextlib.suppress(OSError):
            _remove_if_unlocked(other)
    # It gets its name only once it is locked, since several executors start at the same time.
    draft = Path(tempfile.mkdtemp(dir=parent))
    fcntl.flock(os.open(draft, os.O_RDONLY), fcntl.LOCK_EX)
    return draft.rename(parent / (_PREFIX + secrets.token_hex(8)))


def _remove_if_unlocked(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(descriptor).st_uid == os.geteuid():
            shutil.rmtree(folder)
    finally:
        os.close(descriptor)
