"""RENDLER_RUNS moves the folder that new runs go to, and that `graph` looks in."""

import subprocess

import pypdf
import pytest

from rendler.common.errors import InputError
from rendler_scheduler.runner.run_folders import new_run_folder
from tests.support.command import ROOT
from tests.support.runs import make_run


@pytest.mark.parametrize(
    ("value", "parent"),
    [("", "rendler-runs"), ("deep/down", "deep/down"), ("~/runs", "home/runs")],
)
def test_new_runs_go_where_the_variable_says(tmp_path, monkeypatch, value, parent):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RENDLER_RUNS", value)
    made = {new_run_folder().resolve() for _ in range(2)}
    assert len(made) == 2
    assert made == set((tmp_path / parent).iterdir())


@pytest.mark.parametrize("value", ["file", "file/runs"])
def test_a_folder_that_cannot_be_made_is_refused(tmp_path, monkeypatch, value):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RENDLER_RUNS", str(tmp_path / value))
    with pytest.raises(InputError, match="RENDLER_RUNS"):
        new_run_folder()


def test_make_pdf_draws_the_run_from_there_into_the_current_folder(rendler, tmp_path):
    here = tmp_path / "here"
    make_run(tmp_path / "runs/a", [None], title=lambda _: "Elsewhere")
    make_run(here / "rendler-runs/b", [None], title=lambda _: "Nearby")
    rendler.environment["RENDLER_RUNS"] = str(tmp_path / "runs")
    subprocess.run([ROOT / "bin/make-pdf"], cwd=here, env=rendler.environment, check=True)
    assert "Elsewhere" in pypdf.PdfReader(here / "result.pdf").pages[0].extract_text()


def test_graph_names_the_folder_that_has_no_run(rendler, tmp_path):
    rendler.environment["RENDLER_RUNS"] = str(tmp_path / "runs")
    assert f"no run under {tmp_path}/runs/." in rendler.refusal("graph")
