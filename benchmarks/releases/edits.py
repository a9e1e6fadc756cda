"""Whether a page is ever reused although a seeded edit of its stylesheet shows on it."""

import contextlib
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.browsers.sites import Site
from benchmarks.causes.seeding import EditedSite, chromium, seed
from rendler.common.errors import PageError
from rendler.model.captures import Capture
from rendler.model.plan import RenderOptions
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask, recast
from rendler_executors.render import RenderExecutor

_URL = re.compile(r"http\S+")
_OPTIONS = RenderOptions(clock=1_750_000_000, seed=1, keeps_cache_key=True, keeps_styles=True)


def measure(sites: Sequence[Site], per_site: int) -> None:
    outcomes = Counter[str]()
    for site in sites:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                outcomes.update(_outcomes(site, per_site, BlobFolder(Path(scratch))))
            except PageError as error:
                outcomes[f"site left unfinished: {site.name}: {error}"] += 1
        print(site.name, dict(outcomes), file=sys.stderr, flush=True)
    for outcome, number in sorted(outcomes.items()):
        print(f"{number:5} {outcome}")


def _outcomes(site: Site, edits: int, blobs: BlobFolder) -> Iterator[str]:
    """A page that is not reused is rendered as in a full run, so it has that run's verdict."""

    def executor() -> contextlib.closing[RenderExecutor]:
        return contextlib.closing(RenderExecutor(blobs, Folders.local({})))

    def take(by: RenderExecutor, url: str, earlier: Capture | None = None) -> Capture:
        task = RenderTask("0-rndr", url, options=_OPTIONS, earlier=earlier, follows_changes=True)
        return recast(by.run(task), Capture)

    with EditedSite(site.root) as served:
        with executor() as first:
            before = [take(first, served.url + page) for page in site.pages]
        for number in range(edits):
            name, page = f"{site.name}-{number}", site.pages[number % len(site.pages)]
            with chromium() as renderer:
                # A dozen harmless edits would reach every page, and none would be reused.
                if seed(served, page, renderer, random.Random(name), harmless_edits=1) is None:
                    continue
            yield "edits"
            with executor() as later:
                for earlier in before:
                    if why := take(later, earlier.url, earlier).not_reused:
                        yield f"pages rendered: {_URL.sub('a file', why)}"
                    elif take(later, earlier.url).image == earlier.image:
                        yield "pages reused, with the pixels of a new capture"
                    else:
                        yield f"pages reused, with other pixels: {name} {earlier.url}"
