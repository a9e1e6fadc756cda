"""What all commands that run share: drive the run, write its reports, give its exit status."""

import contextlib
import shlex
import signal
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rendler.auth.login import Login
from rendler.common.errors import DiskFullError, InputError, RendlerError
from rendler.common.wording import printable
from rendler.report import dumps
from rendler.report.graph.draw import Graph
from rendler.report.jsonl import write_jsonl
from rendler.report.overview import Overview
from rendler.store.collector import collect_leftovers, collecting
from rendler.store.writer import RunWriter, remove_unbegun
from rendler_scheduler.cli.check import judge
from rendler_scheduler.cli.cluster_options import ClusterChoice
from rendler_scheduler.cli.places import Place, choose_place
from rendler_scheduler.cli.progress import show_progress
from rendler_scheduler.cli.summary import print_dump_summary, print_summary
from rendler_scheduler.core.events import Probe
from rendler_scheduler.driver.disk import naming_a_full_disk
from rendler_scheduler.driver.loop import Driver
from rendler_scheduler.planning.logins import log_in
from rendler_scheduler.planning.options import LoginOptions
from rendler_scheduler.planning.planner import Start
from rendler_scheduler.planning.views import check_installed

INTERRUPTED = 130


def begin(beginning: Start, folder: Path, place: Place) -> int:
    was_there = folder.exists()
    with naming_a_full_disk(folder):
        run = RunWriter.create(folder, beginning.plan, beginning.pages, beginning.cuts)
    with run:
        try:
            return _complete(run, place, beginning.probes, beginning.login)
        except RendlerError as error:
            if run.has_results or isinstance(error, DiskFullError):
                raise
            failure = error
    # It has nothing to lose, and would stand in the way of the same command, once mended.
    remove_unbegun(folder, keep_folder=was_there)
    raise failure


def analyse_again(beginning: Start, folder: Path, place: Place) -> int:
    with naming_a_full_disk(folder):
        run = RunWriter(folder)
    with run:
        with naming_a_full_disk(folder):
            run.add_analysis(beginning.plan, beginning.pages, beginning.cuts)
        return _complete(run, place, beginning.probes, beginning.login)


def resume(
    folder: Path,
    choice: ClusterChoice,
    workers: int | None,
    secrets: LoginOptions,
    *,
    retry_errors: bool,
) -> int:
    with naming_a_full_disk(folder):
        run = RunWriter(folder)
    with run:
        cluster = login = None
        if run.is_finished and not retry_errors:
            click.echo("The run is finished already.", err=True)
        else:
            if not (cluster := choice.for_resuming(run.handover.cluster)):
                check_installed(run.plan.views)
            for source in filter(None, [*run.plan.folders.values(), run.plan.earlier_run]):
                if not Path(source).is_dir():
                    raise InputError(f"The run reads from {source}, which is no longer there.")
            _check_archives(run)
            login = log_in(run.plan, secrets)
        place = choose_place(cluster, workers)
        if retry_errors:
            run.forget_errors()
        return _complete(run, place, (), login)


def _check_archives(run: RunWriter) -> None:
    for path in (path for each in run.plan.archives.values() for path in each.paths):
        if not Path(path).is_file():
            anew = f", or give its new place to `rendler qa --out {shlex.quote(str(run.folder))}`"
            raise InputError(
                f"The run reads from {path}, which is no longer there. "
                f"Put it back{anew * run.plan.is_qa}."
            )


def _complete(run: RunWriter, place: Place, probes: Sequence[Probe], login: Login | None) -> int:
    began = None if run.is_finished else time.monotonic()
    again = f"rendler resume {shlex.quote(str(run.folder))}"
    try:
        with naming_a_full_disk(run.folder):
            collect_leftovers(run)
        try:
            if not run.is_finished:
                drive(run, place, probes, run.folder, login)
        except RendlerError:
            if run.has_results and not run.staging_url:
                with contextlib.suppress(RendlerError):  # The first error is the one to tell.
                    _report(run, began)
                    click.echo(f"To go on: {printable(again)}")
            raise
        _report(run, began)
    except DiskFullError as error:
        raise DiskFullError(f"{error} Make room, then: {again}") from None
    if not run.is_finished:
        click.echo(f"Interrupted. To finish the run: {printable(again)}", err=True)
        return INTERRUPTED
    if run.plan.dumps:
        return int(any(each.error for each in dumps.dumps_of(run)))
    return judge(run) if run.plan.check else 0


def drive(
    run: RunWriter,
    place: Place,
    probes: Sequence[Probe],
    target: Path | str,
    login: Login | None = None,
) -> None:
    with (
        _noting_signals() as signals,
        show_progress(run, place.description, target) as progress,
        naming_a_full_disk(run.folder),
        collecting(run, place.blobs) as collector,
        contextlib.closing(place.engine(run, progress.warn)) as engine,
    ):
        Driver(run, engine, progress, login, collector).drive(probes, lambda: bool(signals))


@contextlib.contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """A request to stop is acted on between two events, never in the middle of one."""
    received: list[int] = []
    stops = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
        stops.append(signal.SIGHUP)
    before = {
        each: signal.signal(each, lambda number, _: received.append(number)) for each in stops
    }
    try:
        yield received
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _report(run: RunWriter, began: float | None) -> None:
    """The files come first, so that a closed pipe on standard output costs none of them."""
    if run.plan.dumps:
        with naming_a_full_disk(run.folder):
            made = dumps.write_dumps(run, run.folder, run.plan.dumps)
        print_dump_summary(made, run.page_count())
        click.echo(f"Index: {printable(str(run.folder / dumps.INDEX))}")
        return
    lines, picture = run.folder / "result.jsonl", run.folder / "result.pdf"
    undrawn = None
    with naming_a_full_disk(run.folder):
        write_jsonl(run, lines)
        overview = Overview(run)
        graph = Graph(run, overview)
        graph.write(run.folder / "result.dot")
        try:
            graph.write(picture)
        except RendlerError as error:  # The verdicts stand without their picture.
            undrawn = f"not drawn. {error} Then: rendler graph {shlex.quote(str(run.folder))}"
    print_summary(run, overview, began and time.monotonic() - began)
    click.echo(f"Results: {printable(str(lines))}")
    click.echo(f"Graph:   {printable(undrawn or str(picture))}")
    click.echo(f"Review:  rendler review {printable(shlex.quote(str(run.folder)))}")
