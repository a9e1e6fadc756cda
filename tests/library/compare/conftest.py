import contextlib

import pytest

from rendler.compare.captures import compare_captures
from rendler.model.captures import Capture
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, View
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask, recast
from rendler_executors.render import RenderExecutor
from tests.support.site import page


@pytest.fixture(scope="package")
def studio(tmp_path_factory):
    blobs = BlobFolder(tmp_path_factory.mktemp("blobs"))
    with contextlib.closing(RenderExecutor(blobs, Folders.local({}))) as executor:
        yield executor, blobs


@pytest.fixture(scope="package")
def take(studio):
    def take(site, body, engine, **options):
        site.routes["/"] = page(body)
        view, options = View(Browser(engine, engine)), RenderOptions(reuses_tab=True, **options)
        return recast(studio[0].run(RenderTask("0-rndr", f"{site.url}/", view, options)), Capture)

    return take


@pytest.fixture
def judge(studio, take, site):
    """Compares two bodies in real browsers. A list gives a side's body for each of its takes."""

    def judge(before, after, engine=BrowserType.CHROMIUM, ignore=(), **options):
        sides = [
            [
                take(site, body, which, **options)
                for body in ([bodies] if isinstance(bodies, str) else bodies)
            ]
            for bodies, which in ((before, BrowserType.CHROMIUM), (after, engine))
        ]
        comparison, judge.more_takes = compare_captures(*sides, studio[1].get, ignore)
        return comparison

    return judge
