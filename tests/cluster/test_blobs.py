"""--blobs, on a real S3 server and on a folder."""

import importlib.util
from pathlib import Path

import pytest

from rendler.model.pages import Page
from rendler.store.blobs import name_of
from rendler.store.collector import collecting
from rendler.store.staging import StagingError, StagingStore, new_staging_url
from rendler.store.writer import RunWriter
from tests.support.clusters import CHROMIUM, finished_pages
from tests.support.command import wait_until
from tests.support.dask import Dask
from tests.support.s3 import S3
from tests.support.site import Answer, page
from tests.support.world import plan_for

PICTURE = name_of(b"picture", ".png")


@pytest.fixture
def s3(tmp_path):
    if not importlib.util.find_spec("swift"):
        pytest.skip("the S3 server runs on Linux only")
    with S3(tmp_path / "s3") as server:
        yield server


@pytest.fixture
def dask_with_s3(s3, tmp_path):
    with Dask(tmp_path / "dask", s3.environment) as dask:
        dask.add_worker()
        yield dask


@pytest.fixture
def run(tmp_path):
    plan = plan_for("http://a.test/")
    with RunWriter.create(tmp_path / "run", plan, [Page(0, plan.seeds[0])]) as writer:
        yield writer


def test_only_what_is_kept_reaches_the_run_even_after_a_kill(
    s3, dask_with_s3, rendler, site, tmp_path
):
    """It begins on S3, and is resumed on a folder."""
    rendler.environment |= s3.environment
    site.routes |= {"/a": page("Same"), "/b": page("Same"), "/c": page("Old")}
    site.routes["/d"] = lambda request: Answer(
        page("New"), delay=999 * ("Mozilla" in request.headers["User-Agent"])
    )
    (tmp_path / "pairs").write_text(f"{site.url}/a {site.url}/b\n{site.url}/d {site.url}/c\n")
    options = ("--master", dask_with_s3.address, "--keep", "problems", "--timeout", 300, *CHROMIUM)
    process = rendler.start("run", "--pairs", "pairs", "--out", "run", "--blobs", s3.url, *options)
    wait_until(lambda: finished_pages(rendler) and "/d" in site.paths(by_crawler=False))
    process.kill()
    wait_until(lambda: not rendler.processes())
    kept = {path.name for path in tmp_path.glob("run/blobs/*/*")}
    assert kept < {each.rpartition("/")[2] for each in s3.files.find(s3.url)}
    assert [each for each in kept if not each.endswith(".png")] == [], "more than thumbnails"

    site.routes["/d"] = page("New")
    (shared := tmp_path / "shared").mkdir()
    rendler("resume", "run", "--blobs", shared)
    same, changed = rendler.lines()
    assert (same["verdict"], changed["verdict"]) == ("match", "differ")
    for capture in changed["captures"]:
        assert all((tmp_path / "run" / capture[key]).is_file() for key in ("image", "text", "vdom"))
    assert (s3.files.find(s3.url), list(shared.iterdir())) == ([], [])
    assert not (tmp_path / "run/uncollected.txt").exists()


def test_a_denied_delete_is_an_error_at_the_start_and_at_the_end(s3, monkeypatch):
    (staging := StagingStore(new_staging_url(s3.url))).create()
    staging.put(PICTURE, b"picture")
    guest, denied = s3.guest(), f"files in {staging.url} cannot be deleted.*Access Denied"
    with monkeypatch.context() as patch:
        for delete in ("rm", "rm_file"):
            patch.setattr(staging._files, delete, getattr(guest, delete))
        with pytest.raises(StagingError, match=denied):
            staging.create()
        with pytest.raises(StagingError, match=denied):
            staging.remove()
    assert staging.get(PICTURE) == b"picture"
    staging.remove()
    assert s3.files.find(s3.url) == []


def test_on_one_file_system_a_picture_is_not_copied_and_outlives_the_staging_store(run, tmp_path):
    with collecting(run, str(tmp_path)) as collector:
        (staging := StagingStore(run.staging_url)).put(PICTURE, b"picture")
        collector.collect([PICTURE])
        collector.wait()
        assert run.blobs.path(PICTURE).samefile(staging.url_of(PICTURE))
    assert (run.blobs.get(PICTURE), run.blobs.path(PICTURE).stat().st_nlink) == (b"picture", 1)


def test_more_pictures_than_the_backlog_holds_all_reach_the_run(run, tmp_path, monkeypatch):
    monkeypatch.setattr("rendler.store.collector.BACKLOG", 5)
    pictures = {name_of(b"%d" % n, ".png"): b"%d" % n for n in range(60)}
    with collecting(run, str(tmp_path)) as collector:
        for name, data in pictures.items():
            StagingStore(run.staging_url).put(name, data)
        collector.collect([*pictures, *pictures])
    assert {name: run.blobs.get(name) for name in pictures} == pictures


def test_a_picture_that_cannot_be_collected_raises_the_cause(run, tmp_path):
    def collect():
        collector.collect([PICTURE])
        collector.wait()

    with collecting(run, str(tmp_path)) as collector:
        with pytest.raises(StagingError, match="is missing"):
            collect()
        (other := tmp_path / "other").write_bytes(b"not the picture")
        Path(StagingStore(run.staging_url).url_of(PICTURE)).symlink_to(other)
        with pytest.raises(StagingError, match="is damaged"):
            collect()
        other.write_bytes(b"picture")
        run.blobs.path(PICTURE).parent.rmdir()
        run.blobs.path(PICTURE).parent.write_text("a file where a folder should be")
        with pytest.raises(FileExistsError):
            collect()


def test_a_folder_that_is_not_shared_is_noticed(tmp_path):
    with pytest.raises(StagingError, match="does not see"):
        StagingStore(new_staging_url(str(tmp_path))).check()
    with pytest.raises(StagingError, match="cannot be used: No such file"):
        StagingStore(new_staging_url(str(tmp_path / "unmounted"))).create()


def test_a_run_folder_cannot_have_another_folder_removed(tmp_path):
    with pytest.raises(StagingError, match="no folder that Rendler made"):
        StagingStore(str(tmp_path))
