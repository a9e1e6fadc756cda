"""When a check passes, fails and writes. The captures are made up, so no browser is needed."""

import gzip
import json

import pytest
from PIL import Image

from rendler import Capture, Check, InputError
from rendler.model import captures
from rendler.store.blobs import name_of
from rendler_scheduler.api import checking
from rendler_scheduler.api.checking import file_name
from tests.support.pictures import png

KEY = "page@chromium-200x100"


def captured(colour="black", **fields):
    picture = Image.new("RGB", (200, 100), "white")
    picture.paste(colour, (20, 20, 60, 60))
    blobs = {
        "image": (png(picture), ".png"),
        "text": (b"Tickets", ".txt"),
        "vdom": (gzip.compress(b"window {\n}\n", mtime=0), ".vdom.gz"),
    }
    names = {field: name_of(*blob) for field, blob in blobs.items()}
    usual = {"view": "chromium 200x100", "browser": "chromium 1", "fonts": "Linux"}
    take = captures.Capture(url="http://site.test/", **names, **usual | fields)
    return Capture((take,), {names[x]: blobs[x][0] for x in blobs}.__getitem__)


@pytest.fixture
def new_check(tmp_path, monkeypatch):
    """Its checks take a capture in the page's place."""
    monkeypatch.setattr(checking, "driver_of", lambda capture: capture)
    monkeypatch.setattr(checking, "view_of", lambda capture: capture.view)
    monkeypatch.setattr(checking, "steady_capture", lambda capture, *_: capture)
    return lambda updates=False: Check(tmp_path / "kept", tmp_path / "failed", updates=updates)


@pytest.fixture
def baseline(new_check, tmp_path):
    new_check(updates=True)(captured())
    return tmp_path / "kept" / KEY


def test_a_missing_baseline_fails_every_time_and_says_what_to_do(new_check, tmp_path):
    for _ in range(2):
        with pytest.raises(AssertionError, match=r"(?s)no baseline.*actual.png.*--rendler-update"):
            new_check()(captured())
    assert not (tmp_path / "kept").exists()


def test_another_viewport_needs_its_own_baseline(new_check, baseline):
    with pytest.raises(AssertionError, match=f"has only: {KEY}"):
        new_check()(captured(view="chromium 300x100"))


def test_a_failures_pictures_go_once_the_check_passes(new_check, baseline, tmp_path):
    with pytest.raises(AssertionError, match="differs from its baseline"):
        new_check()(captured("red"))
    assert {x.name for x in tmp_path.glob("failed/*/*")} == {"actual.png", "diff.png"}
    new_check()(captured())
    assert not list(tmp_path.glob("failed/*/*"))


def test_an_ignored_kind_passes_and_is_still_updated(new_check, baseline):
    new_check()(captured("red"), ignore=["appearance", "color"])
    new_check(updates=True)(captured("red"), ignore=["appearance", "color"])
    new_check()(captured("red"))


def test_an_update_leaves_a_baseline_that_matches_alone(new_check, baseline):
    (check := new_check(updates=True))(captured())
    assert not check.written


@pytest.mark.parametrize("flaw", [{"cut": True}, {"unfinished": "a.png did not arrive"}])
def test_unchecked_is_no_pass_and_no_baseline(new_check, baseline, flaw):
    with pytest.raises(AssertionError, match="was not checked"):
        new_check()(captured(**flaw))
    with pytest.raises(AssertionError, match="No baseline was written"):
        new_check(updates=True)(captured(**flaw))


def test_a_mask_that_the_test_has_dropped_does_not_go_on_hiding(new_check):
    new_check(updates=True)(captured(masks=((20, 20, 40, 40),)), mask=".ad")
    new_check()(captured("red"), mask=[".ad"])
    with pytest.raises(AssertionError, match=r"taken with mask=\['.ad'\]"):
        new_check()(captured("red"))


def test_what_moves_is_left_out_only_if_it_moved_in_the_baseline(new_check, baseline):
    takes = [captured(colour) for colour in ("red", "green", "blue")]
    files = {name: x._read(name) for x in takes for name in x._takes[0].blobs}
    moving = Capture(tuple(x._takes[0] for x in takes), files.__getitem__)
    with pytest.raises(AssertionError, match="differs"):
        new_check()(moving)
    with pytest.warns(UserWarning, match="never stands still"):
        new_check(updates=True)(moving)
    new_check()(Capture(moving._takes[::-1], moving._read))


def test_a_pass_in_another_browser_version_warns(new_check, baseline):
    with pytest.warns(UserWarning, match="from chromium 1 on Linux, not chromium 2"):
        new_check()(captured(browser="chromium 2"))


def test_unnamed_checks_are_numbered_and_a_name_serves_once(new_check):
    check = new_check(updates=True)
    for name in (None, None, "menu"):
        check(captured(), name)
    assert [x.name for x in check.written] == [KEY, f"{KEY}@2", "menu@chromium-200x100"]
    with pytest.raises(InputError, match="another name"):
        check(captured(), "Menu")


@pytest.mark.parametrize("updates", [False, True])
def test_a_newer_format_is_refused_and_not_overwritten(new_check, baseline, updates):
    (baseline / "baseline.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match=r"newer Rendler, in format 2.*Upgrade"):
        new_check(updates)(captured())
    assert json.loads((baseline / "baseline.json").read_text()) == {"format": 2}


@pytest.mark.parametrize("name", ["baseline.json", "screenshot.png", "page.vdom.gz"])
def test_a_damaged_baseline_is_refused_until_it_is_updated(new_check, baseline, name):
    (baseline / name).write_bytes((baseline / name).read_bytes()[:-9])
    with pytest.raises(InputError, match="is damaged"):
        new_check()(captured())
    new_check(updates=True)(captured())
    new_check()(captured())


def test_names_become_distinct_file_names_that_stay_in_their_folder():
    names = ["test[a/b]", "test[a b]", "test-a-b", "..", "../x", "日本", "中国", "x" * 300]
    files = set(map(file_name, names))
    assert len(files) == len(names)
    assert all(x[0] != "." and "/" not in x and len(x) < 100 for x in files)
