import gzip
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from rendler.archive.files import find_files, fingerprint, is_archive
from rendler.archive.index import Index
from rendler.archive.indexing import build_index
from rendler.common.errors import InputError
from tests.support.warcs import (
    answer_to,
    open_index,
    pages_file,
    response,
    warc_bytes,
    write_wacz,
    write_warc,
    write_zip,
)

A, B = "http://a.test/", "http://b.test/"


def test_a_folder_gives_its_archives_once_whatever_they_are_called(tmp_path, monkeypatch):
    (tmp_path / "deep/er").mkdir(parents=True)
    plain = write_warc(tmp_path / "deep/er/data.bin", response(A, "a"))
    wacz = write_wacz(tmp_path / "b.zip", response(B, "b"))
    (tmp_path / "._data.warc").write_text("Attributes")
    (tmp_path / "quote.md").write_bytes(b"A record:\n" + plain.read_bytes())
    os.mkfifo(tmp_path / "pipe.warc")
    monkeypatch.chdir(tmp_path)
    assert find_files([plain, tmp_path, wacz.relative_to(tmp_path)]) == [wacz, plain]
    assert [is_archive(each) for each in (plain, tmp_path, tmp_path / "no")] == [True, False, False]


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (b"<!doctype html>", "HTML"),
        (b"%PDF-1.7", "a PDF"),
        (b"hello", "text"),
        (gzip.compress(b"hello", mtime=0), "a gzip file with no readable WARC"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    ],
)
def test_a_file_that_is_no_archive_is_named(tmp_path, content, seems):
    path = tmp_path / "site.warc.gz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=f"site.warc.gz is no web archive: .*{seems}"):
        find_files([path])


def test_another_zip_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="a ZIP file with no readable WARC"):
        find_files([write_zip(tmp_path / "a.wacz", {"word/document.xml": "<a/>"})])
    with pytest.raises(InputError, match="holds no archive"):
        find_files([tmp_path])


@pytest.mark.parametrize("name", ["b.warc.gz", "b.wacz"])
@pytest.mark.parametrize("content", [b"", bytes(500)])
def test_an_archive_in_a_folder_that_has_lost_all_its_records_is_reported(tmp_path, name, content):
    write_warc(tmp_path / "a.warc.gz", response(A, "a"))
    (tmp_path / name).write_bytes(content)
    with open_index(tmp_path, *find_files([tmp_path])) as index:
        assert [note.split()[0] for note in index.notes()] == [name]


def test_an_unpacked_wacz_has_its_pages_file(tmp_path):
    for name in ("archive", "pages"):
        (tmp_path / name).mkdir()
    write_warc(tmp_path / "archive/data.warc.gz", response(A, "a"), response(B, "a frame"))
    (tmp_path / "pages/pages.jsonl").write_text(pages_file([A]))
    files = find_files([tmp_path])
    assert find_files(files) == files
    with open_index(tmp_path, *files) as index:
        assert [page.url for page in index.pages()] == [A]


def test_files_can_move_but_not_change(tmp_path):
    a = write_warc(tmp_path / "a.warc", response(A, "a"))
    b = write_warc(tmp_path / "b.warc", response(B, "b"))
    before, content, progress = fingerprint([a, b]), a.read_bytes(), []
    a.chmod(0o444)
    build_index([a, b], tmp_path / "index", lambda *step: progress.append(step))
    assert progress[-1] == (len(content) + b.stat().st_size,) * 2
    assert a.read_bytes() == content
    moved = [b, shutil.move(a, tmp_path / "z.warc")]
    assert fingerprint(moved) == before
    with Index(tmp_path / "index", moved) as index:
        assert (answer_to(index, A), answer_to(index, B)) == (b"a", b"b")
    with pytest.raises(InputError, match=r"a\.warc"):
        Index(tmp_path / "index", [a, b])
    b.write_bytes(b.read_bytes().replace(b"b.test", b"c.test"))
    assert fingerprint(moved) != before
    with pytest.raises(InputError, match=r"b\.warc is gone, or has changed"):
        Index(tmp_path / "index", moved)


def test_an_index_of_another_version_or_no_index_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "old").execute("PRAGMA user_version = 99").connection.close()
    (tmp_path / "text").write_text("no database" * 20)
    for name, message in [("old", "a newer Rendler"), ("text", "Cannot read"), ("no", "Cannot")]:
        with pytest.raises(InputError, match=message):
            Index(tmp_path / name, [])


def test_an_interrupted_build_leaves_nothing(tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    warc = write_warc(tmp_path / "a.warc", response(A, "a"))
    with pytest.raises(KeyboardInterrupt):
        build_index([warc], tmp_path / "index", interrupt)
    assert list(tmp_path.iterdir()) == [warc]


def test_threads_share_an_index(tmp_path):
    bodies = [str(n).encode() * 100_000 for n in range(40)]
    records = [response(f"{A}{n}", body) for n, body in enumerate(bodies)]
    path = tmp_path / "one-stream.warc.gz"
    path.write_bytes(gzip.compress(warc_bytes(*records, gzipped=False)))
    with open_index(tmp_path, path) as index, ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda n: answer_to(index, f"{A}{n}"), reversed(range(40)))
        assert list(found) == bodies[::-1]
