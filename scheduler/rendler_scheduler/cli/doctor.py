"""`rendler doctor`."""

import os
import platform
import shlex
import subprocess

import click

from rendler import __version__
from rendler.errors import RendlerError
from rendler.wording import printable
from rendler_scheduler.cli import prerequisites

_EXAMPLES = """\b
Examples:
  rendler doctor
  rendler doctor --install"""


@click.command(epilog=_EXAMPLES)
@click.option("--install", is_flag=True, help="Install what is missing (on Debian, as root).")
def doctor(install: bool) -> None:
    """Say what is installed, what is missing, and how to get it.

    Exits with 3 if something is missing.
    """
    needs = prerequisites.survey()
    if install and (missing := [need for need in needs if not need.found]):
        _install(missing)
        needs = prerequisites.survey()
    click.echo(f"Rendler {__version__} on Python {platform.python_version()}")
    for need in needs:
        mark = click.style("ok     ", "green") if need.found else click.style("missing", "red")
        click.echo(f"  {mark}  {need.name:<9} {printable(need.found or need.purpose)}")
    if missing := [need for need in needs if not need.found]:
        click.echo(f"\nTo install what is missing:\n  {prerequisites.advice(missing)}\n")
        raise RendlerError(f"Not installed: {', '.join(need.name for need in missing)}.")


def _install(missing: list[prerequisites.Need]) -> None:
    if prerequisites.system() != "debian":
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and subprocess.run(["sh", "-c", "sudo -n true"], capture_output=True).returncode:
        return
    click.echo(f"Installing {', '.join(need.name for need in missing)}:")
    for command in prerequisites.commands(missing):
        click.echo(f"  {shlex.join([*sudo, *command])}")
        quiet = ["env", "DEBIAN_FRONTEND=noninteractive", *command, "-qq"]
        subprocess.run([*sudo, *quiet], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
