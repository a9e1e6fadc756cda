"""`rendler resume`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from rendler_scheduler.cli.cluster_options import ClusterChoice, cluster_options
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.login_options import login_options
from rendler_scheduler.cli.options import verbose_option, workers_option
from rendler_scheduler.cli.server_options import server_options

_EXAMPLES = """\b
Examples:
  rendler resume rendler-runs/2026-05-04-093000
  rendler resume rendler-runs/2026-05-04-093000 --retry-errors"""


@click.command(epilog=_EXAMPLES)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--retry-errors", is_flag=True, help="Also try again the pages that ended in error.")
@server_options
@workers_option
@verbose_option
@login_options
@config_option
@cluster_options
@click.pass_context
def resume(
    context: click.Context, /, folder: Path, workers: int | None, retry_errors: bool, **options: Any
) -> int:
    """Finish an interrupted run.

    It goes on with the options that it was started with, and redoes nothing that is finished.
    It stays on its cluster, or on this machine, unless --master says otherwise.
    A login, a proxy's password and --start are not stored, so give them again.
    """
    from rendler.store.run import Run
    from rendler_scheduler.cli.running import watch
    from rendler_scheduler.driver.observer import Observer
    from rendler_scheduler.planning.options import LoginOptions
    from rendler_scheduler.runner import running
    from rendler_scheduler.runner.own_server import OwnServer, addresses_in

    secrets = LoginOptions(*map(options.pop, ("cookies", "header", "auth", "login", "proxy")))
    choose = ClusterChoice.take_from(options, context).for_resuming
    server = OwnServer.take_from(options)

    def work(observer: Observer) -> Run:
        with server.serving(addresses_in(folder), observer.warn) if server else nullcontext():
            return running.resume(folder, choose, workers, secrets, retry_errors, observer)

    return watch(work)
