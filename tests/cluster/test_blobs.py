"""--blobs, on a folder or, with RENDLER_TEST_S3=s3://BUCKET/PREFIX, on S3."""

import os

import fsspec
import pytest

from rendler.store.depot import Depot, DepotError, new_depot_url
from tests.support.clusters import CHROMIUM, finished_pages
from tests.support.command import wait_until
from tests.support.site import Answer, page


def names_in(folder):
    files, path = fsspec.url_to_fs(folder, use_listings_cache=False)
    return {each.rpartition("/")[2] for each in files.find(path)}


@pytest.mark.parametrize("place", ["dask"], indirect=True)
def test_only_what_is_kept_reaches_the_run_even_after_a_kill(rendler, place, site, tmp_path):
    (tmp_path / "shared").mkdir()
    shared = os.environ.get("RENDLER_TEST_S3", str(tmp_path / "shared"))
    site.routes |= {"/a": page("Same"), "/b": page("Same"), "/c": page("Old")}
    site.routes["/d"] = lambda request: Answer(
        page("New"), delay=999 * ("Mozilla" in request.headers["User-Agent"])
    )
    (tmp_path / "pairs").write_text(f"{site.url}/a {site.url}/b\n{site.url}/c {site.url}/d\n")
    options = ("--master", place.master, "--blobs", shared, "--keep", "problems", "--timeout", 300)
    process = rendler.start("run", "--pairs", "pairs", "--out", "run", *CHROMIUM, *options)
    wait_until(lambda: finished_pages(rendler) and "/d" in site.paths(by_crawler=False))
    process.kill()
    kept = names_in(tmp_path / "run/blobs")
    assert kept < names_in(shared)
    assert [each for each in kept if not each.endswith(".png")] == [], "more than thumbnails"

    site.routes["/d"] = page("New")
    rendler("resume", "run")
    same, changed = rendler.lines()
    assert (same["verdict"], changed["verdict"]) == ("match", "differ")
    for capture in changed["captures"]:
        assert all((tmp_path / "run" / capture[key]).is_file() for key in ("image", "text", "vdom"))
    assert names_in(shared) == set()
    assert not (tmp_path / "run/uncollected.txt").exists()


def test_a_folder_that_is_not_shared_is_noticed(tmp_path):
    with pytest.raises(DepotError, match="does not see"):
        Depot(new_depot_url(str(tmp_path))).check()
    with pytest.raises(DepotError, match="cannot be used: No such file"):
        Depot(new_depot_url(str(tmp_path / "unmounted"))).create()


def test_a_run_folder_cannot_have_another_folder_removed(tmp_path):
    with pytest.raises(DepotError, match="no folder that Rendler made"):
        Depot(str(tmp_path))
