"""--against: how the subject's URLs map onto the reference's."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from rendler.archive.files import find_files
from rendler.archive.index import Index
from rendler.common.errors import InputError
from rendler.model.plan import Keep
from rendler.net.folders import HOST
from rendler.store.run import Run
from rendler.web import urls
from rendler.web.scope import Mirror
from rendler_scheduler.planning.sites import Sites, is_html

FOLDER_HOST = f"reference.{HOST}"
_PAGE_NAME = re.compile(r"\.(x?html?|php|aspx?|jsp)$", re.IGNORECASE)


def live_mirror(
    sites: Sites, against: str, seeds: Mapping[str, str], listed: Sequence[str]
) -> Mirror:
    """`seeds` gives where each seed's redirects end. Without seeds, the list shows the subject."""
    base = sites.url_of(against, FOLDER_HOST)
    pages = list(seeds.values()) or [url for url in listed if urls.relative(url, base) is None]
    if not pages:
        raise InputError(
            f"Every listed URL lies on the reference, {base}. Name the site to compare with it: "
            "rendler run URL --urls FILE --against URL."
        )
    if len(set(map(urls.host, pages))) > 1:
        raise InputError("--against URL needs all pages on one host. For several, use --pairs.")
    first = pages[0]
    if urls.path(base) == "/" and urls.host(base) not in sites.folders:
        subject, reference = urls.origin(first), base
    else:
        subject, reference = _common_folder(urls.folders(pages)), _as_folder(base, first)
    rest = urls.relative(first, subject) or ""
    end = sites.reach(against, reference + rest)
    redirected = end != reference + rest or first != next(iter(seeds), first)
    if seeds and redirected and end == first:
        raise InputError(
            f"Both sides lead to {end}, so the site would be compared with itself. "
            "Give two addresses that do not redirect to each other."
        )
    # It may have moved to https or to www., and if it was given with a folder, to another folder.
    moved = urls.origin(end) + urls.path(reference)[1:]
    if urls.path(reference) != "/" and end.endswith(f"/{rest}"):
        moved = end.removesuffix(rest)
    if not seeds and urls.path(end) != urls.path(reference + rest):
        moved = reference  # One listed page that has moved says nothing of the site.
    return Mirror(tuple((subject, each) for each in dict.fromkeys([moved, reference])))


def check_has_pictures(earlier: Run) -> None:
    if earlier.plan.is_of_screenshots:
        raise InputError(f"{earlier.folder} has compared screenshots, so it has no pages.")
    if earlier.plan.keep is Keep.PROBLEMS:
        raise InputError(
            f"{earlier.folder} was made with --keep problems, so it lacks the pictures to "
            "compare with. Make the reference run without that option."
        )


def archive_files(against: str | None) -> list[Path]:
    """None for a URL, an HTML file or a folder of a site, which may well offer an archive."""
    if not against or not os.path.exists(against):  # noqa: PTH110 - Path raises on a long URL
        return []
    path = Path(against)
    is_site = any(map(is_html, path.rglob("*"))) if path.is_dir() else is_html(path)
    return [] if is_site else find_files([path])


def archived_mirror(index: Index, pages: Sequence[str]) -> Mirror:
    """The archive may be of this site, or of the same paths on another, or of another folder."""
    if (first := next(index.pages(), None)) is None:
        raise InputError("The archive of --against holds no pages.")
    if not pages or any(map(index.find_page, pages[:1000])):
        return Mirror()
    if index.find_page(urls.origin(first.url) + urls.path(pages[0])[1:]):
        return Mirror(((urls.origin(pages[0]), urls.origin(first.url)),))
    if urls.host(first.url) == urls.host(pages[0]):
        return Mirror()
    return Mirror(((urls.folder(pages[0]), urls.folder(first.url)),))


def recorded_mirror(earlier: Run, seeds: Sequence[str], listed: Sequence[str]) -> Mirror:
    """Pair the seeds' folders in their order. A list has no seeds, so there hosts are paired."""
    check_has_pictures(earlier)
    ours, theirs = urls.folders(seeds), urls.folders(earlier.plan.seeds)
    if not (ours and theirs):
        ours = urls.folders(map(urls.origin, seeds or listed))
        theirs = urls.folders(urls.origin(page.url) for page in earlier.pages())
    shared = set(ours) & set(theirs)
    new, old = ([each for each in side if each not in shared] for side in (ours, theirs))
    return Mirror(
        (*((each, each) for each in ours if each in shared), *zip(new, old, strict=False))
    )


def _as_folder(base: str, first: str) -> str:
    """`/v1` names a folder; `/v1/index.html`, or the seed's own last segment, a page in one."""
    address = base.partition("?")[0]
    name = address.removeprefix(urls.folder(address))
    if not name or _PAGE_NAME.search(name) or first.partition("?")[0].endswith(f"/{name}"):
        return urls.folder(address)
    return f"{address}/"


def _common_folder(folders: Sequence[str]) -> str:
    common = folders[0]
    while any(urls.relative(folder, common) is None for folder in folders):
        common = urls.folder(common[:-1])
    return common
