import contextlib

import numpy as np
import pytest

from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, View, Viewport
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask
from rendler_executors.render import RenderExecutor
from tests.library.faults.pages import HEAD
from tests.support.pictures import png
from tests.support.site import Answer, page

_CHEQUERS = np.kron(np.indices((8, 12)).sum(axis=0) % 2, np.ones((30, 30)))
_PHOTO = png(
    np.dstack([40 + 90 * _CHEQUERS, 60 + 0 * _CHEQUERS, 140 - 90 * _CHEQUERS]).astype("uint8")
)


@pytest.fixture(scope="package")
def blobs(tmp_path_factory):
    return BlobFolder(tmp_path_factory.mktemp("faults"))


@pytest.fixture(scope="package")
def renderers(blobs):
    with contextlib.closing(RenderExecutor(blobs, Folders.local({}))) as executor:
        yield executor


@pytest.fixture
def capture(renderers, site):
    """Gives the capture of a body, with its faults."""
    site.routes["/photo.png"] = Answer(_PHOTO, type="image/png")
    site.routes["/white.png"] = Answer(png(np.full((9, 9, 3), 248, "uint8")), type="image/png")
    site.routes["/flat.png"] = Answer(png(np.full((90, 90, 3), 99, "uint8")), type="image/png")

    def capture(body, engine="chromium", viewport=None, head=HEAD, login=None, **options):
        site.routes["/"] = page(body, head=head)
        view = View(Browser(engine, BrowserType(engine)), viewport or Viewport(390, 700))
        options = RenderOptions(**{"finds_faults": True, **options})
        return renderers.run(RenderTask("1-rndr", f"{site.url}/", view, options, login=login))

    return capture
