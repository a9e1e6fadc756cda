"""What the archive lacks, as seeds for a crawl that patches it."""

from collections import Counter
from pathlib import Path

from rendler.common.errors import InputError
from rendler.model.pages import Found, PageRecord
from rendler.model.plan import Plan
from rendler.model.views import Side
from rendler.store.files import replacing
from rendler.store.run import Run
from rendler.web.trackers import is_tracker


class MissingUrls:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.damaging: Counter[str] = Counter()  # with the number of pages
        self._unseen: Counter[str] = Counter()  # data and media, whose loss no screenshot shows

    def add(self, record: PageRecord) -> None:
        findings = (x for each in record.comparisons.values() for x in each.findings)
        damaging = [each.missing_url for each in findings if each.missing_url]
        crawl = record.crawls[Side.SUBJECT]
        if self._plan.is_qa and crawl.found is Found.ABSENT and crawl.status is None:
            damaging.append(crawl.redirect or crawl.url)
        self.damaging.update(list(dict.fromkeys(damaging)))
        captures = filter(None, (record.captures.get(x.label) for x in self._plan.subject_views))
        unseen = {
            each.url: 1
            for capture in captures
            for each in capture.resources
            if each.is_lacking and each.type in ("fetch", "media")
            if not is_tracker(each.url, capture.url)
        }
        self._unseen.update(unseen)

    def ranked(self) -> list[str]:
        both = self.damaging.most_common() + self._unseen.most_common()
        return list(dict.fromkeys(url for url, _ in both))


def write_missing_urls(run: Run, target: Path) -> None:
    """One URL on each line, and nothing else, as crawlers read them."""
    if not run.plan.is_qa:
        raise InputError(f"{run.folder} is no check of an archive. Make it with `rendler qa`.")
    missing = MissingUrls(run.plan)
    for record in run.finished():
        missing.add(record)
    with replacing(target) as draft:
        draft.write_text("".join(f"{url}\n" for url in missing.ranked()), encoding="utf-8")
