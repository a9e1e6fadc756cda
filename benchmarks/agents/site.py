"""An endless site, whose pages repeat the sample's. Each has its own URL and its own pictures."""

import hashlib
import zlib
from collections import Counter

from msgspec.structs import replace

from benchmarks.agents.sample import Sample, Step, url_of
from rendler.model.captures import BLOB_FIELDS
from rendler.model.pages import Page
from rendler.store.blobs import suffix_of
from rendler_executors.messages import CrawlResult, RenderResult, Task
from rendler_scheduler.core.events import Role


class Site:
    def __init__(self, sample: Sample, known_pages: int) -> None:
        self._sample, self._known_pages = sample, known_pages
        self._sample_sizes = {name: path.stat().st_size for name, path in sample.blobs.items()}
        self._takes: Counter[tuple[str, Role]] = Counter()
        self.sizes: dict[str, int] = {}

    def first_pages(self) -> list[Page]:
        return [Page(number, self._url(number)) for number in range(self._known_pages)]

    def step_for(self, task: Task) -> Step:
        url, role = url_of(task), Role.of(task)
        _, is_copy, digits = url.partition("?copy=")
        # The real links lead to the manual's other pages, which are played by any of the sample.
        number = int(digits) if is_copy else zlib.crc32(url.encode())
        steps = self._sample.scripts[number % len(self._sample.scripts)][role]
        step = steps[min(self._takes[url, role], len(steps) - 1)]
        self._takes[url, role] += 1
        result = replace(step.result, task_id=task.task_id)
        if isinstance(result, CrawlResult) and is_copy:
            result = replace(result, links=(*result.links, self._url(number + self._known_pages)))
        if isinstance(result, RenderResult):
            named = ((field, getattr(result, field)) for field in BLOB_FIELDS)
            result = replace(result, **{k: self._blob(url, name) for k, name in named if name})
        return Step(step.seconds, result)

    def _url(self, number: int) -> str:
        return f"{self._sample.plan.seeds[0]}page.html?copy={number}"

    def _blob(self, url: str, original: str) -> str:
        digest = hashlib.sha256((url + original).encode()).hexdigest()
        name = f"blobs/{digest[:2]}/{digest}{suffix_of(original)}"
        self.sizes[name] = self._sample_sizes[original]
        return name
