"""Which archives and pages `rendler qa` takes, and its analyses."""

import json
import os
import subprocess

import pytest

from rendler.store.run import Run
from tests.support.command import RENDLER, verdicts
from tests.support.site import page
from tests.support.warcs import (
    SAMPLES,
    needs_samples,
    resource,
    response,
    warc_bytes,
    write_wacz,
    write_warc,
)

A = "http://a.test/"


def test_another_analysis_keeps_the_first_and_its_index(rendler):
    late = "<script>AbortSignal.timeout(2100).onabort = () => document.body.append('Late')</script>"
    records = [response(f"{A}{number}", page(late if number else "Early")) for number in range(3)]
    archive = write_warc(rendler.folder / "site.warc", *records)
    before = archive.read_bytes()
    assert [x["verdict"] for x in rendler.qa(archive).values()] == ["clean", "differ", "differ"]
    assert "Indexing" in rendler.printed.stderr

    moved = archive.rename(rendler.folder / "moved.warc")
    assert "Put it back" in rendler.refusal("resume", "qa", "--retry-errors")
    assert "own reference" in rendler.refusal("qa", moved, "--out", "qa", "--against", "qa/")
    lines = rendler.qa(moved, "--delay", "2.5", "--include", "/2")
    assert {path: line["verdict"] for path, line in lines.items()} == {"/2": "clean"}
    assert "Indexing" not in rendler.printed.stderr
    with Run(rendler.folder / "qa", 1) as first, Run(rendler.folder / "qa") as second:
        assert (first.verdicts()["differ"], first.find(f"{A}2").page) == (2, next(second.pages()))
    for target, cause in ((moved, "would be lost"), ("qa/review.sqlite", "a run's own data")):
        assert cause in rendler.refusal("export", "qa", "--format=json", "--output", target)
    assert moved.read_bytes() == before

    write_warc(rendler.folder / "other.warc", records[0])
    assert "another archive, moved.warc" in rendler.refusal("qa", "other.warc", "--out", "qa")
    assert "its last is 2" in rendler.refusal(
        "export", "qa", "--format=wacz", "--output=x", "--analysis=3"
    )


def test_a_cut_off_archive_gives_what_is_left_and_says_so(rendler):
    whole = warc_bytes(*(response(f"{A}{n}", page(os.urandom(300).hex(" "))) for n in range(3)))
    (rendler.folder / "cut.warc.gz").write_bytes(whole[:-200])
    assert {"/0", "/1"} <= set(rendler.qa("cut.warc.gz", "--check", status=1))
    assert "Check failed: part of the input is left out. cut.warc.gz" in rendler.printed.stdout


def test_a_listed_page_or_a_picture_whose_records_are_gone_is_an_error(rendler):
    records = [response(f"{A}{name}", page("Words")) for name in ("", "pictured")]
    records.append(resource(f"urn:view:{A}pictured", b"no picture", "image/png"))
    listed = [A, f"{A}pictured", {"url": f"{A}gone", "depth": 1}]
    write_wacz(rendler.folder / "site.wacz", *records, pages=listed)
    lines = rendler.qa("site.wacz", "--check", status=1)
    assert verdicts(lines) == {"/": "clean", "/pictured": "error", "/gone": "error"}
    rendler.qa("site.wacz", "--check", "--exclude", "gone|pictured")


def test_a_page_that_only_the_reference_archive_has_is_missing(rendler, site):
    records = [response(f"{site.url}/{name}", page("Words")) for name in ("", "orphan")]
    write_warc(rendler.folder / "old.warc", *records)
    write_warc(rendler.folder / "new.warc", records[0])
    site.routes["/"] = page("Words")
    expected = {"/": "match", "/orphan": "differ"}
    assert verdicts(rendler.qa("new.warc", "--against", "old.warc")) == expected
    assert verdicts(rendler.run(site.url, "--against", "old.warc")) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("qa notes.txt", "notes.txt is no web archive"),
        ("qa gone.wacz", "it does not exist"),
        ("qa https://a.test/site.wacz", "Download it"),
        ("qa data.warc", "holds no pages"),
        ("qa site.warc --include nothing", f"leave none of the archive's 1 page, such as {A}"),
        ("qa site.warc --against example.com", "neither `live`, an archive nor a run's folder"),
        ("run site.warc", "use `rendler qa`"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(rendler, arguments, cause):
    (rendler.folder / "notes.txt").write_text("Some notes")
    write_warc(rendler.folder / "data.warc", response(A, "{}", "application/json"))
    write_warc(rendler.folder / "site.warc", response(A, page("Home")))
    assert cause in rendler(*arguments.split(), "--out", "out", status=2).stderr.splitlines()[-1]
    assert not (rendler.folder / "out").exists()


@needs_samples
@pytest.mark.slow
def test_all_samples_replay_as_one_archive(tmp_path):
    """They name outside hosts, so this runs where there is only loopback."""
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    alone = ["unshare", "--net", *user, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if subprocess.run([*alone, "true"], capture_output=True).returncode:
        pytest.skip("it needs a network namespace")
    wanted = r"//example\.com/$|toscrape.com/page/2/|tokemon|www\.iana\.org/$|archive\.org/$"
    command = [*RENDLER, "qa", SAMPLES, "--include", wanted, "--out", tmp_path / "qa"]
    subprocess.run([*alone, *command], check=True, capture_output=True)
    lines = list(map(json.loads, (tmp_path / "qa/result.jsonl").read_text().splitlines()))
    assert {line["verdict"] for line in lines} == {"match", "differ", "clean"}
    scores = {x["url"]: x["comparisons"][0]["scores"] for x in lines if x["verdict"] == "match"}
    assert scores["http://example.com/"]["screenshot"] > 0.99
    assert scores["https://quotes.toscrape.com/page/2/"]["text"] == 1
