"""`rendler review`."""

import contextlib
import getpass
import os
import signal
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import quote

import click

from rendler.common.wording import printable
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.options import HEADER
from rendler_scheduler.runner.run_folders import newest_run

_HOST, _PORT = "127.0.0.1", 8720
_EXAMPLES = """\b
Examples:
  rendler review
  rendler review rendler-runs/2026-05-04-093000 --port 9000
  rendler review qa --host 0.0.0.0 --token SECRET"""
author_option = click.option(
    "--author", help="The name beside decisions and notes.  [default: your login]"
)


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"0 takes any.  [default: {_PORT}, or any if that is taken]",
)
@click.option("--host", default=_HOST, show_default=True, help="Any other needs a --token.")
@click.option(
    "--token",
    type=HEADER,
    envvar="RENDLER_TOKEN",
    help="What a browser must bring. It is in the printed address.  [default: $RENDLER_TOKEN]",
)
@author_option
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@config_option
def review(
    folder: Path | None,
    port: int | None,
    host: str,
    token: str | None,
    author: str | None,
    no_open: bool,
) -> None:
    """See what is broken, decide, and sign off, in a web page.

    DIR is the run's folder: by default, the newest under $RENDLER_RUNS or rendler-runs/.
    The run may still be going.
    """
    serve(folder or newest_run(), host.strip("[]"), port, token, author, opens=not no_open)


def serve(
    folder: Path,
    host: str = _HOST,
    port: int | None = None,
    token: str | None = None,
    author: str | None = None,
    *,
    opens: bool = True,
) -> None:
    """Until Ctrl-C, which is the usual way to end and loses nothing."""
    from rendler.net.serving import PortError, Server
    from rendler.review.app import review_app
    from rendler.review.state import ReviewState

    state = ReviewState(folder, author or login_name())
    app = review_app(state, token)
    try:
        server = Server(app, host, _PORT if port is None else port, token)
    except PortError:
        if port is not None:
            raise
        server = Server(app, host, 0, token)
    url = f"{server.url}?token={quote(token, safe='')}" if token else server.url
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.closing(state), contextlib.suppress(KeyboardInterrupt):
        click.echo(f"Review: {url}")
        click.echo(f"Showing {printable(str(folder))}. Ctrl-C ends it.", err=True)
        has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if opens and has_screen and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server.serve_forever()


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "reviewer"
