"""From the options of `run`, `demo` or `qa` to a finished run."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from rendler.archive.files import find_files
from rendler.common.errors import InputError
from rendler.model.cluster import Cluster
from rendler.model.views import Side
from rendler.store.run import Run, is_run
from rendler.store.writer import check_vacant
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.planning.indexes import Indexes, index_name
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import plan_run
from rendler_scheduler.planning.qa import plan_qa
from rendler_scheduler.planning.screenshots import is_folder_of_screenshots, plan_screenshots
from rendler_scheduler.runner.places import choose_place
from rendler_scheduler.runner.run_folders import new_run_folder
from rendler_scheduler.runner.running import analyse_again, begin


def start_run(
    options: RunOptions,
    folder: Path | None = None,
    observer: Observer | None = None,
    cluster: Cluster | None = None,
) -> Run:
    """The run is finished unless the observer has stopped it. The caller closes it."""
    observer = observer or Observer()
    files = find_files(options.archives) if options.archives else []
    is_again = bool(files and folder and is_run(folder))
    if folder and is_again:
        _check_same_archive(folder, files)
        if options.against and Path(options.against).resolve() == folder.resolve():
            raise InputError(f"{folder} cannot be its own reference. Give another --out.")
    elif folder:
        check_vacant(folder)
    place = choose_place(cluster, options.workers)
    options = dataclasses.replace(options, on_cluster=cluster is not None)
    with Indexes(folder, new_run_folder, observer.indexing) as indexes:
        if any(map(is_folder_of_screenshots, options.seeds)):
            start = plan_screenshots(options)
        else:
            start = plan_qa(files, options, indexes) if files else plan_run(options, indexes)
    return (analyse_again if is_again else begin)(start, indexes.folder, place, observer)


def _check_same_archive(folder: Path, files: Sequence[Path]) -> None:
    """A run's pages are those of one archive, and own their reviews."""
    with Run(folder) as run:
        if (archive := run.plan.archives.get(Side.SUBJECT)) is None:
            raise InputError(f"{folder} holds a run of a live site. Give another --out.")
        if archive.index != index_name(files):
            raise InputError(
                f"{folder} holds a check of another archive, {Path(archive.paths[0]).name}, "
                "or these files have changed since. Give another --out."
            )
