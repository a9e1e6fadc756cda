"""What release 0.1.0.dev0 has stored opens whole, and its approvals still fit."""

import json
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from rendler.common.errors import InputError
from rendler.model.pages import Page
from rendler.model.states import State
from rendler.report.approvals import read_approvals, upgrade_approvals, write_approvals
from rendler.report.check import check_run
from rendler.report.jsonl import write_jsonl
from rendler.store.review import Choice, Review
from rendler.store.run import Run
from rendler.store.writer import RunWriter
from tests.library.compare.rules.pages import FAULTS, PAGE, styled
from tests.library.compare.rules.test_approving import result
from tests.library.report.test_approvals import passes
from tests.library.store.format1_site import serve
from tests.support.reviewing import reviewing

STORED = Path(__file__).with_name("format1")


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("is_migrated", [False, True])
def test_a_folder_and_its_review_open_whole(stored, is_migrated):
    folder = stored / "run"
    if is_migrated:
        RunWriter(folder).close()
    with Run(folder) as run, Review(folder) as review:
        write_jsonl(run, stored / "again.jsonl")
        check = check_run(run)
        assert (review.notes(1)[0].text, review.signoff.rating) == ("As designed.", "Good")
    assert is_within(lines_of(folder / "result.jsonl"), lines_of(stored / "again.jsonl"))
    assert (check.failure, check.approved) == ("1 page is rejected.", 8)
    is_untouched = (folder / "run.sqlite").read_bytes() == (STORED / "run/run.sqlite").read_bytes()
    assert is_untouched != is_migrated


def test_a_decision_on_an_errors_group_can_be_taken_back(stored):
    with reviewing(stored / "run") as client:
        with Run(stored / "run") as run:
            (dead,) = (x for x in run.summaries() if x.url.endswith("/dead"))
        client.post("/groups/decision", group=dead.problems[0].group, choice=Choice.CLEAR)
        assert client.listed(verdict="problem", review="unreviewed") == [dead.page]


def test_a_note_in_its_review_can_be_undone(stored):
    with Review(stored / "run", writing=True) as review:
        before = review.notes(0)
        review.add_note(0, "Bo", "Hm")
        review.undo(review.last_action("Bo").id, "Bo")
        assert review.notes(0) == before


def test_a_migrated_folder_takes_a_state_of_a_page_and_a_newer_one_is_refused(stored):
    with RunWriter(stored / "run") as run:
        menu = Page(run.page_count(), run.page(0).url, state=State("menu", element="nav"))
        with run.transaction():
            run.add_page(menu)
    with Run(stored / "run") as run:
        assert (run.page(menu.id), run.find(menu.url).page.state) == (menu, None)
    db = sqlite3.connect(stored / "run/run.sqlite")
    db.execute("PRAGMA user_version = 3")
    db.close()
    with pytest.raises(InputError, match="newer Rendler, in format 3"):
        Run(stored / "run")


def test_its_review_exports_what_the_release_exported(stored):
    with Run(stored / "run") as run:
        write_approvals(run, stored / "again.toml")
    old, new = (read_approvals(stored / name) for name in ("approvals.toml", "again.toml"))
    assert set(old.approved) == set(new.approved)


def test_upgrading_a_file_keeps_its_meaning_and_its_comments(stored):
    file = stored / "approvals.toml"
    file.write_text(file.read_text() + "# until the sale ends\n")
    before = read_approvals(file)
    assert upgrade_approvals(file) == len(before.approved)
    assert (read_approvals(file), upgrade_approvals(file)) == (before, 0)
    lines = file.read_text().splitlines()
    assert {"format = 2", 'rule = "background-colour"', "# until the sale ends"} <= set(lines)


@pytest.mark.parametrize("name", FAULTS)
def test_an_approval_of_format_1_fits_its_fault_and_not_the_next(tmp_path, name):
    subjects, number = [each[0] for each in FAULTS.values()], list(FAULTS).index(name)
    same, other = (
        replace(result(PAGE, subjects[each % len(subjects)]), path=str(number))
        for each in (number, number + 1)
    )
    assert passes(tmp_path / "same", STORED / "faults.toml", same)
    assert not passes(tmp_path / "other", STORED / "faults.toml", other)


@pytest.mark.parametrize("more", ["position: relative; left: 200px", "height: 60px"])
def test_an_approval_of_format_1_covers_no_move_or_size_that_it_does_not_name(tmp_path, more):
    number = list(FAULTS).index("#foot { background: pink }")
    now = replace(result(PAGE, styled(f"#foot {{ background: pink; {more} }}")), path=str(number))
    assert not passes(tmp_path / "now", STORED / "faults.toml", now)


def test_an_unchanged_site_passes_with_the_approvals(rendler, site, other_site, stored):
    serve(site, other_site)
    file = stored / "approvals.toml"
    options = "--browser", "chromium", "--viewport", "360x240", "--exclude", "/rejected"
    rendler.run(other_site.url, "--against", site.url, *options, "--approvals", file, "--check")
    assert "Converted" in rendler("upgrade", file).stdout
    assert "on 8 pages is approved" in rendler("check", "run", "--approvals", file).stdout

    rendler("export", "run", "--format", "approvals", "--output", "exact.toml")
    exact = read_approvals(rendler.folder / "exact.toml").approved
    assert all(each.fingerprints for each in exact if each.kind != "error")
    rendler("check", "run", "--approvals", "exact.toml")
