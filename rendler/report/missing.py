"""The patch list: what the archive lacks, as seeds for a crawl that adds it."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from rendler.common.errors import InputError
from rendler.model.missing import Missing
from rendler.store.files import replacing
from rendler.store.run import Run


class MissingUrl(NamedTuple):
    url: str
    pages: list[int]
    is_damaging: bool  # to those pages. Otherwise they only ask for it.


class MissingUrls:
    def __init__(self) -> None:
        self._damaged = defaultdict[str, list[int]](list)
        self._asking = defaultdict[str, list[int]](list)
        self._place: dict[str, int] = {}  # the highest that it has in a page's list

    def add(self, page: int, missing: Missing | None) -> None:
        if missing is None:
            return
        for place, url in enumerate(missing.damaging):
            self._damaged[url].append(page)
            self._place[url] = min(place, self._place.get(url, place))
        for url in missing.unseen:
            self._asking[url].append(page)

    def pages_of(self, url: str) -> list[int]:
        return self._damaged.get(url) or self._asking.get(url) or []

    def ranked(self) -> list[MissingUrl]:
        """The order does not depend on that in which the pages were added."""

        def rank(each: MissingUrl) -> tuple[bool, int, int, str]:
            return not each.is_damaging, -len(each.pages), self._place.get(each.url, 0), each.url

        every = self._damaged.keys() | self._asking.keys()
        found = (MissingUrl(url, self.pages_of(url), url in self._damaged) for url in every)
        return sorted(found, key=rank)


def patch_list(ranked: list[MissingUrl]) -> str:
    """One URL on each line, and nothing else, as crawlers read them."""
    return "".join(f"{each.url}\n" for each in ranked)


def write_missing_urls(run: Run, target: Path) -> None:
    if not run.plan.is_qa:
        raise InputError(f"{run.folder} is no check of an archive. Make it with `rendler qa`.")
    missing = MissingUrls()
    for summary in run.summaries():
        missing.add(summary.page, summary.missing)
    with replacing(target) as draft:
        draft.write_text(patch_list(missing.ranked()), encoding="utf-8")
