"""No command's --output replaces anything but an earlier output of its kind."""

import shutil
import zipfile

import pytest
from click.testing import CliRunner

from rendler.archive.wacz import writing_wacz
from rendler.common.errors import InputError
from rendler.model.plan import ArchiveFiles
from rendler.model.views import Side
from rendler_scheduler.cli.main import rendler as commands
from rendler_scheduler.cli.outputs import check_replaceable
from rendler_scheduler.planning.indexes import index_name
from tests.support.results import WHITE, Result, finding, run_of
from tests.support.site import page

FORMATS = ("json", "csv", "junit", "xml-zip", "html", "approvals", "missing-urls")
INPUTS = {
    "list": "url\nhttp://a.test/\n",
    "pairs": "http://a.test/ http://b.test/\n",
    "sitemap": '<?xml version="1.0" encoding="UTF-8"?>\n<urlset/>',
    "cookies": '{"cookies": []}',
    "script": "window.onload = function () {\n}",
    "config": "max-pages = 3\n",
    "page": "<!doctype html>\n<title>Home</title>",
}


def call(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture
def run(tmp_path):
    archives = {Side.SUBJECT: ArchiveFiles(("/a.warc",), "")}
    return run_of(tmp_path / "run", Result("a", (finding("Red."),)), archives=archives)


@pytest.mark.parametrize("kind", FORMATS)
def test_an_export_replaces_only_an_earlier_one_of_its_format(tmp_path, run, kind):
    (link := tmp_path / "link.html").symlink_to(file := tmp_path / "out.html")
    for text in INPUTS.values():
        file.write_text(text)
        for name in (file, link, run / "../out.html"):
            with pytest.raises(InputError, match=r"would be lost|left as it is"):
                call("export", run, "--format", kind, "--output", name)
        assert file.read_text() == text
    file.write_text("")
    for _ in range(2):
        call("export", run, "--format", kind, "--output", file)


@pytest.mark.parametrize("name", ["run.sqlite", "review.sqlite", "blobs/new.png"])
def test_no_command_writes_into_a_runs_own_data(tmp_path, run, name):
    (picture := tmp_path / "a.png").write_bytes(WHITE)
    (link := tmp_path / "link.png").symlink_to(run / name)
    for command in (
        ["export", run, "--format=csv"],
        ["graph", run],
        ["diff", picture, picture],
        ["vdom", "--view", "a.vdom"],
    ):
        with pytest.raises(InputError, match="a run's own data"):
            call(*command, "--output", link)


@pytest.mark.parametrize("kind", ["dump", "viewer", "dump-index", "dot", "svg", "png", "wacz"])
def test_no_input_passes_for_another_output(tmp_path, kind):
    for text in INPUTS.values():
        (file := tmp_path / "file").write_text(text)
        with pytest.raises(InputError, match="would be lost"):
            check_replaceable(file, kind)


@pytest.mark.parametrize("suffix", ["png", "pdf", "svg", "dot"])
@pytest.mark.slow
def test_a_graph_replaces_a_graph_but_no_file_of_the_site(tmp_path, suffix):
    run = run_of(tmp_path / "run", Result("a"), folders={"site.test": str(tmp_path)})
    content = {"png": WHITE, "pdf": b"%PDF-1.4\n", "svg": b"<svg/>", "dot": b"digraph {}"}[suffix]
    (file := tmp_path / f"logo.{suffix}").write_bytes(content)
    with pytest.raises(InputError, match="would be lost"):
        call("graph", run, "--output", file)
    file.unlink()
    for _ in range(2):
        call("graph", run, "--output", file)


def test_a_wacz_is_replaced_only_if_rendler_wrote_it_and_the_run_did_not_read_it(tmp_path):
    with writing_wacz(own := tmp_path / "own.wacz", "Site"):
        pass
    check_replaceable(own, "wacz")
    with zipfile.ZipFile(foreign := tmp_path / "foreign.wacz", "w") as archive:
        archive.writestr("datapackage.json", '{"software": "Another crawler"}')
    with pytest.raises(InputError, match="not an earlier WACZ export"):
        check_replaceable(foreign, "wacz")
    archives = {Side.REFERENCE: ArchiveFiles((str(own),), index_name([own]))}
    run = run_of(tmp_path / "run", Result("a"), archives=archives)
    with pytest.raises(InputError, match="an archive that the run read"):
        call("export", run, "--format=wacz", "--output", own.rename(tmp_path / "moved.wacz"))


def test_an_export_that_was_the_runs_list_is_not_replaced(rendler, site):
    site.routes["/a"] = page("Words")
    earlier = run_of(rendler.folder / "earlier", Result("a"), site=f"{site.url}/")
    call("export", earlier, "--format=csv", "--output", rendler.folder / "pages.csv")
    assert list(rendler.run("--urls", "pages.csv", "--browser", "chromium")) == ["/a"]
    moved = shutil.move(rendler.folder / "pages.csv", rendler.folder / "moved.csv")
    assert "run's own list" in rendler.refusal("export", "run", "--format=csv", "--output", moved)
