"""`rendler export`."""

import pkgutil
from pathlib import Path

import click

from rendler.common.errors import InputError
from rendler.common.wording import printable
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.outputs import check_is_no_input, check_replaceable
from rendler_scheduler.cli.values import analysis_option

# Each takes the run and a path to write, and may return a remark. They are imported on demand.
WRITERS = {
    "json": "rendler.report.exports.json:write_json",
    "csv": "rendler.report.exports.csv:write_csv",
    "junit": "rendler.report.exports.junit:write_junit",
    "xml-zip": "rendler.report.exports.scape:write_xml_zip",
    "markdown": "rendler.report.exports.markdown:write_markdown",
    "html": "rendler.report.html.export:write_html",
    "approvals": "rendler.report.approvals:write_approvals",
    "wacz": "rendler.report.wacz:write_wacz",
    "missing-urls": "rendler.report.missing:write_missing_urls",
}
_EXAMPLES = """\b
Examples:
  rendler export run --format html --output report.html
  rendler export run --format markdown
  rendler export run --format approvals --output approvals.toml
  rendler export qa --format missing-urls --output seeds.txt
  rendler export recorded --format wacz --output site.wacz"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--format", "kind", type=click.Choice(list(WRITERS)), required=True)
@click.option(
    "--output",
    metavar="PATH",
    type=click.Path(path_type=Path),
    help="Where to. Without it, markdown is printed.",
)
@analysis_option
@config_option
def export(folder: Path, kind: str, output: Path | None, analysis: int | None) -> None:
    """Write a run's results in another format."""
    from rendler.store.run import Run

    if output is None:
        if kind != "markdown":
            raise InputError(f"--format {kind} needs --output PATH.")
        from rendler.report.exports.markdown import markdown_of

        with Run(folder, analysis) as run:
            click.echo(markdown_of(run), nl=False)
        return
    if not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: there is no folder {output.parent}.")
    if output.is_dir() and kind != "html":
        raise InputError(f"{output} is a folder. Give a file's name as --output.")
    if output.exists() and not (output.is_file() or output.is_dir()):
        raise InputError(f"{output} is a device or a pipe. Give a file's name as --output.")
    with Run(folder, analysis) as run:
        check_is_no_input(output, run)
        check_replaceable(output, kind)
        remark = pkgutil.resolve_name(WRITERS[kind])(run, output)
    click.echo(printable(str(output)))
    if remark:
        click.echo(printable(remark), err=True)
