import contextlib

import pytest

from rendler.compare.captures import compare_captures
from rendler.model import Browser, Capture, Engine, View
from rendler.net.folders import Folders
from rendler.plan import RenderOptions
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask, recast
from rendler_executors.render import RenderExecutor
from tests.support.site import page


@pytest.fixture(scope="package")
def studio(tmp_path_factory):
    blobs = BlobFolder(tmp_path_factory.mktemp("blobs"))
    with contextlib.closing(RenderExecutor(blobs, Folders.local({}))) as executor:
        yield executor, blobs


@pytest.fixture
def judge(studio, site):
    """Compares two bodies in real browsers. A list gives a side's body for each of its takes."""
    executor, blobs = studio

    def take(body, engine, options):
        site.routes["/"] = page(body)
        task = RenderTask("0-rndr", f"{site.url}/", View(Browser(engine, engine)), options)
        return recast(executor.run(task), Capture)

    def judge(before, after, engine=Engine.CHROMIUM, ignore=(), **options):
        sides = [
            [
                take(body, which, RenderOptions(reuses_tab=True, **options))
                for body in ([bodies] if isinstance(bodies, str) else bodies)
            ]
            for bodies, which in ((before, Engine.CHROMIUM), (after, engine))
        ]
        comparison, judge.wants_take = compare_captures(*sides, blobs.get, ignore)
        return comparison

    return judge
