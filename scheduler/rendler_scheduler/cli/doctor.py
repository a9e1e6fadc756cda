"""`rendler doctor`."""

import platform
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import click

from rendler import __version__
from rendler.browser.drivers import installed
from rendler.common.errors import RendlerError
from rendler.common.wording import listed, printable
from rendler_scheduler.cli import installing, prerequisites
from rendler_scheduler.cli.prerequisites import Need

_EXAMPLES = """\b
Examples:
  rendler doctor
  rendler doctor --install
  rendler doctor --install --webkit"""


@click.command(epilog=_EXAMPLES)
@click.option(
    "--install", is_flag=True, help="Install what is missing, on Debian, Ubuntu or macOS."
)
@click.option("--webkit", is_flag=True, help="Count WebKit among what is needed.")
def doctor(install: bool, webkit: bool) -> None:
    """Capture a page in each browser, and say what is missing and how to get it.

    Exits with 3 if something is missing or does not work.
    """
    needs = prerequisites.survey(with_webkit=webkit)
    wanted = [
        x for x in needs if x.is_missing or (x.name == prerequisites.MDN_DATA and not x.found)
    ]
    if install and wanted:
        installing.install(wanted)
        installed.forget()
        needs = prerequisites.survey(with_webkit=webkit)
    click.echo(f"Rendler {__version__} on Python {platform.python_version()}")
    with ThreadPoolExecutor() as pool:
        needs = list(pool.map(_tried, needs))
    for line in (line for need in needs for line in _lines(need)):
        click.echo(f"  {line}")
    sentences = []
    if missing := [need for need in needs if need.is_missing]:
        click.echo(f"\nTo install what is missing:\n  {installing.advice(missing)}\n")
        sentences.append(f"Not installed: {', '.join(need.name for need in missing)}.")
    if broken := [need.name for need in needs if need.failure and not need.is_optional]:
        sentences.append(f"{listed(broken)} cannot capture a page.")
    if sentences:
        raise RendlerError(" ".join(sentences))


def _tried(need: Need) -> Need:
    from rendler_scheduler.cli.browser_trial import try_browser

    if not (need.browser and need.found):
        return need
    trial = try_browser(need.browser)
    found = f"{trial.version} ({need.found})"
    return replace(need, found=found, failure=trial.failure, notes=trial.notes)


def _lines(need: Need) -> Iterator[str]:
    if need.failure:
        state, detail = click.style("broken ", "red"), need.failure
    elif need.found:
        state, detail = click.style("ok     ", "green"), need.found
    elif need.is_optional:
        state, detail = "unused ", f"{need.purpose}: {installing.advice([need])}"
    else:
        state, detail = click.style("missing", "red"), need.purpose
    yield f"{state}  {need.name:<9} {printable(detail)}"
    yield from (f"{'':<19}{printable(note)}" for note in need.notes)
