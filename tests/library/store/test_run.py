import contextlib
import sqlite3

import pytest

from rendler.common.errors import InputError
from rendler.model.captures import Capture
from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Crawl, Page
from rendler.model.plan import ArchiveFiles, Keep, Plan
from rendler.model.reasons import Why
from rendler.model.views import Side, View
from rendler.store.run import FORMAT_VERSION, Run
from rendler.store.writer import RunWriter
from tests.support.results import Result, run_of

PAGES = [Page(0, "http://a/"), Page(1, "http://a/b")]


def create(folder, **options):
    return RunWriter.create(folder, Plan(views=(View(),), **options), PAGES)


def test_recording_twice_changes_nothing_and_the_folder_can_move(tmp_path):
    with create(tmp_path / "old") as run, run.transaction():
        for verdict in (Verdict.MATCH, Verdict.ERROR):
            run.add_crawl(0, Side.SUBJECT, Crawl(url="http://a/", title=verdict))
            run.add_outcome(0, Outcome(verdict))
    with Run((tmp_path / "old").rename(tmp_path / "new ?#%")) as run:
        (record,) = run.finished()
    assert (record.crawls[Side.SUBJECT].title, record.outcome) == ("match", Outcome(Verdict.MATCH))


def test_keep_problems_spares_a_picture_that_a_problem_shares(tmp_path):
    with create(tmp_path, keep=Keep.PROBLEMS) as run:
        shared, own, other, small = (run.blobs.put(bytes(size), ".png") for size in range(4))
        with run.transaction():
            run.add_capture(0, Capture(view="v", url="", image=shared, text=own, thumbnail=small))
            run.add_capture(1, Capture(view="v", url="", image=shared, text=other))
            run.add_outcome(0, Outcome(Verdict.MATCH))
            run.add_outcome(1, Outcome(Verdict.DIFFER))
        kept = [run.blobs.path(name).exists() for name in (shared, own, other, small)]
        assert kept == [True, False, True, True]
        assert run.record(PAGES[0]).captures["v"].blobs == (small,)


def test_a_newer_format_is_refused(tmp_path):
    create(tmp_path).close()
    with contextlib.closing(sqlite3.connect(tmp_path / "run.sqlite")) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(InputError, match="newer Rendler"):
        Run(tmp_path)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "run.sqlite").write_text("hello " * 99)
    with pytest.raises(InputError, match=r"run\.sqlite cannot be read"):
        Run(tmp_path)


def test_there_is_one_writer_at_a_time(tmp_path):
    with create(tmp_path), pytest.raises(InputError, match="still working"):
        RunWriter(tmp_path)


def test_a_blob_cannot_name_a_file_outside_the_run(tmp_path):
    with create(tmp_path) as run, pytest.raises(InputError, match="no blob's name"):
        run.blobs.get("blobs/../../etc/passwd")


def test_a_finished_page_gets_no_rows_of_the_unfinished_one_before_it(tmp_path):
    with create(tmp_path) as run, run.transaction():
        run.add_capture(0, Capture(view="v", url=""))
        for page in PAGES:
            run.add_crawl(page.id, Side.SUBJECT, Crawl(url=page.url))
        run.add_outcome(1, Outcome(Verdict.SKIPPED))
        assert list(run.finished()) == [run.record(PAGES[1])]
        assert list(run.records()) == list(map(run.record, PAGES))


def test_sentences_stored_without_data_are_read_as_format_1_meant_them(tmp_path):
    notes = "This is a sample of 1 of 9 pages.", "a.wacz is cut off."
    archives = {Side.SUBJECT: ArchiveFiles(("/a.wacz",), "")}
    gone = Result("a", error="The server answered 410 Gone.")
    with Run(run_of(tmp_path / "run", gone, notes=notes, archives=archives)) as run:
        assert run.plan.unread == notes[1:]
        (record,) = run.finished()
    assert record.outcome.why == record.crawls[Side.SUBJECT].why == Why.HTTP_STATUS(status=410).why
