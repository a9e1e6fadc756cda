"""`rendler demo`."""

from pathlib import Path
from typing import Any

import click

from rendler_scheduler.cli.cluster_options import ClusterChoice
from rendler_scheduler.cli.config import typed_options
from rendler_scheduler.cli.options import run_options

SITE = Path(__file__).parent.with_name("demo_site")
_ABOUT_A_SITE = {"against": None, "include": (), "exclude": ()}
_EXAMPLES = """\b
Examples:
  rendler demo
  rendler demo --viewport 390x844 --out phone"""


@click.command(epilog=_EXAMPLES)
@run_options
@click.pass_context
def demo(context: click.Context, /, **options: Any) -> int:
    """Run on a bundled site that has real faults.

    Three of its pages break in Firefox, one link is dead and one image is missing.
    """
    from rendler_scheduler.cli.starting import start

    # What rendler.toml says of these is about the user's own site.
    typed = typed_options(context)
    options |= {name: nothing for name, nothing in _ABOUT_A_SITE.items() if name not in typed}
    cluster = ClusterChoice.take_from(options, context).for_new_run()
    return start(cluster, seeds=(str(SITE),), urls=None, pairs=None, **options)
