"""From a plan, or from an unfinished run, to a run with its reports."""

import contextlib
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from rendler import __version__
from rendler.auth.login import Login
from rendler.common.errors import DiskFullError, InputError, RendlerError
from rendler.model.cluster import Cluster
from rendler.report import dumps
from rendler.report.graph.draw import Graph
from rendler.report.jsonl import write_jsonl
from rendler.report.overview import Overview
from rendler.store.collector import collect_leftovers, collecting
from rendler.store.run import LOG, Run
from rendler.store.writer import RunWriter, remove_unbegun
from rendler_scheduler.core.events import Probe
from rendler_scheduler.driver.disk import naming_a_full_disk
from rendler_scheduler.driver.log import RunLog
from rendler_scheduler.driver.loop import Driver
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.planning.logins import log_in
from rendler_scheduler.planning.options import LoginOptions
from rendler_scheduler.planning.planner import Start
from rendler_scheduler.planning.views import check_installed
from rendler_scheduler.runner.places import Place, choose_place


def begin(start: Start, folder: Path, place: Place, observer: Observer) -> Run:
    was_there = folder.exists()
    with naming_a_full_disk(folder):
        run = RunWriter.create(folder, start.plan, start.pages, start.cuts)
    failure = None
    with run:
        try:
            _complete(run, place, observer, start.probes, start.login)
        except RendlerError as error:
            if run.has_results or isinstance(error, DiskFullError):
                raise
            failure = error
    if failure:
        # An empty run would keep the same command from working once the cause is fixed.
        remove_unbegun(folder, keep_folder=was_there)
        raise failure
    return Run(folder)


def analyse_again(start: Start, folder: Path, place: Place, observer: Observer) -> Run:
    with naming_a_full_disk(folder), RunWriter(folder) as run:
        run.add_analysis(start.plan, start.pages, start.cuts)
        _complete(run, place, observer, start.probes, start.login)
    return Run(folder, run.analysis)


def resume(
    folder: Path,
    choose_cluster: Callable[[Cluster | None], Cluster | None],  # given the one that it was on
    workers: int | None,
    secrets: LoginOptions,
    retry_errors: bool,
    observer: Observer,
) -> Run:
    with naming_a_full_disk(folder), RunWriter(folder) as run:
        cluster = login = None
        if run.is_finished and not retry_errors:
            observer.warn("The run is finished already.")
        else:
            if not (cluster := choose_cluster(run.handover.cluster)):
                check_installed(run.plan.views)
            _check_sources(run)
            login = log_in(run.plan, secrets)
        place = choose_place(cluster, workers)
        if retry_errors:
            run.forget_errors()
        _complete(run, place, observer, (), login)
    return Run(folder, run.analysis)


def resume_command(folder: Path) -> str:
    return f"rendler resume {shlex.quote(str(folder))}"


def _check_sources(run: RunWriter) -> None:
    for source in filter(None, [*run.plan.folders.values(), run.plan.earlier_run]):
        if not Path(source).is_dir():
            raise InputError(f"The run reads from {source}, which is no longer there.")
    for path in (path for each in run.plan.archives.values() for path in each.paths):
        if not Path(path).is_file():
            anew = f", or give its new place to `rendler qa --out {shlex.quote(str(run.folder))}`"
            raise InputError(
                f"The run reads from {path}, which is no longer there. "
                f"Put it back{anew * run.plan.is_qa}."
            )


def _complete(
    run: RunWriter, place: Place, observer: Observer, probes: Sequence[Probe], login: Login | None
) -> None:
    try:
        with naming_a_full_disk(run.folder):
            collect_leftovers(run)
        try:
            if not run.is_finished:
                drive(run, place, observer, probes, login)
        except RendlerError:
            if run.has_results and not run.staging_url:
                with contextlib.suppress(RendlerError):  # The first error is the one to report.
                    _report(run, observer)
            raise
        _report(run, observer)
    except DiskFullError as error:
        raise DiskFullError(f"{error} Make room, then: {resume_command(run.folder)}") from None


def drive(
    run: RunWriter,
    place: Place,
    observer: Observer,
    probes: Sequence[Probe] = (),
    login: Login | None = None,
) -> None:
    """Run the tasks, and write no reports."""

    def warn(message: str) -> None:
        log.add(message)
        observer.warn(message)

    with (
        observer.running(run, place.description),
        naming_a_full_disk(run.folder),
        RunLog.open(run.folder / LOG, login) as log,
    ):
        log.add(f"Rendler {__version__} works on analysis {run.analysis}{place.description}.")
        log.options(run.plan)
        with (
            collecting(run, place.blobs) as collector,
            contextlib.closing(place.engine(run, warn)) as engine,
        ):
            Driver(run, engine, observer, login, collector, log).drive(probes, observer.should_stop)
        log.add("The run is finished." if run.is_finished else "The run was interrupted.")


def _report(run: RunWriter, observer: Observer) -> None:
    """The files come first, so that a closed pipe on standard output costs none of them."""
    overview = no_graph = None
    with naming_a_full_disk(run.folder):
        if run.plan.dumps:
            dumps.write_dumps(run, run.folder, run.plan.dumps)
        else:
            write_jsonl(run, run.folder / "result.jsonl")
            graph = Graph(run, overview := Overview(run))
            graph.write(run.folder / "result.dot")
            try:
                graph.write(run.folder / "result.pdf")
            except RendlerError as error:  # The verdicts stand without the graph.
                no_graph = error
    observer.reported(run, overview, no_graph)
