"""The plan for two folders of another tool's screenshots. Files with one name are a pair."""

import os
from pathlib import Path

from rendler.common.errors import InputError
from rendler.model.approvals import Approvals
from rendler.model.findings import FindingKind
from rendler.model.pages import Page
from rendler.model.plan import Limit, Plan
from rendler.model.views import Browser, BrowserType, Side, View
from rendler.net.folders import HOST, url_of
from rendler.store.run import is_run
from rendler.web.scope import Mirror, Scope
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import Start, is_wanted
from rendler_scheduler.planning.references import FOLDER_HOST
from rendler_scheduler.planning.sites import is_html


def is_folder_of_screenshots(name: str) -> bool:
    if not os.path.isdir(name) or is_run(folder := Path(name)):  # noqa: PTH112 - Path raises on a long URL
        return False
    return not any(map(is_html, folder.rglob("*"))) and bool(_screenshots(folder))


def plan_screenshots(options: RunOptions) -> Start:
    subject, reference = Path(options.seeds[0]), Path(options.against or "")
    if (
        len(options.seeds) > 1
        or options.lints
        or not (options.against and reference.is_dir())
        or is_run(reference)
    ):
        raise InputError(
            f"{subject} holds no HTML files. To compare its PNGs with those of another folder: "
            "rendler run NEW --against OLD"
        )
    if subject.samefile(reference):
        raise InputError(f"{subject} would be compared with itself. Give another --against.")
    mirror = Mirror(((f"http://{HOST}/", f"http://{FOLDER_HOST}/"),))
    names = sorted(_screenshots(subject, reference) | _screenshots(reference, subject))
    urls = [url_of(HOST, name) for name in names if is_wanted(f"/{name}", options)]
    if not urls:
        raise InputError("--include and --exclude leave none of the screenshots.")
    plan = Plan(
        views=tuple(View(Browser("screenshot", BrowserType.NONE), side=side) for side in Side),
        scope=Scope(mirror=mirror),
        folders={HOST: str(subject.resolve()), FOLDER_HOST: str(reference.resolve())},
        max_pages=options.max_pages,
        ignore=tuple(map(FindingKind, options.ignore)),
        keep=options.keep,
        check=options.check,
        approvals=options.approvals or Approvals(),
    )
    pages = [
        Page(number, url, 0, mirror.to_reference(url), listed=True)
        for number, url in enumerate(urls[: plan.max_pages])
    ]
    return Start(plan, pages, [Limit.MAX_PAGES] * (len(pages) < len(urls)), [])


def _screenshots(folder: Path, other: Path | None = None) -> set[str]:
    """Their paths in it. Hidden files, runs and the other side's folder are left out."""
    found: set[str] = set()
    for parent, folders, files in os.walk(folder):
        inner = (Path(parent, each) for each in folders if not each.startswith("."))
        folders[:] = [x.name for x in inner if not (is_run(x) or (other and x.samefile(other)))]
        pictures = (x for x in files if x.lower().endswith(".png") and not x.startswith("."))
        found.update(Path(parent, each).relative_to(folder).as_posix() for each in pictures)
    return found
