"""The sandboxes of Chromium and WebKit. One that cannot be had is an error, and is not dropped."""

import os
import re
from pathlib import Path

OPT_OUT = "RENDLER_NO_SANDBOX"
# What Chromium prints without user namespaces, and with a setuid helper that is unfit or barred.
_FAILURE = re.compile("No usable sandbox|SUID sandbox helper|Failed to move to new namespace")
_CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))
_APPARMOR_SETTING = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def why_off() -> str | None:
    if os.geteuid() == 0:  # Chromium refuses to start as root with its sandbox.
        return "as root"
    return f"by {OPT_OUT}" if os.environ.get(OPT_OUT) == "1" else None


def is_failure(output: str) -> bool:
    return bool(_FAILURE.search(output))


def advice() -> str:
    """For a browser whose sandbox has failed."""
    if any(each.exists() for each in _CONTAINER_MARKS):
        cause = (
            "this container bars user namespaces. Start it with --security-opt seccomp=unconfined,"
            " and for WebKit also systempaths=unconfined and apparmor=unconfined."
        )
    elif _APPARMOR_SETTING.exists() and _APPARMOR_SETTING.read_text().strip() == "1":
        cause = (
            "AppArmor bars it from user namespaces. Use Google Chrome, which may have them, or "
            f"run: sudo sysctl kernel.{_APPARMOR_SETTING.name}=0."
        )
    else:
        cause = (
            "it may not create user namespaces. Allow those, in a container by its seccomp "
            "profile, or for Debian's Chromium install chromium-sandbox."
        )
    return f"it has no sandbox, since {cause} For pages that you trust, {OPT_OUT}=1 does without."
