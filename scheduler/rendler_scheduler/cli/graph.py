"""`rendler graph`."""

from pathlib import Path

import click

from rendler.common.errors import InputError
from rendler.common.wording import printable
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.outputs import check_is_not_served, check_replaceable
from rendler_scheduler.runner.run_folders import newest_run

_EXAMPLES = """\b
Examples:
  rendler graph
  rendler graph rendler-runs/2026-05-04-093000 --output site.svg"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option(
    "--output",
    metavar="PATH",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .pdf, .svg, .png or .dot file.  [default: result.pdf in DIR]",
)
@config_option
def graph(folder: Path | None, output: Path | None) -> None:
    """Draw a run's link graph.

    DIR is the run's folder: by default, the newest under $RENDLER_RUNS or rendler-runs/.
    """
    from rendler.report.graph.draw import SUFFIXES, Graph
    from rendler.report.overview import Overview
    from rendler.store.run import Run

    with Run(folder or newest_run()) as run:
        output = output or run.folder / "result.pdf"
        if not output.parent.is_dir():
            raise InputError(f"{output} cannot be written: there is no folder {output.parent}.")
        if (suffix := output.suffix.lower()) in SUFFIXES:
            check_replaceable(output, suffix[1:])
            check_is_not_served(output, run)
        Graph(run, Overview(run)).write(output)
    click.echo(printable(str(output)))
