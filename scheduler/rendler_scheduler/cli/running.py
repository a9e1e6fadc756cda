"""What all commands that run pages share: a terminal to watch them, and the exit status."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import click

from rendler.common.errors import RendlerError
from rendler.common.wording import printable
from rendler.report import dumps
from rendler.store.run import Run
from rendler_scheduler.cli.check import judge
from rendler_scheduler.cli.cluster_options import ClusterChoice
from rendler_scheduler.cli.terminal import Terminal
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.runner.own_server import OwnServer, addresses_of
from rendler_scheduler.runner.running import resume_command
from rendler_scheduler.runner.starting import start_run

INTERRUPTED = 130


def start(options: dict[str, Any], context: click.Context) -> int:
    return watch(starter(options, context))


def starter(options: dict[str, Any], context: click.Context) -> Callable[[Observer], Run]:
    cluster = ClusterChoice.take_from(options, context).for_new_run()
    options["viewport"] = (*options.get("viewport", ()), *options.pop("device"))
    server = OwnServer.take_from(options)
    chosen = RunOptions(**{name: value for name, value in options.items() if name != "out"})

    def work(observer: Observer) -> Run:
        with server.serving(addresses_of(chosen), observer.warn) if server else nullcontext():
            return start_run(chosen, options["out"], observer, cluster)

    return work


def watch(work: Callable[[Terminal], Run]) -> int:
    try:
        run = work(terminal := Terminal())
    except RendlerError:
        if terminal.reported_folder:
            click.echo(f"To go on: {printable(resume_command(terminal.reported_folder))}")
        raise
    with run:
        if not run.is_finished:
            again = printable(resume_command(run.folder))
            click.echo(f"Interrupted. To finish the run: {again}", err=True)
            return INTERRUPTED
        if run.plan.dumps:
            return int(any(each.error for each in dumps.dumps_of(run)))
        return judge(run) if run.plan.check else 0
