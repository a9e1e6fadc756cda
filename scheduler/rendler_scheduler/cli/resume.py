"""`rendler resume`."""

from pathlib import Path

import click

from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.options import workers_option

_EXAMPLES = """\b
Example:
  rendler resume rendler-runs/2026-05-04-093000"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@workers_option
@config_option
def resume(folder: Path, workers: int | None) -> int:
    """Finish an interrupted run.

    It goes on with the options that it was started with, and redoes nothing that is finished.
    """
    from rendler_scheduler.cli import running

    return running.resume(folder, workers)
