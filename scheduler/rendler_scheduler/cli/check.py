"""`rendler check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rendler.common.errors import RendlerError
from rendler.common.wording import count, printable
from rendler.model.approvals import Approvals
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.options import approvals_option
from rendler_scheduler.cli.values import analysis_option
from rendler_scheduler.runner.run_folders import newest_run

if TYPE_CHECKING:
    from rendler.store.run import Run

_EXAMPLES = """\b
Examples:
  rendler check
  rendler check rendler-runs/2026-05-04-093000 --approvals approvals.toml"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@approvals_option
@analysis_option
@config_option
def check(folder: Path | None, approvals: Approvals | None, analysis: int | None) -> int:
    """Exit as --check would for a finished run, with its review's decisions.

    DIR is by default the newest run. --approvals takes the place of the run's own file.
    """
    from rendler.store.run import Run

    with Run(folder or newest_run(), analysis) as run:
        if not run.is_finished:
            raise RendlerError(f"{run.folder} is not finished. Finish it with `rendler resume`.")
        return judge(run, approvals)


def judge(run: "Run", approvals: Approvals | None = None) -> int:
    from rendler.report.check import check_run

    result = check_run(run, approvals)
    verdict = f"Check failed: {result.failure}" if result.failure else "Check passed."
    if result.approved:
        verdict += f" What is wrong on {count(result.approved, 'page')} is approved."
    click.echo(printable(verdict))
    for line in (*result.details, *result.limits):
        click.echo(f"  {printable(line)}")
    return 1 if result.failure else 0
