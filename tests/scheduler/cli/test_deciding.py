"""`rendler approve`, `reject` and `check`, and choosing approvals in the report."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from rendler.common.errors import InputError
from rendler.report.approvals import approvals_to_choose, read_approvals, write_approvals
from rendler.report.html.export import write_html
from rendler.report.reviewed import reviewed_pages
from rendler.report.standing import Standings
from rendler.store.review import Review
from rendler.store.run import Run
from rendler_scheduler.cli.main import rendler
from tests.support.command import wait_until
from tests.support.results import SITE, Result, finding, run_of
from tests.support.reviewing import Tab, chromium

RED = finding("Red </script>.", group="red", severity=0.9)
GONE = finding("Gone.", "missing", group="gone")
PAGES = (
    Result(""),
    Result("a", (RED,)),
    Result("café", (RED, GONE)),
    Result("a", (GONE,), state="menu [1]"),
    Result("dead", error="Not found."),
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RENDLER_RUNS", str(tmp_path))
    pages = [Result(**vars(x) | {"path": x.path.replace("é", "%C3%A9")}) for x in PAGES]
    return run_of(tmp_path / "newest", *pages)


def command(*arguments):
    result = CliRunner().invoke(rendler, arguments, standalone_mode=False, catch_exceptions=False)
    return result.output.splitlines()


def states(folder, approvals=None):
    with Run(folder) as run, Review(folder) as review:
        return " ".join(each.state for _, each in Standings(run, review, approvals).all())


def test_check_takes_the_newest_run_and_names_each_page_that_fails(folder):
    command("approve", "--page", "/dead")
    assert command("check") == [
        "Check failed: 3 pages are broken. What is wrong on 1 page is approved.",
        f"  {SITE}a: Red </script>. (group red)",
        f"  {SITE}caf%C3%A9: Red </script>. (group red)",
        f"  {SITE}a [menu [1]]: Gone. (group gone)",
    ]


def test_markdown_is_printed_or_written_and_replaces_only_its_own_kind(folder):
    export = ("export", str(folder), "--format", "markdown")
    printed = command(*export)
    for _ in range(2):
        command(*export, "--output", "comment.md")
    assert Path("comment.md").read_text().splitlines()[1:] == printed
    Path("README.md").write_text("# Mine")
    with pytest.raises(InputError, match="is not an earlier Markdown export"):
        command(*export, "--output", "README.md")


def test_a_group_is_one_problem_and_a_page_is_neither_its_states_nor_another(folder):
    assert command("approve", "--group", "red")[0] == "Approved on 2 pages: Red </script>."
    assert states(folder) == "unreviewed approved partly unreviewed unreviewed"
    command("reject", str(folder), "--page", f"{SITE}a")
    command("approve", "--page", "/café", "--page", "/a [menu [1]]")
    assert states(folder) == "unreviewed rejected approved approved unreviewed"


def test_all_leaves_what_is_decided_and_what_is_sound(folder):
    command("reject", "--page", "/a", "--author", "tester")
    said = command("approve", "--all")
    assert said[:3] == [
        "Approved 3 pages",
        "Check failed: 1 page is rejected. What is wrong on 3 pages is approved.",
        f"  {SITE}a was rejected by tester.",
    ]
    assert command("reject", "--all")[0] == "No page waits for a decision."
    assert states(folder) == "unreviewed rejected approved approved approved"


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ((), "Say what to approve"),
        (("--all", "--page", "/a"), "either --all"),
        (("--group", "red", "--group", "blue"), "has no group blue"),
        (("--group", "red", "--page", "/b"), "has no finished page /b"),
    ],
)
def test_a_wrong_choice_decides_nothing(folder, arguments, why):
    with pytest.raises(InputError, match=why):
        command("approve", *arguments)
    assert set(states(folder).split()) == {"unreviewed"}


def test_the_reports_approvals_keep_those_that_apply_and_offer_what_has_no_card(folder, tmp_path):
    command("approve", "--page", "/dead", "--page", "/a")
    with Run(folder) as run:
        write_approvals(run, file := tmp_path / "approvals.toml")
    mended = Result("a")
    later = (mended, Result("b", (RED, GONE)), PAGES[-1])
    folder = run_of(tmp_path / "later", *later, approvals=read_approvals(file))
    with Run(folder) as run, Review(folder) as review:
        top, tables = approvals_to_choose(run, list(reviewed_pages(run, review)), {"red"})
    assert ('"/dead"' in top, '"/a"' in top, list(tables)) == (True, False, ["red", ""])
    file.write_text(top + "".join(tables.values()))
    assert states(run.folder, read_approvals(file)) == "unreviewed approved approved"


@pytest.mark.slow
def test_a_report_on_disk_downloads_the_approvals_of_what_is_ticked(folder, tmp_path):
    with Run(folder) as run:
        write_html(run, tmp_path / "report.html")
    with chromium() as session:
        tab = Tab(session)
        tab.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
        tab.open((tmp_path / "report.html").as_uri())
        assert tab("$('#chosen').hidden")
        for group in ("red", "gone", "gone"):
            tab.click(f".choose [value={group}]")
        assert tab("$('#chosen b').innerText") == "1 of 3 chosen"
        tab.click("#chosen a")
        wait_until((file := tmp_path / "approvals.toml").exists, 20)
    assert (
        states(folder, read_approvals(file)) == "unreviewed approved partly unreviewed unreviewed"
    )
