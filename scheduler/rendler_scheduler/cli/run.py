"""`rendler run`."""

from pathlib import Path
from typing import Any

import click

from rendler.web import urls
from rendler_scheduler.cli.config import typed_options
from rendler_scheduler.cli.options import run_options
from rendler_scheduler.cli.server_options import server_options
from rendler_scheduler.cli.state_options import state_options
from rendler_scheduler.cli.values import together

_EXAMPLES = """\b
Examples:
  rendler run https://example.com/docs/          Chromium against Firefox
  rendler run public/ --viewport 390x844         a folder, at a phone's size
  rendler run localhost:3000 --start 'npm start' --against example.com --check
  rendler run example.com --against rendler-runs/2026-05-04-093000
  rendler run example.com --against before --changed-only
  rendler run example.com --explore              with its menus, dialogs and tabs
  rendler run storybook-static/ --against before
  rendler run screenshots/ --against baselines/  folders of PNGs
  rendler run --urls pages.csv --hide '#cookie-banner'
  rendler run example.com --master mesos.example.com:5050"""
_FILE = click.Path(path_type=Path)
_SOURCES = {"seeds": (), "urls": None, "pairs": None}
page_options = together(
    click.argument("seeds", metavar="[URL]...", nargs=-1),
    click.option(
        "--urls",
        type=_FILE,
        metavar="FILE",
        help="Pages to check, one per line, or a sitemap. Their links are not followed.",
    ),
    click.option(
        "--sitemap", is_flag=True, help="Also check the pages in the sitemaps of the site."
    ),
    server_options,
    state_options,
)


@click.command(epilog=_EXAMPLES)
@page_options
@click.option("--pairs", type=_FILE, metavar="FILE", help="Two URLs per line: reference, subject.")
@click.option("--record", is_flag=True, help="Keep the traffic too, to export the run as a WACZ.")
@click.option(
    "--changed-only",
    is_flag=True,
    help="With --against, render only the pages that a changed file or CSS rule can reach.",
)
@run_options
@click.pass_context
def run(context: click.Context, /, **options: Any) -> int:
    """Crawl, render, compare and report.

    Each URL is a seed to crawl from. A local folder or HTML file works too.
    """
    from rendler_scheduler.cli.running import start

    return start(with_typed_pages(options, context), context)


def with_typed_pages(options: dict[str, Any], context: click.Context) -> dict[str, Any]:
    """Pages that are named on the command line replace all that rendler.toml names.

    Its server is started for them only if they are on this machine.
    """
    typed = typed_options(context)
    if typed & _SOURCES.keys():
        options |= {name: nothing for name, nothing in _SOURCES.items() if name not in typed}
        options["sitemap"] &= "sitemap" in typed or "seeds" in typed
    if "seeds" in typed and "start" not in typed:
        from rendler_scheduler.runner.own_server import web_addresses

        if not any(map(urls.is_loopback, web_addresses(options["seeds"]))):
            options["start"] = None
    if "pairs" in typed and "against" not in typed:
        options["against"] = None
    return options
