"""`rendler doctor`, and the packages that it names."""

import os
import platform
import re
import shutil
import subprocess
import sys

import pytest

from rendler.model.views import BrowserType
from rendler_scheduler.cli import browser_trial, installing
from rendler_scheduler.cli.prerequisites import MDN_DATA, Need
from tests.support.command import RENDLER, ROOT
from tests.support.users import WITHOUT_NAMESPACES, need_user_namespaces


@pytest.mark.slow
def test_browsers_that_have_no_sandbox_are_broken_though_they_are_installed():
    need_user_namespaces()
    command = [*WITHOUT_NAMESPACES, *RENDLER, "doctor", "--webkit"]
    environment = os.environ | {"RENDLER_NO_SANDBOX": ""}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 3
    assert "Chromium and WebKit cannot capture a page." in done.stderr
    for name in ("Chromium", "WebKit"):
        assert re.search(rf"broken +{name} .* has no sandbox, since", done.stdout)
    assert re.search(r"ok +Firefox +Firefox \d+", done.stdout)
    assert "To install" not in done.stdout


@pytest.mark.slow
def test_a_trial_says_that_the_sandbox_is_off_and_fails_on_a_wrong_picture(tmp_path, monkeypatch):
    monkeypatch.setenv("RENDLER_NO_SANDBOX", "1")
    trial = browser_trial.try_browser(BrowserType.CHROMIUM)
    assert (trial.version.split()[0], trial.failure) == ("Chromium", None)
    assert "without its sandbox" in trial.notes[-1]

    (tmp_path / "index.html").write_text("Drawn")
    monkeypatch.setattr(browser_trial, "_SITE", tmp_path)
    assert "is wrong" in browser_trial.try_browser(BrowserType.CHROMIUM).failure


@pytest.mark.parametrize(
    ("system", "programs", "advice"),
    [
        (
            "debian",
            ["sudo"],
            r"sudo apt-get update && sudo apt-get install .* firefox-esr graphviz",
        ),
        ("debian", [], r"apt-get update && apt-get install .* graphviz +# as root"),
        ("ubuntu", ["sudo"], r"sudo .* firefox graphviz"),
        ("nixos", ["sudo"], r"your system's equivalent of: .*"),
        ("darwin", ["sudo", "brew"], r"brew install firefox graphviz"),
        ("darwin", ["sudo"], r"brew install firefox graphviz +# with Homebrew.*"),
    ],
)
def test_the_advice_fits_the_system_and_the_user(system, programs, advice, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin" if system == "darwin" else "linux")
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: {"ID": system})
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(shutil, "which", programs.__contains__)
    missing = [Need(name, "", None) for name in ("Firefox", "Graphviz")]
    assert re.fullmatch(advice, installing.advice(missing))


@pytest.mark.parametrize("name", ["Dockerfile", "docs/installing.md"])
def test_each_list_of_debians_packages_has_all_that_doctor_installs(name):
    words = set(re.findall(r"[\w.-]+", (ROOT / name).read_text()))
    needed = (names for need, names in installing.DEBIAN.items() if need != MDN_DATA)
    assert set(" ".join(needed).split()) - words == set()
