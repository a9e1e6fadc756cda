"""`rendler demo`."""

from pathlib import Path
from typing import Any

import click

from rendler_scheduler.cli.options import run_options

SITE = Path(__file__).parent.with_name("demo_site")
_EXAMPLES = """\b
Examples:
  rendler demo
  rendler demo --viewport 390x844 --out phone"""


@click.command(epilog=_EXAMPLES)
@run_options
def demo(**options: Any) -> int:
    """Run on a bundled site that has real faults.

    Three of its pages break in Firefox, one link is dead and one image is missing.
    """
    from rendler_scheduler.cli.running import start

    return start(seeds=(str(SITE),), urls=None, pairs=None, **options)
