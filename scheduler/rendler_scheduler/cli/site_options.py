"""The options that say what a run may reach."""

import os
import re
from pathlib import Path

import click

from rendler.common.errors import InputError
from rendler.common.saved_text import read_text
from rendler.net.authorities import as_pem, public_authorities, read_authorities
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


def _authorities(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> str:
    found = [each for path in paths for each in read_authorities(path)]
    if bundle := os.environ.get("SSL_CERT_FILE"):
        try:
            found += read_authorities(Path(bundle), but=public_authorities())
        except InputError as error:
            raise InputError(f"$SSL_CERT_FILE is set, but {error}") from None
    return as_pem(found)


allow_host_option = click.option(
    "--allow-host",
    type=Parsed("HOST", _host),
    multiple=True,
    help="A private host that a public site may use. Repeatable.",
)
insecure_option = click.option("--insecure", is_flag=True, help="Accept any certificate.")
ca_option = click.option(
    "--ca",
    type=FILE,
    metavar="FILE",
    multiple=True,
    callback=_authorities,
    help="Trust this certificate authority too, as those in $SSL_CERT_FILE are. Repeatable.",
)
SITE_OPTIONS = (
    click.option(
        "--spa",
        is_flag=True,
        help="A folder is a single-page app: index.html answers for pages that have no file.",
    ),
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
    ca_option,
    insecure_option,
)
