"""Giving up root in a Docker image, since Chromium has no sandbox as root.

Mesos does not tell Docker the framework's user, but it gives that user the executor's sandbox.
"""

import os
from pathlib import Path


def become_owner_of(sandbox: Path) -> None:
    if os.geteuid() != 0 or (owner := sandbox.stat()).st_uid == 0:
        return
    os.setgroups([])
    os.setgid(owner.st_gid)
    os.setuid(owner.st_uid)
    os.environ.pop("HOME", None)  # It is root's. Mesos itself sets none.
