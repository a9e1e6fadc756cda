"""`rendler explain`."""

from pathlib import Path

import click

from rendler.common.errors import InputError
from rendler.common.wording import printable
from rendler.web import urls
from rendler_scheduler.cli.values import analysis_option

_EXAMPLES = """\b
Examples:
  rendler explain rendler-runs/2026-05-04-093000 https://example.com/prices
  rendler explain rendler-runs/2026-05-04-093000 /prices --all"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("url")
@click.option("--all", "in_full", is_flag=True, help="List every difference that was let pass.")
@analysis_option
def explain(folder: Path, url: str, in_full: bool, analysis: int | None) -> None:
    """Say which rules fired on a page, which differences were let pass, and why.

    URL may be a path on the site.
    """
    from rendler.report import explanation
    from rendler.store.run import Run

    with Run(folder, analysis) as run:
        wanted = urls.canonical(url, run.url_range()[0])
        if not (pages := [each for each in run.pages() if wanted in each.urls]):
            raise InputError(f"{folder} has no page {wanted or url}. result.jsonl lists its pages.")
        for page in pages:
            for line in explanation.explain(run, run.record(page), in_full=in_full):
                click.echo(" " * (len(line) - len(line.lstrip(" "))) + printable(line))
