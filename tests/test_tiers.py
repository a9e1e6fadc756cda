"""The fast tier refuses programs, and the JavaScript linter can fail."""

import os
import subprocess
import sys

import pytest

from tests.support.command import ROOT

pytestmark = pytest.mark.slow
SAMPLE = """
import subprocess
import pytest
from rendler.browser.drivers import installed
from rendler.model.views import BrowserType

@pytest.fixture
def studio(): ...

@pytest.fixture
def built_on_studio(studio): ...

def test_plain(): ...

def test_by_fixture(built_on_studio): ...

@pytest.mark.slow
def test_by_marker(): ...

def test_starts():
    try:
        subprocess.run(["true"])
    except Exception:
        pass

def test_looks():
    installed.find(BrowserType.FIREFOX)
"""


def run_sample(folder, *options):
    (folder / "test_sample.py").write_text(SAMPLE)
    command = [sys.executable, "-m", "pytest", "-p", "tests.support.tiers", "-rA", *options]
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "COLUMNS": "200"}
    printed = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    lines = printed.stdout.replace("test_sample.py::", "").splitlines()
    return [line for line in lines if line.startswith(("PASSED", "FAILED"))]


def test_a_fast_test_fails_if_it_starts_a_program_or_looks_for_a_browser(tmp_path):
    advice = "Mark it with @pytest.mark.slow."
    assert run_sample(tmp_path, "--fast") == [
        "PASSED test_plain",
        f"FAILED test_starts - Failed: A fast test must not need true. {advice}",
        f"FAILED test_looks - Failed: A fast test must not need firefox-esr. {advice}",
    ]


def test_the_slow_tier_has_the_tests_that_the_fast_one_leaves_out(tmp_path):
    assert run_sample(tmp_path, "-m", "slow") == ["PASSED test_by_fixture", "PASSED test_by_marker"]


@pytest.mark.parametrize("folder", ["rendler/browser/scripts", "benchmarks", "tests"])
def test_the_javascript_linter_fails_on_undefined_names_and_unused_variables(folder):
    if not (ROOT / ".ci/node_modules").is_dir():
        pytest.skip("ESLint is not installed. .ci/lint-js installs it.")

    def lint(source):
        command = [ROOT / ".ci/lint-js", "--stdin", "--stdin-filename", f"{folder}/new.js"]
        return subprocess.run(command, input=source, capture_output=True, text=True)

    assert lint("(css) => document.querySelector(css)").returncode == 0
    done = lint(f"() => {{ const unused = misspelt(name); }} // {'x' * 110}")
    assert done.returncode == 1
    for rule in ("no-undef", "no-unused-vars", "no-restricted-globals", "max-len"):
        assert rule in done.stdout
