"""`rendler doctor`."""

import os
import platform
import shlex
import shutil
import subprocess

import click

from rendler import __version__
from rendler.common.errors import RendlerError
from rendler.common.wording import printable
from rendler_scheduler.cli import prerequisites

_EXAMPLES = """\b
Examples:
  rendler doctor
  rendler doctor --install
  rendler doctor --install --webkit"""


@click.command(epilog=_EXAMPLES)
@click.option("--install", is_flag=True, help="Install what is missing (on Debian, as root).")
@click.option("--webkit", is_flag=True, help="Count WebKit among what is needed.")
def doctor(install: bool, webkit: bool) -> None:
    """Say what is installed, what is missing, and how to get it.

    Exits with 3 if something is missing.
    """
    needs = prerequisites.survey(with_webkit=webkit)
    wanted = [
        x for x in needs if x.is_missing or (x.name == prerequisites.MDN_DATA and not x.found)
    ]
    if install and wanted:
        _install_from_npm(wanted)
        _install([need for need in wanted if not prerequisites.npm_command(need)])
        needs = prerequisites.survey(with_webkit=webkit)
    click.echo(f"Rendler {__version__} on Python {platform.python_version()}")
    for need in needs:
        click.echo(f"  {_line(need)}")
    if missing := [need for need in needs if need.is_missing]:
        click.echo(f"\nTo install what is missing:\n  {prerequisites.advice(missing)}\n")
        raise RendlerError(f"Not installed: {', '.join(need.name for need in missing)}.")


def _line(need: prerequisites.Need) -> str:
    if need.found:
        return f"{click.style('ok     ', 'green')}  {need.name:<9} {printable(need.found)}"
    if need.is_optional:
        return f"unused   {need.name:<9} {need.purpose}: {prerequisites.advice([need])}"
    return f"{click.style('missing', 'red')}  {need.name:<9} {need.purpose}"


def _install_from_npm(missing: list[prerequisites.Need]) -> None:
    for command in filter(
        None, map(prerequisites.npm_command, missing if shutil.which("npm") else ())
    ):
        click.echo(f"Installing: {shlex.join(command)}")
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def _install(missing: list[prerequisites.Need]) -> None:
    if not missing or prerequisites.system() != "debian":
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and subprocess.run(["sh", "-c", "sudo -n true"], capture_output=True).returncode:
        return
    click.echo(f"Installing {', '.join(need.name for need in missing)}:")
    for command in prerequisites.commands(missing):
        click.echo(f"  {shlex.join([*sudo, *command])}")
        quiet = ["env", "DEBIAN_FRONTEND=noninteractive", *command, "-qq"]
        subprocess.run([*sudo, *quiet], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
