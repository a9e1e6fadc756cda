"""`rendler run --record`, its WACZ, and that archive's check."""

import gzip
import itertools
import zipfile

from PIL import Image
from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

from tests.support.archive_tools import archive_tools  # noqa: F401
from tests.support.command import verdicts
from tests.support.pictures import png
from tests.support.replayweb import Asked, replayweb  # noqa: F401
from tests.support.site import Answer, page, redirect

HEAD = '<link rel=stylesheet href="/site.css">'
LIVELY = """<p id=said></p><div id=popup>Hidden by an option</div><script>
said.append(Math.random(), " ", new Date().toISOString());
document.cookie = "mine=" + "secret-" + "1";
const ask = (headers) => fetch("/count", {cache: "no-cache", headers}).then((r) => r.text());
ask({Authorization: "secret-" + "2"}).then(() => ask({Range: "bytes=0-1"})).then(() =>
  fetch("/search", {method: "POST", body: "q=1"})).then((r) => r.text()).then((t) => said.after(t));
</script><img src="/lost.png" width=30 height=30>"""


def serve(site):
    requests = itertools.count()

    def count(handler):
        is_partial = {"Range", "If-None-Match"} & set(handler.headers)
        return Answer(status=304) if is_partial else Answer("whole", headers={"ETag": '"1"'})

    def search(handler):
        return Answer(f"Found {handler.rfile.read(3).decode()} in request {next(requests)}")

    site.routes |= {
        "/": Answer(
            page("<h1>Home</h1>", links=["lively", "photo", "old", "alias"], head=HEAD),
            headers={"Set-Cookie": "id=secret-3"},
        ),
        "/lively": page(LIVELY, head=HEAD),
        "/photo": page('<img src="/photo.png"><p>Below it'),
        "/photo.png": Answer(png(Image.new("RGB", (200, 100), "teal")), type="image/png"),
        "/site.css": Answer("h1, p { color: navy; margin: 40px }", type="text/css"),
        "/count": count,
        "/old": redirect("/older"),
        "/older": redirect("/photo"),
        "/alias": page(head='<meta http-equiv=refresh content="0; url=/photo">'),
        "/search": search,
    }


def test_a_recorded_run_is_a_wacz_that_replays_as_it_was(rendler, site, archive_tools, replayweb):  # noqa: F811
    serve(site)
    rendler.run(site.url, "--record", "--viewport", "900x600", "--hide", "#popup")
    rendler("export", "run", "--format", "wacz", "--output", "site.wacz")
    wacz = rendler.folder / "site.wacz"
    archive_tools.validate(wacz)
    with archive_tools.pywb(wacz) as fetch:
        assert b"<h1>Home</h1>" in fetch(f"{site.url}/")[2]
        assert fetch(f"{site.url}/site.css")[2].startswith(b"h1, p")
    paths = ("/", "/old", "/older", "/alias", "/site.css")
    pages, (home, old, older, alias, css) = replayweb(wacz, [Asked(site.url + x, 0) for x in paths])
    assert sorted(pages) == [site.url + each for each in ("/", "/lively", "/photo")]
    assert (old.status, old.headers["location"], older.headers["location"]) == (
        302,
        "/older",
        "/photo",
    )
    assert (b"<h1>Home" in home.body, b"refresh" in alias.body, css.status) == (True, True, 200)
    with zipfile.ZipFile(wacz) as members:
        (rendler.folder / "alone.warc.gz").write_bytes(
            packed := members.read("archive/data.warc.gz")
        )
    plain = gzip.decompress(packed)
    for unwanted in (b"secret-1", b"secret-2", b"secret-3", b"HTTP/1.1 304"):
        assert unwanted not in plain
    assert not any(b"secret-3" in x.read_bytes() for x in (rendler.folder / "run").rglob("*.*"))

    site.visits.clear()
    lines = rendler.qa("alone.warc.gz", "--browser", "chromium,firefox", "--check")
    assert verdicts(lines) == dict.fromkeys(["/", "/lively", "/photo"], "match")
    assert [each["scores"] for each in lines["/"]["comparisons"]] == [
        {"screenshot": 1, "text": 1, "layout": 1}
    ] * 2
    assert lines["/"]["comparisons"][1]["subject"] == "firefox 900x600"
    assert site.visits == []

    with (
        (rendler.folder / "alone.warc.gz").open("rb") as whole,
        (rendler.folder / "cut.warc.gz").open("wb") as cut,
    ):
        for record in ArchiveIterator(whole):
            if not record.rec_headers.get("WARC-Target-URI", "").endswith((".css", "photo.png")):
                WARCWriter(cut).write_record(record)
    lines = rendler.qa("cut.warc.gz", "--check", out="cut", status=1)
    for path, name in (("/", "site.css"), ("/lively", "site.css"), ("/photo", "photo.png")):
        cause, *damage = lines[path]["comparisons"][0]["findings"]
        assert cause["message"].endswith(f"{site.url}/{name} is not in the archive.")
        assert {each["group"] for each in damage} <= {cause["group"]}
    assert "2 problems on 3 pages" in rendler.printed.stdout


def test_only_a_run_that_kept_everything_is_exported(rendler, site):
    site.routes["/"] = page("Home")
    assert "--keep problems" in rendler.refusal("run", site.url, "--record", "--keep", "problems")
    rendler.run(site.url, "--browser", "chromium")
    assert "--record" in rendler.refusal("export", "run", "--format", "wacz", "--output", "x.wacz")
    assert "rendler qa" in rendler.refusal(
        "export", "run", "--format", "missing-urls", "--output", "x"
    )
    assert not list(rendler.folder.glob("x*"))
