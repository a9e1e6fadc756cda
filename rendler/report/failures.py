"""What fails to load, with the pages that ask for it: dead links, and files."""

from collections.abc import Container
from typing import NamedTuple

from rendler.compare.rules.resources import failure
from rendler.model.views import Side
from rendler.store.run import Run
from rendler.web import urls


class FailedFile(NamedTuple):
    url: str
    why: str
    failed_in_crawl: bool


class Failures(NamedTuple):
    holders: dict[str, list[int]]  # by dead URL: the pages that link or redirect to it
    files: dict[FailedFile, list[int]]  # those of the most pages first


def failures_of(run: Run, dead: Container[str]) -> Failures:
    """A file counts whether or not the reference has it, unless it is one that an archive lacks."""
    holders, files = dict[str, list[int]](), dict[FailedFile, list[int]]()
    for record in run.finished():
        page, crawl = record.page, record.crawls.get(Side.SUBJECT)
        redirect = [crawl.redirect] if crawl and crawl.redirect else []
        links = record.links(run.plan.views) if record.captures else redirect
        for url in {x if x in dead else urls.untracked(x) for x in links} - {page.url}:
            if url in dead:
                holders.setdefault(url, []).append(page.id)
        captures = record.captures_in(run.plan.subject_views)
        failed = {x.url: x for each in captures for x in each.visible_failures if not x.is_lacking}
        for url, each in failed.items():
            files.setdefault(FailedFile(url, failure(each), each.failed_in_crawl), []).append(
                page.id
            )
    return Failures(holders, dict(sorted(files.items(), key=lambda each: -len(each[1]))))
