"""A run of one page, with stored captures of real browsers and the judge's own comparison."""

from msgspec.structs import replace

from rendler.compare.captures import compare_captures
from rendler.model.findings import Outcome
from rendler.model.pages import Crawl
from rendler.model.views import Side
from tests.support.results import SITE, Result, begin_run
from tests.support.runs import VIEWS
from tests.support.stored_captures import BLOBS, capture_of


def compared_run(folder, before, after, browser="chromium", *, has_vdom=True, is_screen=False):
    """One body in Chromium against another in `browser`. A list has a body for each take."""

    def takes(bodies, name, view):
        for take, body in enumerate([bodies] if isinstance(bodies, str) else bodies, 1):
            capture = replace(capture_of(body, name), view=view.label, take=take)
            capture = replace(capture, is_screen=is_screen and view is VIEWS[0])
            yield capture if has_vdom else replace(capture, vdom=None)

    sides = list(takes(before, "chromium", VIEWS[0])), list(takes(after, browser, VIEWS[1]))
    comparison, _ = compare_captures(*sides, BLOBS.__getitem__)
    with begin_run(folder, [Result("")]) as run:
        with run.transaction():
            run.add_crawl(0, Side.SUBJECT, Crawl(url=SITE, status=200))
            for capture in (*sides[0], *sides[1]):
                for name in capture.blobs:
                    run.blobs.receive(name, [BLOBS[name]])
                run.add_capture(0, capture)
            run.add_comparison(0, comparison)
            run.add_outcome(0, Outcome(comparison.verdict))
        run.finish()
    return folder
