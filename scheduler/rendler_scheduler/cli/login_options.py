"""The options that log in. No error repeats their values."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

import click

from rendler.auth.login import basic_authorization
from rendler.common.limits import MAX_SETTINGS_BYTES
from rendler.common.saved_text import too_large
from rendler.web import urls
from rendler_scheduler.cli.values import FILE, Parsed, together
from rendler_scheduler.planning.options import OutboundProxy

_PROXY = re.compile(
    r"(?i)(?:http://|(?!\w+://))(?:(?P<credentials>[^:]*:.*)@)?"
    r"(?P<address>(?:\[[0-9a-f:]+\]|[\w.-]+):(?P<port>\d{1,5}))/?"
)


class _Lines(click.types.StringParamType):
    envvar_list_splitter = "\n"


def _withhold(variable: str) -> None:
    """Workers and browsers would inherit it. An empty one stays, for the plan to note."""
    if os.environ.get(variable):
        del os.environ[variable]


def _headers(
    _: click.Context, __: click.Parameter, lines: tuple[str, ...]
) -> tuple[tuple[str, str], ...]:
    _withhold("RENDLER_HEADER")
    headers = []
    for line in filter(None, map(str.strip, lines)):
        if not (found := re.fullmatch(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([ -~]*)", line, re.ASCII)):
            raise click.BadParameter("give 'NAME: VALUE', as one line of ASCII.")
        headers.append((found[1], found[2]))
    return tuple(headers)


def _auth(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    _withhold("RENDLER_AUTH")
    if text is not None and ":" not in text:
        raise click.BadParameter("give USER:PASSWORD.")
    return text


def _proxy(_: click.Context, __: click.Parameter, text: str | None) -> OutboundProxy | None:
    _withhold("RENDLER_PROXY")
    if not text:
        return None
    found = _PROXY.fullmatch(text.strip())
    if not (found and 0 < int(found["port"]) < 1 << 16):
        raise click.BadParameter("give the HOST:PORT of an HTTP proxy, or USER:PASSWORD@HOST:PORT.")
    credentials = unquote(found["credentials"] or "", errors="surrogateescape")
    authorization = basic_authorization(credentials) if credentials else None
    return OutboundProxy(found["address"], authorization)


def _script(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Python opens the script itself, twice, and reads it whole."""
    if path and not path.is_file():
        raise click.BadParameter(f"{path} is a device or a pipe. Give a file's name.")
    if path and path.stat().st_size > MAX_SETTINGS_BYTES:
        raise too_large(path, MAX_SETTINGS_BYTES)
    return path


def _origin(text: str) -> str:
    if (url := urls.from_user(text) or urls.from_user(f"http://{text}")) is None:
        raise ValueError("give a host, or the URL of one")
    return urls.origin(url)


proxy_option = click.option(
    "--proxy",
    metavar="[USER:PASSWORD@]HOST:PORT",
    envvar="RENDLER_PROXY",
    callback=_proxy,
    help="Reach the web through this HTTP proxy.  [default: $RENDLER_PROXY]",
)
login_options = together(
    click.option(
        "--cookies",
        type=FILE,
        metavar="FILE",
        help="Log in with these: the Netscape format, or Playwright's storage state.",
    ),
    click.option(
        "--header",
        type=_Lines(),
        metavar="'NAME: VALUE'",
        multiple=True,
        envvar="RENDLER_HEADER",
        callback=_headers,
        help="Send this to the site. Repeatable.  [default: $RENDLER_HEADER]",
    ),
    click.option(
        "--auth",
        metavar="USER:PASSWORD",
        envvar="RENDLER_AUTH",
        callback=_auth,
        help="Basic authentication for the site.  [default: $RENDLER_AUTH]",
    ),
    click.option(
        "--login",
        type=FILE,
        metavar="SCRIPT",
        callback=_script,
        help="A Python file whose login(page) drives a browser once.",
    ),
    proxy_option,
)
# These are no secrets, so the run keeps them.
LOGIN_RULES = (
    click.option(
        "--auth-host",
        type=Parsed("HOST", _origin),
        multiple=True,
        help="A host that gets --header and --auth. Repeatable.  [default: the seed's]",
    ),
    click.option(
        "--follow-destructive",
        is_flag=True,
        help="With a login, follow 'log out' and 'delete' too.",
    ),
    click.option(
        "--allow-login-pages", is_flag=True, help="Judge a login form like any other page."
    ),
)
