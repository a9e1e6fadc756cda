"""`rendler ci`."""

import re
from pathlib import Path

import click

from rendler_scheduler.cli.values import Parsed

_EXAMPLES = """\b
Examples:
  rendler ci dist/
  rendler ci localhost:3000 --start 'npm start' --explore"""


def _name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", text, re.ASCII):
        raise ValueError("use only letters, digits, dots, hyphens and underscores")
    return text


@click.command(epilog=_EXAMPLES, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[URL]... [OPTIONS OF RUN]", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--name",
    type=Parsed("NAME", _name),
    default="rendler",
    show_default=True,
    help="Tells several checks of one repository apart.",
)
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    default="rendler-ci",
    show_default=True,
    help="For the run and its reports.",
)
def ci(arguments: tuple[str, ...], name: str, out: Path) -> int:
    """Check a pull request, in a job of GitHub Actions or GitLab CI.

    On a branch, it makes that branch's baseline. On a pull request, it compares with the base
    branch's, writes the reports and one comment, and exits as --check does.
    """
    from rendler_scheduler.cli.ci.job import Job

    return Job(name, out, list(arguments)).run()
