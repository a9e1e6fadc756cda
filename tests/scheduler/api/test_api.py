"""`rendler.run`, `open_run` and `compare`."""

import dataclasses
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

import rendler
from rendler.model.views import Box, Viewport
from rendler_scheduler import api
from rendler_scheduler.api.options import parsed
from tests.support.pictures import png
from tests.support.runs import make_run
from tests.support.site import page


def test_the_package_gives_all_of_the_api_and_compare_is_still_a_package():
    import rendler.compare.judge as judge

    assert rendler.__all__ == api.__all__
    assert all(callable(getattr(rendler, name)) for name in rendler.__all__)
    assert rendler.compare.judge is judge


@pytest.mark.slow
def test_importing_the_package_and_the_plugin_loads_nothing_else():
    code = """import sys, pytest
known = set(sys.modules)
import rendler, rendler_scheduler.pytest_plugin
print(*sorted(sys.modules.keys() - known))"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == [
        *("rendler", "rendler.compare"),
        *("rendler_scheduler", "rendler_scheduler.pytest_plugin"),
    ]


@pytest.mark.slow
def test_a_run_from_a_thread_gives_findings_and_prints_nothing(tmp_path, capfd):
    for name, colour in (("old", "black"), ("new", "#c00")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "index.html").write_text(page(f'<h1 style="color: {colour}">Hats</h1>'))
    options = {"against": tmp_path / "old", "viewport": "400x300", "out": tmp_path / "run"}
    with ThreadPoolExecutor() as pool:
        run = pool.submit(rendler.run, tmp_path / "new", **options).result()
    assert capfd.readouterr() == ("", "")
    assert (run.passed, run.failure) == (False, "1 page is broken.")
    (home,) = run.pages
    (finding,) = home.findings
    assert (home.verdict, home.state) == ("differ", None)
    assert (finding.kind, finding.selector) == ("color", "body > h1")
    assert (finding.cause.property, finding.cause.confirmed) == ("color", True)
    assert rendler.open_run(run).pages == run.pages
    reference, subject = home.captures
    assert (subject.view, subject.text()) == ("chromium 400x300", "Hats")
    assert [x.message for x in rendler.compare(reference, subject).findings] == [finding.message]
    assert rendler.compare(reference, subject, ignore="color").passed
    assert rendler.compare(subject.screenshot(), subject).passed
    assert not rendler.compare(reference.screenshot(), subject).passed


@pytest.mark.parametrize("broken", [(), (1,)])
def test_a_stored_run_is_true_only_if_check_would_pass(tmp_path, broken):
    run = rendler.open_run(make_run(tmp_path / "run", [None, 0], broken))
    assert bool(run) is run.passed is (not broken)
    assert [each.verdict for each in run.pages] == ["match", "differ" if broken else "match"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        run.pages[0].verdict = "match"


def test_captures_without_screenshots_are_never_a_match(tmp_path):
    (home,) = rendler.open_run(make_run(tmp_path / "run", [None])).pages
    with pytest.raises(rendler.InputError, match="has no screenshot"):
        rendler.compare(*home.captures)
    with pytest.raises(rendler.InputError, match="one of its `captures`"):
        rendler.compare(home, home)


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(rendler.InputError, match="not a Rendler run"):
        rendler.open_run(tmp_path)


def test_png_files_are_compared_by_their_pixels(tmp_path):
    picture = Image.new("RGB", (200, 100), "white")
    picture.save(tmp_path / "a.png")
    picture.paste("#ddd", (20, 20, 26, 26))
    assert rendler.compare(tmp_path / "a.png", str(tmp_path / "a.png"))
    comparison = rendler.compare(tmp_path / "a.png", png(picture))
    assert not comparison
    assert comparison.findings[0].subject_box.area_in(Box(20, 20, 6, 6)) == 36


@pytest.mark.parametrize(
    ("side", "message"),
    [
        (b"text", "not a PNG"),
        (png(Image.effect_noise((99, 99), 50))[:-999], "cut-off"),
        ("nowhere.png", "nowhere.png"),
        ("http://site.test/", "is a URL"),
        (None, "NoneType cannot be captured"),
    ],
)
def test_what_is_no_capture_does_not_match_itself(side, message):
    with pytest.raises(rendler.InputError, match=message):
        rendler.compare(side, side)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_page": 3}, "Did you mean max_pages"),
        ({"max_pages": 0}, "max_pages: “0”: give a whole number"),
        ({"viewport": (390, 844)}, "give WIDTHxHEIGHT"),
        ({"depth": [1, 2]}, "depth takes a string, a number or a path, not list"),
        ({"sitemap": "no"}, "True or False"),
        ({"against": ""}, "give a site"),
        ({"hide": "a["}, "not a CSS selector"),
        ({"config": "nowhere.toml"}, "config: .*does not exist"),
        ({"role": "web"}, "is for a cluster"),
    ],
)
def test_a_bad_option_is_refused_by_the_commands_own_check(options, message):
    with pytest.raises(rendler.InputError, match=message):
        rendler.run("http://site.test/", **options)


def test_keywords_go_before_the_config_file(tmp_path):
    config = tmp_path / "rendler.toml"
    config.write_text('depth = 1\nmax-pages = 5\nsitemap = true\nviewport = "tablet"')
    given = {"depth": 0, "sitemap": False, "viewport": "mobile", "max_pages": None}
    with parsed({"config": config, **given}) as context:
        values = [context.params[name] for name in (*given, "against", "hide")]
    assert values == [0, False, (Viewport(390, 844),), 5, None, ()]


def test_a_state_is_a_table_as_in_the_config_file():
    with parsed({"state": {"name": "menu", "steps": [{"click": "button"}]}}) as context:
        assert len(context.params["state"]) == 1


def test_a_login_in_the_environment_serves_every_run_and_no_browser(monkeypatch):
    monkeypatch.setenv("RENDLER_AUTH", "ann:secret")
    with parsed({}) as first:
        with parsed({}) as second:
            assert first.params["auth"] == second.params["auth"] == "ann:secret"
        assert "RENDLER_AUTH" not in os.environ
    assert os.environ["RENDLER_AUTH"] == "ann:secret"
