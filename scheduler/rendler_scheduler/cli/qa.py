"""`rendler qa`."""

from pathlib import Path
from typing import Any

import click

from rendler_scheduler.cli.options import run_options
from rendler_scheduler.cli.values import whole

_EXAMPLES = """\b
Examples:
  rendler qa site.wacz                         against what the crawl stored
  rendler qa warcs/ --sample 200 --out qa
  rendler qa warcs/ --sample 200 --out qa --delay 3     another analysis
  rendler qa site.warc.gz --against live
  rendler qa site.wacz --browser chromium,firefox"""


@click.command(epilog=_EXAMPLES)
@click.argument(
    "archives", metavar="ARCHIVE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--sample", type=whole(1), help="Only this many pages, spread over hosts and folders."
)
@run_options
@click.pass_context
def qa(context: click.Context, /, **options: Any) -> int:
    """Replay a web archive, and say which pages did not survive.

    Each ARCHIVE is a WARC, ARC or WACZ file, or a folder of them. Together they are one archive.
    Its pages never reach the live web.
    """
    from rendler_scheduler.cli.running import start

    return start(options, context)
