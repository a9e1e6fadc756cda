"""Finding the browsers where other systems put them, and choosing one that works."""

import contextlib
import os
import pwd
import shutil
import sys

import pytest

from rendler.browser.capture.renderer import Renderer
from rendler.browser.drivers import fonts, installed, locations, sandbox, snaps, versions
from rendler.browser.drivers.session import BrowserStartError
from rendler.common.errors import InputError, RendlerError
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from tests.support.site import page
from tests.support.users import UNPRIVILEGED, WITHOUT_NAMESPACES, need_user_namespaces

CHROMIUM, FIREFOX, WEBKIT = BrowserType.CHROMIUM, BrowserType.FIREFOX, BrowserType.WEBKIT


def write_program(path, script=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def real():
    return {each: installed.find(each) for each in (CHROMIUM, FIREFOX)}


@pytest.fixture
def commands(real, tmp_path, monkeypatch):
    """The only folder in which browsers are found, in a home that is empty."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("rm", "sleep"):
        (folder / name).symlink_to(shutil.which(name))
    fonts.digest()  # It is kept for the process, so it needs fc-list now.
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_CACHE_HOME", "PLAYWRIGHT_BROWSERS_PATH", sandbox.OPT_OUT):
        monkeypatch.delenv(name, raising=False)
    return folder


def render(engine, site, path=None):
    site.routes["/"] = page("Hello")
    with (
        contextlib.closing(Proxy(LiveWeb())) as proxy,
        contextlib.closing(Renderer(Browser(engine, engine, path), proxy)) as renderer,
    ):
        return renderer.render(f"{site.url}/", Viewport(), RenderOptions())


@pytest.mark.parametrize(
    ("engine", "version", "is_too_old"),
    [
        (FIREFOX, "Mozilla Firefox 115.14.0esr", True),
        (FIREFOX, "Mozilla Firefox 139.0.4", True),
        (FIREFOX, "Mozilla Firefox 140.0esr", False),
        (FIREFOX, "Mozilla Firefox 160.0a1", False),
        (CHROMIUM, "Chromium 120.0.6099.224 built on Debian 11.8, running on Debian 11.11", True),
        (CHROMIUM, "Chromium 99.0.4844.84", True),
        (CHROMIUM, "Google Chrome for Testing 121.0.6167.85", False),
        (CHROMIUM, "", False),
        (WEBKIT, "WebKitGTK 2.8.5", True),
        (WEBKIT, "WebKitGTK 2.42.0", False),
    ],
)
def test_versions_are_compared_by_their_numbers(engine, version, is_too_old):
    assert bool(versions.why_too_old(engine, version)) == is_too_old


@pytest.mark.slow
def test_an_old_browser_is_refused_unless_a_newer_one_is_there(commands):
    old = write_program(commands / "firefox-esr", "echo Mozilla Firefox 115.14.0esr")
    for path in (None, old):
        with pytest.raises(RendlerError, match=r"too old: .* 115.14.0esr, .* needs 140 or later"):
            installed.program_of(Browser("firefox", FIREFOX, path))
    new = write_program(commands / "firefox", "echo Mozilla Firefox 150.0")
    assert installed.program_of(Browser("firefox", FIREFOX)) == new


@pytest.mark.slow
def test_a_browser_that_lacks_a_library_is_passed_over_or_named_with_that(commands):
    broken = write_program(commands / "chromium", "echo libnss3.so is missing >&2; exit 127")
    chrome = write_program(commands / "google-chrome", "echo Google Chrome 150.0.1.2")
    assert installed.find(CHROMIUM) == chrome
    with pytest.raises(InputError, match=r"libnss3\.so is missing"):
        installed.type_of(broken)


@pytest.mark.slow
def test_a_chromium_without_a_sandbox_gives_way_to_one_that_has_it(
    real, commands, site, monkeypatch
):
    """As on GitHub's runners, where AppArmor gives user namespaces to Google Chrome alone."""

    def install(name, user):
        return write_program(commands / name, f'exec {" ".join(user)} {real[CHROMIUM]} "$@"')

    need_user_namespaces()
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    barred = install("chromium", WITHOUT_NAMESPACES)
    with pytest.raises(BrowserStartError, match="has no sandbox, since") as refusal:
        render(CHROMIUM, site)
    assert "--no-sandbox" not in str(refusal.value)

    chrome = install("google-chrome", UNPRIVILEGED)
    assert installed.find(CHROMIUM) == chrome
    assert render(CHROMIUM, site).text == "Hello"

    monkeypatch.setenv(sandbox.OPT_OUT, "0")
    assert installed.find(CHROMIUM) == chrome
    monkeypatch.setenv(sandbox.OPT_OUT, "1")
    assert installed.find(CHROMIUM) == barred
    assert render(CHROMIUM, site).text == "Hello"


@pytest.mark.parametrize(
    ("files", "fix"),
    [
        ({".dockerenv": "", "userns": "1\n"}, "--security-opt seccomp=unconfined"),
        ({"userns": "1\n"}, "Google Chrome"),
        ({"userns": "0\n"}, "chromium-sandbox"),
        ({}, "chromium-sandbox"),
    ],
)
def test_the_advice_on_a_sandbox_fits_the_machine(files, fix, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "_CONTAINER_MARKS", [tmp_path / ".dockerenv"])
    monkeypatch.setattr(sandbox, "_APPARMOR_SETTING", tmp_path / "userns")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert fix in sandbox.advice()


def download(folder, program, *, is_complete=True):
    path = write_program(folder / program)
    if is_complete:
        (folder / program.partition("/")[0] / "INSTALLATION_COMPLETE").touch()
    return path


@pytest.mark.slow
def test_playwrights_downloads_follow_the_systems_own_with_the_newest_shell_first(
    commands, tmp_path
):
    cache = tmp_path / ".cache/ms-playwright"
    shell = "chrome-headless-shell-linux64/chrome-headless-shell"
    download(cache, f"chromium_headless_shell-1300/{shell}", is_complete=False)
    download(cache, "firefox-1589/firefox/firefox")
    expected = [
        write_program(commands / "google-chrome"),
        download(cache, f"chromium_headless_shell-1260/{shell}"),
        download(cache, "chromium_headless_shell-1155/chrome-linux/headless_shell"),
        download(cache, "chromium-1260/chrome-linux64/chrome"),
        download(cache, "chromium-999/chrome-linux/chrome"),
    ]
    assert locations.programs(CHROMIUM) == expected
    assert locations.programs(FIREFOX) == []


@pytest.mark.parametrize(
    ("variable", "value", "folder"),
    [
        ("XDG_CACHE_HOME", "cache", "cache/ms-playwright"),
        ("PLAYWRIGHT_BROWSERS_PATH", "browsers", "browsers"),
        ("PLAYWRIGHT_BROWSERS_PATH", "0", "node_modules/playwright-core/.local-browsers"),
    ],
)
@pytest.mark.slow
def test_playwrights_variables_move_its_downloads(
    variable, value, folder, commands, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(variable, value)
    program = download(tmp_path / folder, "chromium-1260/chrome-linux64/chrome")
    assert installed.program_of(Browser("chromium", CHROMIUM)) == program


@pytest.mark.slow
def test_apps_are_found_on_macos(commands, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    app = "{0}.app/Contents/MacOS/{0}".format
    chrome = write_program(tmp_path / "Applications" / app("Google Chrome"))
    firefox = write_program(tmp_path / "Applications/Firefox.app/Contents/MacOS/firefox")
    for_testing = f"chromium-1260/chrome-mac-arm64/{app('Google Chrome for Testing')}"
    playwrights = download(tmp_path / "Library/Caches/ms-playwright", for_testing)
    assert locations.programs(CHROMIUM)[-2:] == [chrome, playwrights]
    assert firefox in locations.programs(FIREFOX)


def test_a_snap_is_known_by_its_launcher_a_link_or_a_wrapper(tmp_path):
    (launcher := tmp_path / "snap/bin/firefox").parent.mkdir(parents=True)
    launcher.symlink_to(write_program(tmp_path / "usr/bin/snap"))
    (tmp_path / "link").symlink_to("snap/bin/firefox")
    wrapper = write_program(tmp_path / "wrapper", f'exec {launcher} "$@"')
    for program in (launcher, tmp_path / "link", wrapper):
        assert snaps.launcher_of(str(program)) == launcher
    other = write_program(tmp_path / "other", '# not /snap/bin/firefox\nexec firefox-esr "$@"')
    (tmp_path / "loop").symlink_to("loop")
    for program in (other, tmp_path / "loop", tmp_path / "absent"):
        assert snaps.launcher_of(str(program)) is None


@pytest.mark.slow
def test_a_snap_comes_last_and_its_wrapper_alone_is_no_browser(commands, tmp_path):
    launcher = tmp_path / "snap/bin/chromium"
    write_program(commands / "chromium-browser", f'exec {launcher} "$@"')
    assert locations.programs(CHROMIUM) == []
    write_program(launcher)
    chrome = write_program(commands / "google-chrome")
    (commands / "google-chrome-stable").symlink_to(chrome)
    assert locations.programs(CHROMIUM) == [f"{chrome}-stable", str(launcher)]


@pytest.mark.slow
def test_a_firefox_that_has_a_tmp_of_its_own_as_a_snap_does_gets_its_profile(
    real, site, tmp_path, monkeypatch
):
    need_user_namespaces()
    (shared := tmp_path / "snap/firefox/common").mkdir(parents=True)
    confined = f"bwrap --dev-bind / / --tmpfs /tmp --bind {shared} {shared} --setenv HOME {shared}"
    launcher = write_program(
        tmp_path / "snap/bin/firefox", f'TMPDIR=/tmp exec {confined} {real[FIREFOX]} "$@"'
    )
    entry = pwd.struct_passwd(("me", "", 0, 0, "", str(tmp_path), ""))
    monkeypatch.setattr(pwd, "getpwuid", lambda _: entry)
    rendering = render(FIREFOX, site, launcher)
    assert rendering.text == "Hello"
    assert rendering.fonts != fonts.digest()
    assert not list(shared.glob("rendler-*"))
