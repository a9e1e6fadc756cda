"""--format csv: a row for each page, for spreadsheets."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from rendler.common.wording import listed, printable, shorten
from rendler.model.blame import Blamed, counted_of, minor_of
from rendler.model.causes import message_of
from rendler.model.views import Side
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.store.files import replacing
from rendler.store.review import Review
from rendler.store.run import Run

_COLUMNS = (
    "url", "reference_url", "timestamp", "title", "status", "verdict", "severity", "screenshot",
    "text", "layout", "reason", "findings", "review", "reviewer", "reviewed_at", "notes",
    "minor", "blamed", "faults", "causes", "state",
)  # fmt: skip
_LONGEST_CELL = 16_000  # Excel holds 32,767 UTF-16 units.
# Where lists are separated by semicolons, Excel begins a cell after each, quoted or not.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@\uff0b\uff0d\uff1d\uff20])")


def write_csv(run: Run, target: Path) -> None:
    # Only by the byte order mark does Excel know UTF-8.
    with (
        Review(run.folder) as review,
        replacing(target) as draft,
        draft.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        writer.writerows(map(_cell, _row(run, page)) for page in reviewed_pages(run, review))


def _row(run: Run, page: Reviewed) -> list[str | float | None]:
    summary, decision = page.summary, page.standing.decision
    record, result = run.record(run.page(summary.page)), summary.result
    found = counted_of(record, run.plan)
    return [
        summary.url,
        summary.reference_url,
        record.page.timestamp,
        summary.title,
        record.crawls[Side.SUBJECT].status,
        result.verdict,
        result.severity,
        result.scores.screenshot,
        result.scores.text,
        result.scores.layout,
        record.outcome.reason if record.outcome else None,
        _sentences(each for each in found if not each.finding.is_fault),
        page.standing.state,
        decision.author if decision else None,
        decision.time if decision else None,
        " | ".join(page.note_lines),
        _sentences(minor_of(record, run.plan)),
        " | ".join(dict.fromkeys(view for each in found for view in each.views)),
        _sentences(each for each in found if each.finding.is_fault),
        " | ".join(dict.fromkeys(message_of(x) for each in found if (x := each.finding.cause))),
        summary.state_name,
    ]


def _sentences(found: Iterable[Blamed]) -> str:
    return " | ".join(f"{listed(each.views)}: {each.finding.message}" for each in found)


def _cell(value: str | float | None) -> str | float | None:
    if isinstance(value, str):
        return shorten(_FORMULA.sub(r"\1'", printable(value)), _LONGEST_CELL)
    return value and round(value, 6)
