"""--format html: a report that opens from disk. It is one file, or a folder with its images."""

import base64
import functools
import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from rendler.common.errors import InputError
from rendler.model.blame import minor_of
from rendler.model.findings import Verdict
from rendler.model.views import Box
from rendler.report import naming, sources
from rendler.report.approvals import approvals_to_choose
from rendler.report.catalog import Catalog
from rendler.report.html import cards, stage
from rendler.report.html.showings import Showing, roles, showings
from rendler.report.html.templating import FOLDER, environment
from rendler.report.html.worddiff import texts_of, word_diff
from rendler.report.resources import resource_table
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.report.screenshots import Tiles, crop_png
from rendler.report.standing import State
from rendler.store.files import replacing
from rendler.store.review import Review
from rendler.store.run import Run

_INDEX, _IMAGES_FOLDER = "index.html", "pictures"
_IMAGE_NAME = re.compile(r"[0-9a-f]{32}\.png")
_GENERATOR = b'<meta name="generator" content="Rendler">'
_GROUPS = _MISSING = 200
_PICTURED_MINOR = 20  # pages. Most of a sound site's may have minor findings.


class _Images:
    """Written beside the report or, without a folder, into it."""

    def __init__(self, run: Run, folder: Path | None) -> None:
        self._blobs, self._folder = run.blobs, folder
        self._tiles = functools.lru_cache(1)(lambda blob: Tiles(run.blobs.get(blob)))
        self.written: set[str] = set()

    def whole(self, blob: str) -> str:
        return self._address(self._blobs.get(blob))

    def tile(self, blob: str, index: int) -> str:
        return self._address(self._tiles(blob).png(index))

    def crop(self, blob: str, box: Box) -> str:
        return self._address(crop_png(self._blobs.get(blob), box))

    def _address(self, png: bytes) -> str:
        if self._folder is None:
            return f"data:image/png;base64,{base64.b64encode(png).decode()}"
        name = f"{hashlib.sha256(png).hexdigest()[:32]}.png"
        if name not in self.written:
            (self._folder / name).write_bytes(png)
            self.written.add(name)
        return f"{_IMAGES_FOLDER}/{name}"


def write_html(run: Run, target: Path) -> None:
    if target.suffix.lower() in (".html", ".htm") and not target.is_dir():
        _write(run, target, _Images(run, None))
        return
    _check_vacant(target)
    (folder := target / _IMAGES_FOLDER).mkdir(parents=True, exist_ok=True)
    _write(run, target / _INDEX, images := _Images(run, folder))
    for path in folder.iterdir():
        if _IMAGE_NAME.fullmatch(path.name) and path.name not in images.written:
            path.unlink()


def _check_vacant(folder: Path) -> None:
    """An earlier report may be replaced, and nothing else."""
    if (index := folder / _INDEX).is_file():
        with index.open("rb") as file:
            if _GENERATOR in file.read(500):
                return
    if folder.exists() and not (
        folder.is_dir() and {x.name for x in folder.iterdir()} <= {_IMAGES_FOLDER}
    ):
        raise InputError(f"{folder} holds something else. Give a new folder, or a NAME.html.")


def _write(run: Run, target: Path, images: _Images) -> None:
    script = _static("stage.js", "choose.js", "missing.js")
    with Review(run.folder) as review, replacing(target) as draft:
        (catalog := Catalog(run)).refresh(run, review)
        pages = sorted(reviewed_pages(run, review), key=_rank)
        minor = (x for x in pages if x.summary.result.minor and not _has_details(run, x))
        groups, reasons = catalog.worst_groups(_GROUPS), catalog.commonest_reasons(_GROUPS)
        top, tables = approvals_to_choose(run, {x.worst.group for x in (*groups, *reasons)})
        missing = catalog.missing.ranked()
        template = environment().get_template("report.html")
        parts = template.generate(
            style=_static("base.css", "parts.css", "stage.css", "choose.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            run=run,
            site=naming.site_of(run),
            heading=cards.heading(run),
            signoff=review.signoff,
            verdicts=catalog.verdict_counts(),
            group_count=len(catalog.groups),
            groups=cards.cards(run, catalog, groups, images),
            reasons=list(cards.cards(run, catalog, reasons, images)),
            approvals={"top": top, "tables": tables},
            missing=cards.missing_rows(run, missing[:_MISSING]),
            missing_count=len(missing),
            patch_list=catalog.missing.patch_list(),
            pages=pages,
            problems=[page for page in pages if _has_details(run, page)],
            minor=sorted(minor, key=lambda page: -page.summary.result.minor),
            pictured_minor=_PICTURED_MINOR,
            minor_of=lambda page: minor_of(run.record(run.page(page.summary.page)), run.plan),
            has_details=functools.partial(_has_details, run),
            details=functools.partial(_details, run, images),
        )
        with draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(parts)


def _static(*names: str) -> Markup:
    return Markup("".join((FOLDER / "static" / x).read_text(encoding="utf-8") for x in names))


def _has_details(run: Run, page: Reviewed) -> bool:
    """Where nothing is compared, all pages are unchecked, which would be too many screenshots."""
    verdict = page.summary.result.verdict
    is_unchecked = verdict is Verdict.UNCHECKED and sources.can_pass(run.plan)
    return verdict.is_problem or is_unchecked or page.standing.state is State.REJECTED


def _rank(page: Reviewed) -> tuple[int, float]:
    return page.summary.result.verdict.rank, -page.summary.result.severity


def _worth_showing(every: list[Showing]) -> list[Showing]:
    """The failing ones first. A fault that several browsers have is shown once."""

    def rank(showing: Showing) -> tuple[bool, float]:
        severities = (each.finding.severity for each in showing.own(showing.faults))
        return not showing.findings, -max(severities, default=0)

    failing, minor, shown = list[Showing](), list[Showing](), set[object]()
    for showing in sorted(every, key=rank):
        counted, lesser = (
            {(x.finding.group, x.finding.selector, x.finding.widths) for x in showing.own(some)}
            for some in (showing.faults, showing.minor_faults)
        )
        verdict = replace(showing, faults=()).verdict
        if counted - shown or (verdict and verdict.needs_approval):
            failing.append(showing)
        elif lesser - shown or (showing.comparison and showing.comparison.minor):
            minor.append(showing)
        shown |= counted | lesser
    return [*failing, *minor] or every[:1]


def _details(run: Run, images: _Images, page: Reviewed) -> Iterator[dict[str, object]]:
    """For each showing that has something to show. Only one is in memory at a time."""
    record = run.record(run.page(page.summary.page))
    for showing in _worth_showing(showings(record, run.plan) if record.captures else []):
        texts = [
            text
            for text in texts_of(run, record, showing)
            if text is not None and not showing.of_panes
        ]
        rows = word_diff(*texts) if len(texts) == 2 else []
        yield {
            "showing": showing,
            "roles": roles(run.plan, showing),
            "sheets": stage.sheets(run, record, showing, images),
            "rows": rows if any(row.differs for row in rows) else [],
            "resources": resource_table(record, run.plan),
        }
