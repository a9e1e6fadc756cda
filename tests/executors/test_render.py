import contextlib

import msgspec
import pytest

from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask
from rendler_executors.render import RenderExecutor
from tests.support.pictures import opened
from tests.support.site import page


@pytest.mark.slow
def test_a_url_goes_in_and_its_capture_comes_out(site, tmp_path):
    site.routes["/"] = page('<div style="height:2000px;background:teal">héllo</div>')
    blobs = BlobFolder(tmp_path)
    with contextlib.closing(RenderExecutor(blobs, Folders.local({}))) as executor:
        result = msgspec.to_builtins(executor.run(RenderTask("00001-rndr", f"{site.url}/")))
    assert (result["taskId"], result["url"]) == ("00001-rndr", f"{site.url}/")
    assert result["imageUrl"] == (tmp_path / result["image"]).as_uri()
    assert opened(blobs.get(result["image"])).size == (1280, 2016)
    assert opened(blobs.get(result["thumbnail"])).getpixel((160, 190)) == (0, 128, 128)
    assert blobs.get(result["text"]).decode() == "héllo"
    assert result["browser"].startswith("Chromium 1")
