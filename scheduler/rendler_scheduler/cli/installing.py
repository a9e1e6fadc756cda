"""The packages that hold what Rendler needs, and installing them."""

import contextlib
import grp
import os
import platform
import shlex
import shutil
import subprocess
import sys

import click

from rendler.causes import compat_data
from rendler_scheduler.cli.prerequisites import MDN_DATA, Need

# The Dockerfile and docs/installing.md list these too.
DEBIAN = {
    MDN_DATA: "node-mdn-browser-compat-data",
    "Chromium": "chromium-headless-shell chromium-sandbox",
    "Firefox": "firefox-esr",
    "Mesa": "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri",
    "WebKit": "webkit2gtk-driver gstreamer1.0-libav xvfb",
    "Graphviz": "graphviz",
    "Fonts": "fontconfig fonts-liberation2 fonts-dejavu-core fonts-noto-color-emoji "
    "fonts-wqy-microhei",
}
_INSTALLERS = {
    "debian": "apt-get install -y --no-install-recommends",
    "ubuntu": "apt-get install -y --no-install-recommends",
    "fedora": "dnf install",
    "arch": "pacman -S",
    "macos": "brew install",
}
_PACKAGES = {
    "debian": DEBIAN,
    "ubuntu": DEBIAN | {"Chromium": "chromium-browser", "Firefox": "firefox"},
    "fedora": {
        "Chromium": "chromium",
        "Firefox": "firefox",
        "Mesa": "mesa-libEGL mesa-libGL mesa-dri-drivers",
        "WebKit": "webkit2gtk4.1 xorg-x11-server-Xvfb",
        "Graphviz": "graphviz",
        "Fonts": "fontconfig liberation-fonts dejavu-sans-fonts google-noto-color-emoji-fonts "
        "wqy-microhei-fonts",
    },
    "arch": {
        "Chromium": "chromium",
        "Firefox": "firefox",
        "Mesa": "mesa",
        "WebKit": "webkit2gtk-4.1 xorg-server-xvfb",
        "Graphviz": "graphviz",
        "Fonts": "fontconfig ttf-liberation ttf-dejavu noto-fonts-emoji wqy-microhei",
    },
    "macos": {"Chromium": "google-chrome", "Firefox": "firefox", "Graphviz": "graphviz"},
}


def install(missing: list[Need]) -> None:
    """As far as this user may. What fails is still missing afterwards, and is then reported."""
    for command in filter(None, map(_npm_command, missing if shutil.which("npm") else ())):
        click.echo(f"Installing: {shlex.join(command)}")
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    if not (packaged := [need for need in missing if not _npm_command(need)]):
        return
    if _system() == "macos" and shutil.which("brew"):
        before, quiet = [], []
    elif _system() in ("debian", "ubuntu") and (sudo := _way_to_root()) is not None:
        before, quiet = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive"], ["-qq"]
    else:
        return
    click.echo(f"Installing {', '.join(need.name for need in packaged)}:")
    for command in _commands(packaged):
        click.echo(f"  {shlex.join(command)}")
        whole = [*before, *command, *quiet]
        if subprocess.run(whole, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).returncode:
            click.echo("  That has failed.")


def _way_to_root() -> list[str] | None:
    """Only an administrator at a terminal is asked for a password."""
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    if sys.stdin.isatty() and _is_administrator():
        prompt = "Rendler needs some packages. Password of %p, for sudo: "
        trial = subprocess.run(["sudo", "-p", prompt, "true"])
    else:
        trial = subprocess.run(["sudo", "-n", "true"], stderr=subprocess.DEVNULL)
    return None if trial.returncode else ["sudo"]


def _is_administrator() -> bool:
    with contextlib.suppress(KeyError):
        return grp.getgrnam("sudo").gr_gid in os.getgroups()
    return False


def advice(missing: list[Need]) -> str:
    if command := _npm_command(missing[0]):
        return shlex.join(command)
    needs_root = os.geteuid() != 0 and _system() != "macos"
    sudo = ["sudo"] if needs_root and shutil.which("sudo") else []
    line = " && ".join(shlex.join([*sudo, *command]) for command in _commands(missing))
    if _system() == "macos" and not shutil.which("brew"):
        return f"{line}    # with Homebrew, from https://brew.sh"
    if needs_root and not sudo:
        line += "    # as root"
    return line if _system() else f"your system's equivalent of: {line}"


def _system() -> str | None:
    if sys.platform == "darwin":
        return "macos"
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        names = [release["ID"], *release.get("ID_LIKE", "").split()]
        return next((name for name in names if name in _INSTALLERS), None)
    return None


def _npm_command(need: Need) -> list[str] | None:
    """MDN's own package of its data is years ahead of Debian's, and other systems have none."""
    if need.name != MDN_DATA or (_system() == "debian" and not shutil.which("npm")):
        return None
    prefix = str(compat_data.NPM_PREFIX)
    return ["npm", "install", "--ignore-scripts", "--prefix", prefix, compat_data.PACKAGE]


def _commands(missing: list[Need]) -> list[list[str]]:
    name = _system() or "debian"
    install = " ".join([_INSTALLERS[name], *(_PACKAGES[name][need.name] for need in missing)])
    return [["apt-get", "update"]] * install.startswith("apt-get") + [install.split()]
