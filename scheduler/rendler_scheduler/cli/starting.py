"""From the options of `run`, `demo` or `qa` to a run that has begun."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rendler.archive.files import find_files
from rendler.common.errors import InputError
from rendler.model.cluster import Cluster
from rendler.model.views import Side
from rendler.store.run import Run, is_run
from rendler.store.writer import check_vacant
from rendler_scheduler.cli.places import choose_place
from rendler_scheduler.cli.progress import show_indexing
from rendler_scheduler.cli.run_folders import new_run_folder
from rendler_scheduler.cli.running import analyse_again, begin
from rendler_scheduler.planning.indexes import Indexes, index_name
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import plan_run
from rendler_scheduler.planning.qa import plan_qa


def start(cluster: Cluster | None, out: Path | None, workers: int | None, **options: Any) -> int:
    if out:
        check_vacant(out)
    place = choose_place(cluster, workers)
    with Indexes(out, new_run_folder, show_indexing) as indexes:
        beginning = plan_run(RunOptions(**options, on_cluster=cluster is not None), indexes)
    return begin(beginning, indexes.folder, place)


def start_qa(
    cluster: Cluster | None,
    archives: Sequence[Path],
    sample: int | None,
    out: Path | None,
    workers: int | None,
    **options: Any,
) -> int:
    files = find_files(archives)
    is_again = out is not None and is_run(out)
    if out and is_again:
        _check_same_archive(out, files)
        if options["against"] and Path(options["against"]).resolve() == out.resolve():
            raise InputError(f"{out} cannot be its own reference. Give another --out.")
    elif out:
        check_vacant(out)
    place = choose_place(cluster, workers)
    chosen = RunOptions(seeds=(), urls=None, pairs=None, on_cluster=cluster is not None, **options)
    with Indexes(out, new_run_folder, show_indexing) as indexes:
        beginning = plan_qa(files, chosen, sample, indexes)
    return (analyse_again if is_again else begin)(beginning, indexes.folder, place)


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
