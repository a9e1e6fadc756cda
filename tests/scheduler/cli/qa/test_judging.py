"""What `rendler qa` says of pages, with each kind of reference."""

import io

from PIL import Image

from tests.support.command import verdicts
from tests.support.pictures import png
from tests.support.reviewing import reviewing
from tests.support.site import page
from tests.support.warcs import TIME, pageinfo, redirect, resource, response, write_wacz, write_warc

A = "https://a.test/"
DOT = png(Image.new("RGB", (40, 40), "teal"))
WORDS = "".join(f"<p>Paragraph {number} of the page.</p>" for number in range(8))
BELOW = '<div style="height: 3000px"></div>'
TRACKERS = """<script src="https://www.google-analytics.com/analytics.js"></script>
<img src="/count" width=1 height=1><script>new Image().src = "/hit?x=1"</script>
<iframe src="/sync" hidden></iframe><img src="/spacer.gif" alt="">
<video poster="/unseen.png" hidden></video><object data="/sync.svg" width=1 height=1></object>"""


def findings(line):
    return [each for comparison in line["comparisons"] for each in comparison["findings"]]


def test_without_a_reference_what_is_missing_and_shows_is_a_finding(rendler):
    lacking = {
        "style.css": '<link rel=stylesheet href="/style.css">',
        "app.js": '<script src="/app.js"></script>',
        "face.woff2": "<style>@font-face { font-family: f; src: url(/face.woff2) }"
        "p { font: 1em f }</style>",
        "frame": f'{BELOW}<iframe src="/frame"></iframe>',
        "low.png": f'{BELOW}<img src="/low.png" alt="">',
        "target.png": '<img src="/moved.png" width=90 height=90>',
        "poster.png": '<video poster="/poster.png"></video>',
        "icons.svg": '<svg><use href="/icons.svg#a"/></svg>',
        "image?id=4": '<img src="/image?id=4" alt="">',
        "mark.png": '<style>p::before { content: "x"; background: url(/mark.png) }</style>',
    }
    pages = {f"lacks-{name}": WORDS + markup for name, markup in lacking.items()} | {
        "again": WORDS + lacking["app.js"],
        "sound": f'{WORDS}<img src="/dot.png">{TRACKERS}<video src="/film.mp4"></video>',
        "was-broken": f'{WORDS}<img src="/404.png"><script src="/refused.js"></script>',
        "blank": '<div id="app" style="height: 90vh; background: #eee"></div>',
        "challenge": "<h1>a.test</h1><p>Press and hold to confirm you are<br>a human.",
        "form": "<input><textarea></textarea><p>Please confirm you are not a robot.",
    }
    failed = {f"{A}refused.js": {"status": 0, "type": "script", "error": "net::ERR_FAILED"}}
    write_wacz(
        rendler.folder / "site.wacz",
        *(response(A + name, page(body)) for name, body in pages.items()),
        response(f"{A}dot.png", DOT, "image/png"),
        response(f"{A}404.png", "No", status=404),
        response(f"{A}dead", "No", status=404),
        response(f"{A}refused", "<title>Just a moment...</title>", status=403),
        pageinfo(f"{A}silent", {f"{A}silent": {"status": 0, "error": "net::ERR_TIMED_OUT"}}),
        redirect(f"{A}moved.png", "/target.png"),
        pageinfo(f"{A}was-broken", failed),
        pages=[A + name for name in [*pages, "dead", "absent", "refused", "silent"]],
    )
    lines = rendler.qa("site.wacz")
    for name in lacking:
        (finding,) = findings(lines[f"/lacks-{name}"])
        assert finding["message"].endswith(f"{A}{name} is not in the archive.")
    assert findings(lines["/again"])[0]["group"] == findings(lines["/lacks-app.js"])[0]["group"]
    assert findings(lines["/lacks-low.png"])[0]["subject_box"][1] > 3000
    assert [findings(lines[f"/{x}"])[0]["kind"] for x in ("blank", "challenge")] == [
        "blank",
        "challenge",
    ]
    assert [lines[x]["verdict"] for x in ("/sound", "/was-broken", "/form")] == ["clean"] * 3
    assert set(lines["/sound"]["comparisons"][0]["scores"].values()) == {None}
    assert lines["/sound"]["timestamp"] == "2023-11-14T22:13:20Z"
    assert lines["/dead"]["reason"] == "The crawl itself got 404 Not Found."
    assert lines["/absent"]["reason"] == "It is not in the archive."
    assert lines["/refused"]["reason"].endswith("403 Forbidden, a check for bots.")
    assert lines["/silent"]["reason"] == "The crawl itself got no answer (net::ERR_TIMED_OUT)."
    assert "against what the crawl stored" in (rendler.folder / "qa/result.dot").read_text()
    table = lines["/was-broken"]["resources"]
    assert table["crawl"]["script"] == {"good": [], "bad": [f"{A}refused.js"]}
    assert table["chromium 1280x800"]["image"] == {"good": [], "bad": [f"{A}404.png"]}
    assert "/404.png" in rendler.printed.stdout.partition("Failed in the crawl already")[2]

    rendler("export", "qa", "--format", "missing-urls", "--output", "seeds.txt")
    first, *others, last = (rendler.folder / "seeds.txt").read_text().splitlines()
    assert (first, last) == (f"{A}app.js", f"{A}film.mp4")
    assert {first, *others} == {A + name for name in [*lacking, "absent", "silent"]}


def test_a_crawlers_picture_and_text_are_taken_again_its_way(rendler):
    fixed = "position: fixed; inset: auto 0 0; padding: 60px; background: navy"
    banner = f'<div class=ask style="{fixed}">We use cookies</div>'
    wide = "<style>@media (min-width: 1900px) { h1 { background: gold; height: 300px } }</style>"
    clock = "<p><script>document.write(Math.random().toString(36).replace(/\\d/g, ''))</script>"

    def body(name):
        return f"{wide}<h1>{name}</h1>{WORDS * len(name)}<p hidden>Unseen"

    names = ["a", "bb", "ccc", "dddd", "eeeee"]
    write_warc(rendler.folder / "crawled.warc", *(response(A + x, page(body(x))) for x in names))
    crawled = rendler.qa(
        "crawled.warc", "--viewport", "1920x1080", "--browser", "firefox", out="made"
    )
    records = []
    extras = [
        "",
        banner,
        banner,
        "<style>h1 { background: none !important }</style>",
        BELOW + clock,
    ]
    for name, extra in zip(names, extras, strict=True):
        shot = (rendler.folder / "made" / crawled[f"/{name}"]["captures"][1]["image"]).read_bytes()
        view = Image.open(io.BytesIO(shot)).convert("RGBA").crop((0, 0, 1920, 1080))
        view.paste((0, 0, 0, 0), (1000, 400, 1920, 1080))
        words = [f"Paragraph {number} of the page." for number in range(8)] * len(name)
        text = "\n".join([name, *words, "Unseen", *["another"] * (name == "eeeee")])
        records += [
            response(A + name, page(body(name) + extra)),
            resource(f"urn:view:{A}{name}", png(view), "image/png"),
            resource(f"urn:text:{A}{name}", text, "text/plain"),
        ]
    write_warc(rendler.folder / "site.warc.gz", *records)
    lines = rendler.qa("site.warc.gz")
    assert list(verdicts(lines).values()) == ["match", "differ", "differ", "differ", "match"]
    comparison = lines["/a"]["comparisons"][0]
    assert comparison["subject"] == "chromium 1920x1080"
    assert (comparison["scores"]["text"], comparison["scores"]["screenshot"] > 0.98) == (1, True)
    ((first,), (second,)) = (findings(lines[name]) for name in ("/bb", "/ccc"))
    assert (first["group"], first["selector"]) == (second["group"], "body > div.ask")
    assert [each["selector"] for each in findings(lines["/dddd"])] == ["body > h1"]
    assert "2 problems on 3 pages" in rendler.printed.stdout


def test_with_only_a_crawlers_picture_one_cause_is_one_group(rendler):
    photo = png(Image.effect_noise((500, 220), 60).convert("RGB"))
    words = "".join(f"<p>{'Some other words. ' * (n * 7 % 23 + 2)}</p>" for n in range(30))
    body = f'<nav style="background: navy; height: 60px"></nav><img src="photo.png" alt=A>{words}'
    write_warc(
        rendler.folder / "crawled.warc",
        response(A, page(body)),
        response(f"{A}photo.png", photo, "image/png"),
    )
    shot = rendler.qa("crawled.warc", out="made")["/"]["captures"][1]["image"]
    view = png(Image.open(rendler.folder / "made" / shot).crop((0, 0, 1280, 800)))
    over = "position: absolute; inset: 0 0 auto; height: 400px; background: white"
    bodies = {
        "img": body,
        "div#tall": '<div id=tall style="padding: 130px; background: gold">Cookies</div>' + body,
        "div#over": f'{body}<div id=over style="{over}">Cookies</div>',
        "dialog#ask": f"{body}<dialog id=ask>Cookies</dialog><script>ask.showModal()</script>",
    }
    records = []
    for number, markup in enumerate(bodies.values()):
        url = f"{A}{number}/"
        records += [response(url, page(markup)), resource(f"urn:view:{url}", view, "image/png")]
        records += [response(f"{url}photo.png", photo, "image/png")] * bool(number)
    write_warc(rendler.folder / "site.warc", *records)
    for selector, line in zip(bodies, rendler.qa("site.warc").values(), strict=True):
        first, *others = findings(line)
        assert first["selector"].endswith(selector)
        assert {each["group"] for each in others} <= {first["group"]}


def test_a_title_before_the_stored_text_is_not_shown_as_lost(rendler):
    records = (
        response(A, "<title>Its name</title><p>Words"),
        resource(f"urn:text:{A}", "Its name\nWords"),
    )
    write_warc(rendler.folder / "site.warc", *records)
    assert verdicts(rendler.qa("site.warc")) == {"/": "match"}
    with reviewing(rendler.folder / "qa") as client:
        shown = client.page("/pages/0?tab=text")
    assert "Words" in shown.text
    assert not shown.select("del")


def test_against_the_live_site_another_archive_a_run_or_another_browser(rendler, site):
    today = "<p><script>document.write(new Date().toDateString())</script>"
    only_firefox = "<style>@supports (-moz-appearance: none) { h1 { display: none } }</style>"
    bodies = {"/": f"{WORDS}{today}", "/changed": f"<h1>Then</h1>{WORDS}{only_firefox}"}
    write_warc(
        rendler.folder / "old.warc", *(response(site.url + x, page(y)) for x, y in bodies.items())
    )
    bodies["/changed"] = bodies["/changed"].replace("Then", "Now")
    later = (response(site.url + x, page(y), time=TIME + 10**6) for x, y in bodies.items())
    write_warc(rendler.folder / "new.warc", *later)
    site.routes |= {path: page(body) for path, body in bodies.items()}
    expected = {"/": "match", "/changed": "differ"}

    assert verdicts(rendler.qa("old.warc", "--browser", "chromium,firefox", out="both")) == expected
    assert verdicts(rendler.qa("old.warc", "--against", "new.warc")) == expected
    assert verdicts(rendler.qa("new.warc", "--against", "qa", out="later")) == expected
    assert site.visits == []
    assert verdicts(rendler.qa("old.warc", "--against", "live")) == expected
    live = rendler.run(site.url, f"{site.url}/changed", "--against", "old.warc")
    assert verdicts(live) == expected
    assert findings(live["/changed"])[0]["message"] == "The heading reads “Now”, not “Then”."
