"""`rendler check`."""

from pathlib import Path

import click

from rendler.errors import RendlerError
from rendler.report.check import check_failure
from rendler.store.run import Run
from rendler.wording import printable

_EXAMPLES = """\b
Example:
  rendler check rendler-runs/2026-05-04-093000"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def check(folder: Path) -> int:
    """Exit as --check would for a finished run."""
    with Run(folder) as run:
        if not run.is_finished:
            raise RendlerError(f"{folder} is not finished. Finish it with `rendler resume`.")
        return judge(run)


def judge(run: Run) -> int:
    failure = check_failure(run)
    click.echo(f"Check failed: {printable(failure)}" if failure else "Check passed.")
    return 1 if failure else 0
