"""--format html: a report that opens from disk. It is one file, or a folder with its images."""

import base64
import functools
import hashlib
import re
from pathlib import Path

from markupsafe import Markup

from rendler.common.errors import InputError
from rendler.model.blame import minor_of
from rendler.model.findings import Verdict
from rendler.model.views import Box
from rendler.report import naming, sources
from rendler.report.approvals import approvals_to_choose
from rendler.report.catalog import Catalog
from rendler.report.failures import failures_of
from rendler.report.html import cards
from rendler.report.html.details import details_of
from rendler.report.html.templating import FOLDER, environment
from rendler.report.missing import patch_list
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.report.screenshots import Overlap, Tiles, crop_png, difference, png_of
from rendler.report.standing import State
from rendler.store.files import replacing
from rendler.store.review import Review
from rendler.store.run import Run

_INDEX, _IMAGES_FOLDER = "index.html", "pictures"
_IMAGE_NAME = re.compile(r"[0-9a-f]{32}\.png")
_GENERATOR = b'<meta name="generator" content="Rendler">'
_GROUPS = _URLS = 200
_PICTURED_MINOR = 20  # pages. Most of a sound site's may have minor findings.


class _Images:
    """Written beside the report or, without a folder, into it."""

    def __init__(self, run: Run, folder: Path | None) -> None:
        self._blobs, self._folder = run.blobs, folder
        self._tiles = functools.lru_cache(2)(lambda blob: Tiles(run.blobs.get(blob)))
        self.written: set[str] = set()

    def whole(self, blob: str) -> str:
        return self._address(self._blobs.get(blob))

    def tile(self, blob: str, top: int, rows: int) -> str:
        return self._address(self._tiles(blob).png(top, rows))

    def crop(self, blob: str, box: Box) -> str:
        return self._address(crop_png(self._blobs.get(blob), box))

    def difference(self, reference: str, subject: str, overlap: Overlap) -> str | None:
        marks = difference(self._tiles(reference), self._tiles(subject), overlap)
        return self._address(png_of(marks)) if marks.any() else None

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
    script = _static("stage.js", "choose.js", "missing.js", "links.js")
    with Review(run.folder) as review, replacing(target) as draft:
        (catalog := Catalog(run)).refresh(run, review)
        pages = list(reviewed_pages(run, review))
        groups, reasons = catalog.worst_groups(_GROUPS), catalog.commonest_reasons(_GROUPS)
        top, tables = approvals_to_choose(run, pages, {x.worst.group for x in (*groups, *reasons)})
        pages.sort(key=_rank)
        problems = {each.summary.page: each for each in pages if _has_details(run, each)}
        minor = (x for x in pages if x.summary.result.minor and x.summary.page not in problems)
        missing = catalog.missing.ranked()
        dead = {x.summary.url for x in pages if x.summary.result.verdict is Verdict.ERROR}
        holders, files = failures_of(run, dead)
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
            missing=cards.missing_rows(run, missing[:_URLS]),
            missing_count=len(missing),
            patch_list=patch_list(missing),
            holders=holders,
            files=list(files.items())[:_URLS],
            file_count=len(files),
            first_pages=functools.partial(cards.first_pages, run),
            pages=pages,
            problems=problems,
            minor=sorted(minor, key=lambda page: -page.summary.result.minor),
            pictured_minor=_PICTURED_MINOR,
            minor_of=lambda page: minor_of(run.record(run.page(page.summary.page)), run.plan),
            details=functools.partial(details_of, run, images),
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
