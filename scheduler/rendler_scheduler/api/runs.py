"""Starting a run, and reading one."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from rendler.model.pages import PageRecord
from rendler.model.takes import equally_complete
from rendler.report.check import check_run
from rendler.report.jsonl import line_of
from rendler.store import run as store
from rendler_scheduler.api.options import parsed
from rendler_scheduler.api.results import Capture, Page, Run
from rendler_scheduler.cli.errors import own_errors
from rendler_scheduler.cli.run import with_typed_pages
from rendler_scheduler.cli.running import starter
from rendler_scheduler.driver.observer import Observer

StrPath = str | os.PathLike[str]


class _Warnings(Observer):
    def __init__(self) -> None:
        self.messages: list[str] = []

    def warn(self, message: str) -> None:
        self.messages.append(message)


def run(
    *seeds: StrPath,
    against: StrPath | None = None,
    browser: str | Sequence[str] | None = None,
    viewport: str | Sequence[str] | None = None,
    out: StrPath | None = None,
    config: StrPath | None = None,
    **options: object,
) -> Run:
    """Crawl from these URLs, folders or files, as `rendler run` does, and wait for the results.

    Each option of that command is a keyword: `max_pages=20`, `hide=[".ad", "#chat"]`,
    `sitemap=True`. A page that differs or fails raises nothing: see `Run.passed`.
    """
    options |= {"against": against, "browser": browser, "viewport": viewport, "out": out}
    with own_errors(), parsed({"seeds": seeds or None, "config": config, **options}) as context:
        start = starter(with_typed_pages(dict(context.params), context), context)
        with start(warnings := _Warnings()) as finished:
            return _results(finished, warnings.messages)


def open_run(folder: StrPath, *, analysis: int | None = None) -> Run:
    """The results in a run's folder, as they are now: by default those of its newest analysis."""
    with own_errors(), store.Run(Path(folder), analysis) as stored:
        return _results(stored)


def _results(stored: store.Run, warnings: Sequence[str] = ()) -> Run:
    return Run(
        folder=stored.folder.absolute(),
        failure=check_run(stored).failure,
        is_finished=stored.is_finished,
        notes=tuple(dict.fromkeys([*stored.plan.notes, *stored.plan.warnings, *warnings])),
        pages=tuple(_page(record, stored) for record in stored.finished()),
    )


def _page(record: PageRecord, stored: store.Run) -> Page:
    line = line_of(record, stored.plan)
    fields = {x.name: line[x.name] for x in dataclasses.fields(Page) if x.name != "captures"}
    captures = (
        Capture(equally_complete([first, *record.retakes.get(view.label, ())]), stored.blobs.get)
        for view in stored.plan.views
        if (first := record.captures.get(view.label))
    )
    page = msgspec.convert(msgspec.to_builtins(fields), Page)
    return dataclasses.replace(page, captures=tuple(captures))
