"""The options that say what a run may reach."""

import re
from pathlib import Path

import click

from rendler.common.saved_text import read_text
from rendler.web import urls
from rendler_scheduler.cli.values import FILE, PATTERN, Parsed


def _host(text: str) -> str:
    """A port that is given counts, even if it is a scheme's usual one."""
    authority = re.sub(r"(?i)^https?://", "", text.strip()).removesuffix("/")
    found = re.fullmatch(r"(\[[\da-fA-F:.]+\]|[\w.-]+)(:\d{1,5})?", authority)
    if not (found and (url := urls.canonical(f"http://{authority}/"))):
        raise ValueError("give HOST or HOST:PORT")
    return urls.hostname(url) + (found[2] or "")


def _text(_: click.Context, __: click.Parameter, path: Path | None) -> str:
    return read_text(path) if path else ""


allow_host_option = click.option(
    "--allow-host",
    type=Parsed("HOST", _host),
    multiple=True,
    help="A private host that a public site may use. Repeatable.",
)
insecure_option = click.option("--insecure", is_flag=True, help="Accept any certificate.")
SITE_OPTIONS = (
    click.option(
        "--script",
        type=FILE,
        metavar="FILE",
        callback=_text,
        help="Run this JavaScript in each page before capture.",
    ),
    click.option(
        "--block",
        type=PATTERN,
        multiple=True,
        help="Stop requests for URLs that match. Repeatable.",
    ),
    click.option("--allow-beacons", is_flag=True, help="Let visitor counters count the check."),
    allow_host_option,
    insecure_option,
)
