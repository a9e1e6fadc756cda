"""`rendler approve` and `rendler reject`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rendler.common.errors import InputError
from rendler.common.wording import printable
from rendler.web import urls
from rendler_scheduler.cli.check import judge
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.review import author_option, login_name
from rendler_scheduler.cli.values import analysis_option, together
from rendler_scheduler.runner.run_folders import newest_run

if TYPE_CHECKING:
    from rendler.store.run import Run
    from rendler.store.summaries import Summary

_EXAMPLES = """\b
Examples:
  rendler {0} --page /prices
  rendler {0} rendler-runs/2026-05-04-093000 --group 5e1f07c2
  rendler {0} --all"""
_options = together(
    click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False),
    click.option("--all", "takes_all", is_flag=True, help="Every page that waits for a decision."),
    click.option(
        "--group",
        "groups",
        metavar="ID",
        multiple=True,
        help="One problem on all its pages. `rendler check` gives the ids. Repeatable.",
    ),
    click.option(
        "--page",
        "pages",
        metavar="URL",
        multiple=True,
        help="All that is wrong on a page: its URL or path, or '/path [state]'. Repeatable.",
    ),
    author_option,
    analysis_option,
    config_option,
)


@click.command(epilog=_EXAMPLES.format("approve"))
@_options
def approve(**options: Any) -> None:
    """Accept what is wrong, as in the review. DIR is by default the newest run."""
    _decide("approve", **options)


@click.command(epilog=_EXAMPLES.format("reject"))
@_options
def reject(**options: Any) -> None:
    """Mark what must be mended, as in the review. DIR is by default the newest run."""
    _decide("reject", **options)


def _decide(
    verb: str,
    folder: Path | None,
    takes_all: bool,
    groups: tuple[str, ...],
    pages: tuple[str, ...],
    author: str | None,
    analysis: int | None,
) -> None:
    from rendler.report.catalog import Catalog
    from rendler.report.deciding import Decider
    from rendler.report.standing import Standings
    from rendler.store.review import Choice, Review
    from rendler.store.run import Run

    if takes_all == bool(groups or pages):
        raise InputError(f"Say what to {verb}: either --all, or --group ID and --page URL.")
    with Run(folder or newest_run(), analysis) as run, Review(run.folder, writing=True) as review:
        (catalog := Catalog(run)).refresh(run, review)
        if unknown := [each for each in groups if not catalog.group(each)]:
            raise InputError(f"{run.folder} has no group {unknown[0]}. `rendler check` names them.")
        summaries = [each for name in dict.fromkeys(pages) for each in _named(run, name)]
        if takes_all:
            summaries = [page for page, x in Standings(run, review).all() if x.awaits_decision]
        decider = Decider(run, review, author or login_name(), Choice(verb))
        chosen = filter(None, map(catalog.group, dict.fromkeys(groups)))
        done = [decider.group(each.worst, catalog.pages_in(each.rows)) for each in chosen]
        done += [decider.pages(summaries)] if summaries else []
        click.echo(
            "\n".join(printable(each.words) for each in done) or "No page waits for a decision."
        )
        judge(run)
        if any(each.is_saved for each in done) and verb == "approve":
            export = f"rendler export {shlex.quote(str(run.folder))} --format approvals"
            click.echo(printable(f"For later runs: {export} --output approvals.toml"))


def _named(run: "Run", name: str) -> list["Summary"]:
    """Several only in a list of pairs, which may give one URL more than once."""
    address, _, state = name.removesuffix("]").partition(" [") if " [" in name else (name, "", "")
    url = urls.canonical(address, run.url_range()[0]) or address
    pages = run.pages_at(url)
    if not (
        found := [x for page in pages if page.state_name == state and (x := run.summary(page.id))]
    ):
        raise InputError(f"{run.folder} has no finished page {name}. result.jsonl lists its pages.")
    return found
