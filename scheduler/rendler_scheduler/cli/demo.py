"""`rendler demo`."""

import sys
from pathlib import Path
from typing import Any

import click

from rendler_scheduler.cli.config import typed_options
from rendler_scheduler.cli.options import run_options
from rendler_scheduler.cli.review import serve
from rendler_scheduler.runner.run_folders import newest_run

SITE = Path(__file__).parent.with_name("demo_site")
_ABOUT_A_SITE = {"against", "include", "exclude", "wait_for", "script"}
_ABOUT_A_LOGIN = {"cookies", "header", "auth", "login"}
_EXAMPLES = """\b
Examples:
  rendler demo
  rendler demo --device iphone-15 --viewport desktop --out both"""


@click.command(epilog=_EXAMPLES)
@run_options
@click.pass_context
def demo(context: click.Context, /, **options: Any) -> int:
    """Run on a bundled site that has real faults.

    Three of its pages break in Firefox, and so does a dialog once it is opened. One page cuts off
    its text in every browser. One link is dead, one image is missing, and on a phone a table is too
    wide.
    """
    from rendler_scheduler.cli.running import start

    # What rendler.toml says of these is about the user's own site.
    for name in (_ABOUT_A_SITE | _ABOUT_A_LOGIN) - typed_options(context):
        del options[name]
    status = start({**options, "seeds": (str(SITE),), "explore": True}, context)
    if status in (0, 1) and _wants_review():
        serve(options["out"] or newest_run())
    return status


def _wants_review() -> bool:
    """Only a person at a terminal is asked. For a script, the summary has the command."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        return click.confirm("\nOpen the review now?", default=True)
    except click.Abort:
        return False
