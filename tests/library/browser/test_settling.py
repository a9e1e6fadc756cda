"""When a page is captured."""

import io
import itertools
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

from rendler import vdom
from rendler.browser.capture import settle
from tests.support.pictures import opened, png
from tests.support.site import Answer, page

BARE = "<style>body { margin: 0 } img { display: block; width: 50px; height: 50px }</style>"
SLOW_RED = Answer(png(Image.new("RGB", (50, 50), "red")), type="image/png", delay=0.4)


def test_settling_waits_for_content_that_is_fetched_late(render, site):
    site.routes["/data"] = Answer("arrived", delay=0.5)
    script = """<script>onload = () => setTimeout(async () =>
        document.body.append(await (await fetch("/data")).text()), 800)</script>"""
    assert render(page(script)).text == "arrived"


def test_settling_waits_for_a_slow_font(render, site):
    file = subprocess.check_output(["fc-match", "-f", "%{file}", "Liberation Mono"], text=True)
    site.routes["/font"] = Answer(Path(file).read_bytes(), type="font/ttf", delay=0.5)
    body = """<style>@font-face { font-family: Slow; src: url(/font); font-display: swap }</style>
        <span style="font:100px Slow, serif">iiiii</span>"""
    (span,) = vdom.parse(render(page(body)).vdom).document.body.children[:1]
    assert span.w == pytest.approx(300, abs=2)


def test_settling_waits_for_frames_and_shadow_roots_but_not_for_a_busy_advert(
    render, site, other_site
):
    site.routes |= {
        "/a.png": SLOW_RED,
        "/frame": page("<script>setTimeout(() => document.body.append('late'), 700)</script>"),
    }
    other_site.routes["/"] = page("""advert<script>while (!confirm("?"));
        setInterval(() => fetch("/?" + (document.title = Math.random())), 100)</script>""")
    body = f"""<div style="height:9000px"><iframe src="/frame"></iframe>
        <iframe src="{other_site.url}/"></iframe></div><div id="host"></div><script>
        host.attachShadow({{mode: "open"}}).innerHTML = '<img loading="lazy" src="/a.png">'
        </script>"""
    rendering = render(page(body, head=BARE))
    assert rendering.text.split() == ["late", "advert"]
    assert opened(rendering.png).getpixel((25, 9025)) == (255, 0, 0)


def test_settling_waits_for_lazy_images_far_down(render, site):
    site.routes |= {"/a.png": SLOW_RED, "/b.png": SLOW_RED}
    body = """<div style="height:4000px"></div><img loading="lazy" src="/a.png"><img id="b">
        <script>new IntersectionObserver(([seen]) => {
            if (seen.isIntersecting) b.src = "/b.png" }).observe(b)</script>"""
    image = opened(render(page(body, head=BARE)).png)
    assert image.getpixel((25, 4025)) == image.getpixel((25, 4075)) == (255, 0, 0)


@pytest.mark.parametrize(
    "head",
    [
        '<script>onbeforeunload = (event) => event.preventDefault(); location = "/end"</script>',
        '<meta http-equiv="refresh" content="1;/end">',
    ],
)
def test_settling_follows_a_redirect_by_the_page(render, site, head):
    site.routes["/end"] = Answer(page("destination"), delay=0.2)
    assert render(page(head=head)).text == "destination"


def test_animations_are_finished_or_paused(render):
    head = """<style>body { margin: 0 } div { height: 50px; background: white }
        @keyframes fade { to { background: blue } }
        @keyframes spin { from { background: red } }</style>"""
    body = '<div style="animation:fade 60s forwards"></div><div style="animation:spin 1s infinite">'
    image = opened(render(page(body, head=head)).png)
    assert (image.getpixel((9, 25)), image.getpixel((9, 75))) == ((0, 0, 255), (255, 0, 0))


@pytest.mark.parametrize(
    "script",
    [
        'new EventSource("/stream")',
        'new Worker("/worker.js")',
        'setInterval(() => fetch("/poll"), 100)',
        "setInterval(() => (document.title = Math.random()), 10)",
        "(function again() { setTimeout(again, 50) })()",
        'fetch("/poll")',
    ],
)
def test_a_page_that_keeps_changing_is_captured_before_the_timeout(
    render, site, monkeypatch, script
):
    def stream(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        for number in itertools.count():
            request.wfile.write(b"data: %d\n\n" % number)
            time.sleep(0.05)

    site.routes |= {
        "/stream": stream,
        "/poll": Answer("{}", headers={"Cache-Control": "no-store"}),
        "/worker.js": Answer("", type="text/javascript"),
    }
    # With endless patience, only telling the noise from the page's set-up ends the wait in time.
    monkeypatch.setattr(settle, "_BUSY_SECONDS", 999)
    too_late = "setTimeout(() => document.body.append('too late'), 15000)"
    rendering = render(page(f"ready<script>{too_late}; {script}</script>"))
    assert (rendering.text, rendering.unfinished) == ("ready", None)
    assert len(site.visits) < 15


def test_a_hanging_image_does_not_lose_the_page(render, site):
    site.routes["/hangs.png"] = Answer(delay=999)
    rendering = render(page('text<img src="/hangs.png">'), timeout=4)
    assert rendering.text == "text"
    assert rendering.resources[-1].error == "it did not arrive in time"
    assert (
        rendering.unfinished.text == f"{site.url}/hangs.png did not arrive in 4 s (see --timeout)"
    )


def test_dialogs_do_not_block(render):
    script = """<script>alert(1); while (confirm(2)); while (!confirm(3)); while (!prompt(4));
        print(); open("/"); onbeforeunload = (event) => event.preventDefault()</script>
        <script>for (;;) alert(5)</script>done"""
    assert render(page(script)).text == "done"
    assert render(page("next")).text == "next"


def test_delay_waits_in_real_time(render, site):
    markup = page("""<script>AbortSignal.timeout(1000).onabort = () =>
        setTimeout(() => document.body.append('late'), 100)</script>""")
    assert render(markup, delay=1.5).text == "late"


def test_animated_images_show_their_first_frame(render, site):
    first, *rest = (Image.new("RGB", (50, 50), colour) for colour in ("red", "blue", "lime"))
    first.save(gif := io.BytesIO(), "gif", save_all=True, append_images=rest, duration=50)
    site.routes["/a.gif"] = Answer(gif.getvalue(), type="image/gif")
    body = """<img src="/a.gif"><svg><rect width="50" height="50" fill="red">
        <animate attributeName="x" from="0" to="99" dur="1s" fill="freeze"/></rect></svg>"""
    image = opened(render(page(body, head=BARE), delay=0.5).png)
    assert image.getpixel((2, 25)) == image.getpixel((2, 75)) == (255, 0, 0)
