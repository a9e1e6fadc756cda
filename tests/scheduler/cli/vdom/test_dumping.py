import contextlib
import json
import signal
import subprocess

import pytest

from rendler import vdom
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from tests.support.clusters import finished_pages
from tests.support.command import wait_until
from tests.support.mesos import Cluster
from tests.support.site import Answer, closed_port_url, page, redirect

SCRIPTED = page("<p>é😀<script>document.write(' scripted')</script>")


def index(folder):
    return [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]


def test_vdom_dumps_one_page(rendler, site):
    site.routes["/"] = SCRIPTED
    window = vdom.parse(rendler("vdom", site.url, "--viewport", "400x300").stdout)
    assert (window.text_content, window.inner_width) == ("é😀 scripted", 400)

    (rendler.folder / "a.html").write_text(SCRIPTED)
    printed = rendler("vdom", "a.html", "--no-js", "--json", "--browser", "firefox").stdout
    (text,) = json.loads(printed)["children"][0]["children"][0]["children"][0]["children"]
    assert (text["text"], text["attributes"]["x"]) == ("é😀", 8)


def test_a_failed_load_writes_nothing(rendler, site):
    site.routes["/a.txt"] = Answer("text", type="text/plain")
    reasons = {site.url: "404", closed_port_url(): "refused", f"{site.url}/a.txt": "not an HTML"}
    for url, reason in reasons.items():
        assert reason in rendler.refusal("vdom", url, "--output", "dump", status=3)
    assert list(rendler.folder.iterdir()) == []


def test_a_list_gives_files_and_an_index_also_on_a_cluster(rendler, site, tmp_path):
    site.routes |= {"/a/b": page("one", "One"), "/a_b": page("two"), "/old": redirect("/a_b")}
    paths = ["/a/b", "/a_b", "/gone", "/old", f"/{'long' * 80}"]
    site.routes[paths[-1]] = page("three")
    (tmp_path / "list").write_text("".join(f"{site.url}{path}\n" for path in paths))
    with Cluster(tmp_path / "mesos") as cluster:
        cluster.add_agent()
        for out, place in (("here", []), ("there", ["--master", cluster.address])):
            printed = rendler("vdom", "--urls", "list", "--out", out, *place, status=1)
            assert "Dumped 4 of 5 pages" in printed.stderr
            lines = index(tmp_path / out)
            assert [line["url"] for line in lines] == [site.url + path for path in paths]
            dumps = [line["file"] and vdom.load(tmp_path / out / line["file"]) for line in lines]
            assert [each and each.text_content for each in dumps] == [
                "one",
                "two",
                None,
                "two",
                "three",
            ]
            assert (lines[0]["title"], lines[2]["status"]) == ("One", 404)
            assert "404" in lines[2]["error"]
        assert list(tmp_path.rglob("*.png")) == []
        alone = rendler("vdom", f"{site.url}/a/b", "--master", cluster.address)
        assert vdom.parse(alone.stdout).text_content == "one"


def test_an_interrupted_list_resumes(rendler, site):
    site.routes |= {"/a": page("a"), "/b": Answer(delay=999)}
    (rendler.folder / "list").write_text(f"{site.url}/a\n{site.url}/b\n")
    process = rendler.start("vdom", "--urls", "list", "--out", "run", "--json")
    wait_until(lambda: finished_pages(rendler))
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    site.routes["/b"] = page("b")
    rendler("resume", "run")
    files = [rendler.folder / "run" / line["file"] for line in index(rendler.folder / "run")]
    assert [json.loads(file.read_bytes())["type"] for file in files] == ["window"] * 2


def test_vdomkits_flags_and_a_proxy(rendler, site):
    site.routes["/p?q=1"] = SCRIPTED
    (rendler.folder / "dumps").mkdir()
    (rendler.folder / "dumps/mine").write_text("kept")
    with contextlib.closing(Proxy(LiveWeb(resolve=lambda _: ["127.0.0.1"]))) as proxy:
        flags = "--enable-js --auto-load-images --timeout=120 --viewport-size=1024x768"
        flags += f" --user-agent=Kit --proxy=127.0.0.1:{proxy.port} --urlfile=- --outdir=dumps"
        process = rendler.start("vdom", *flags.split(), stdin=subprocess.PIPE)
        _, stderr = process.communicate(f"only-by-proxy.test:{site.server_port}/p?q=1\n", 120)
    assert process.returncode == 0, stderr
    window = vdom.load(rendler.folder / f"dumps/only-by-proxy_test_{site.server_port}_p_q_1.dom")
    assert (window.text_content, window.inner_height) == ("é😀 scripted", 768)
    assert {visit.headers["User-Agent"] for visit in site.visits} == {"Kit"}
    assert (rendler.folder / "dumps/mine").read_text() == "kept"


def test_every_capture_of_a_run_has_one_unless_only_problems_are_kept(rendler, site):
    site.routes["/"] = SCRIPTED
    for capture in rendler.run(site.url)["/"]["captures"]:
        assert vdom.load(rendler.folder / "run" / capture["vdom"]).text_content == "é😀 scripted"
    line = rendler.run(site.url, "--against", "run", "--keep", "problems", out="lean")["/"]
    assert [capture["vdom"] for capture in line["captures"]] == [None, None]
    assert list((rendler.folder / "lean").rglob("*.gz")) == []


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "Give one of"),
        (["a.test", "--serve"], "Give one of"),
        (["a.test", "--out", "d"], "--out goes with --urls"),
        (["a.test", "--extractor", "x"], "--extractor goes with --view"),
        (["--urlfile=l", "--outdir=d", "--outfile=f"], "only one of"),
        (["a.test", "--browser", "chromium,firefox"], "one --browser"),
        (["a.test", "--proxy", "me:hush@p.test"], "USER:PASSWORD@HOST:PORT"),
        (["javascript:go()"], "neither an http(s) URL"),
        (["--serve", "--master", "m.test"], "this machine only"),
        (["--serve", "--host", "0.0.0.0", "--port", "0"], "give a --token"),
        (["--view", "none.vdom"], "No such file"),
        (["--view", __file__], "line 1: "),
    ],
)
def test_vdom_refuses_wrong_usage(rendler, arguments, reason):
    line = rendler.refusal("vdom", *arguments)
    assert reason in line
    assert "hush" not in line


def test_output_goes_through_a_link_and_a_failure_leaves_the_file_alone(rendler, site):
    site.routes["/"] = page("new")
    (rendler.folder / "link").symlink_to(kept := rendler.folder / "kept")
    rendler("vdom", site.url, "--output", "link")
    (rendler.folder / "list").write_text(f"{site.url}/gone")
    rendler("vdom", "--urls", "list", "--output", "kept", status=1)
    assert "overwrite" in rendler.refusal("vdom", "--view", "kept", "--output", "link")
    assert vdom.load(kept).text_content == "new"
