"""`rendler export`."""

import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rendler.errors import InputError
from rendler.wording import printable
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.values import whole

if TYPE_CHECKING:
    from rendler.store.run import Run

# Each takes the run and a path to write. They are imported when they are asked for.
WRITERS = {
    "json": "rendler.report.exports.json:write_json",
    "csv": "rendler.report.exports.csv:write_csv",
    "junit": "rendler.report.exports.junit:write_junit",
    "xml-zip": "rendler.report.exports.scape:write_xml_zip",
    "html": "rendler.report.html.export:write_html",
    "approvals": "rendler.report.approvals:write_approvals",
    "wacz": "rendler.report.wacz:write_wacz",
    "missing-urls": "rendler.report.missing:write_missing_urls",
}
_EXAMPLES = """\b
Examples:
  rendler export run --format html --output report.html
  rendler export run --format approvals --output approvals.toml
  rendler export qa --format missing-urls --output seeds.txt
  rendler export recorded --format wacz --output site.wacz"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--format", "kind", type=click.Choice(list(WRITERS)), required=True)
@click.option(
    "--output", metavar="PATH", type=click.Path(path_type=Path), required=True, help="Where to."
)
@click.option("--analysis", type=whole(1), help="Which one, from 1.  [default: the newest]")
@config_option
def export(folder: Path, kind: str, output: Path, analysis: int | None) -> None:
    """Write a run's results in another format."""
    from rendler.store.run import Run

    if not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: there is no folder {output.parent}.")
    if output.is_dir() and kind != "html":
        raise InputError(f"{output} is a folder. Give a file's name as --output.")
    if output.exists() and not (output.is_file() or output.is_dir()):
        raise InputError(f"{output} is a device or a pipe. Give a file's name as --output.")
    with Run(folder, analysis) as run:
        _check_is_spare(run, output, kind)
        pkgutil.resolve_name(WRITERS[kind])(run, output)
    click.echo(printable(str(output)))


def _check_is_spare(run: "Run", output: Path, kind: str) -> None:
    """An export may replace an earlier one, but nothing that cannot be made again."""
    from rendler.archive.files import is_archive
    from rendler.store.run import is_part_of_a_run

    plans = (each.plan for each in run.analyses())
    read = {path for plan in plans for each in plan.archives.values() for path in each.paths}
    if str(output.resolve()) in read or (kind != "wacz" and is_archive(output)):
        raise InputError(f"{output} is a web archive, and would be lost. Give another --output.")
    if is_part_of_a_run(output):
        raise InputError(f"{output} is part of a run's own data. Give another --output.")
