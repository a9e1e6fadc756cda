"""Rendler works outside its checkout."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.command import ROOT

UV = shutil.which("uv") or ROOT / ".tools/bin/uv"


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def built_wheel(folder):
    call(UV, "build", "--out-dir", folder, ROOT)  # by way of the sdist
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        top = {name.split("/")[0] for name in archive.namelist() if ".dist-info" not in name}
    assert top == {"rendler", "rendler_executors", "rendler_scheduler"}
    return wheel


def git_url(_):
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("it needs git, and a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
@pytest.mark.slow
def test_the_demo_runs_from_an_installed_copy(tmp_path, source):
    call(UV, "venv", "--python", sys.executable, tmp_path / "env")
    call(UV, "pip", "install", "--python", tmp_path / "env/bin/python", source(tmp_path))
    call(tmp_path / "env/bin/rendler", "demo", "--depth", "0", "--out", "run", cwd=tmp_path)
    assert json.loads((tmp_path / "run/result.jsonl").read_text())["verdict"] == "match"
    assert (tmp_path / "run/result.pdf").is_file()
