"""What a capture holds."""

import pytest
from PIL import Image

from rendler import vdom
from rendler.common import limits
from rendler.common.errors import PageError
from rendler.model.views import LOCAL_BROWSERS, USUAL_BROWSERS, Box, ColorScheme, Viewport
from tests.support.pictures import opened, png
from tests.support.site import Answer, closed_port_url, page, redirect

BARE = "<style>body { margin: 0 }</style>"
RED = Answer(png(Image.new("RGB", (50, 50), "red")), type="image/png")


def test_a_very_tall_screenshot_has_every_row_in_place(render):
    colours = [(band % 256, band // 256 * 100, 200) for band in range(450)]
    bands = "".join(f'<div style="height:100px;background:rgb{each}"></div>' for each in colours)
    image = opened(render(page(bands, head=BARE)).png)
    assert image.size == (1280, 45_000)
    for offset in (0, 99):
        assert [image.getpixel((1279, band * 100 + offset)) for band in range(450)] == colours


def test_a_page_past_the_limit_says_that_it_is_cut(render, monkeypatch):
    monkeypatch.setattr("rendler.browser.capture.screenshots.MAX_HEIGHT", 2000)
    rendering = render(page('<div style="height:3000px"></div>'))
    assert rendering.cut
    assert opened(rendering.png).size == (1280, 2000)


def test_a_page_with_too_many_elements_or_links_is_an_error(render, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ELEMENTS", 100)
    monkeypatch.setattr(limits, "MAX_LINKS", 10)
    with pytest.raises(PageError, match="more than 100 elements"):
        render(page("<script>document.write('<br>'.repeat(100))</script>"))
    with pytest.raises(PageError, match="more than 10 links"):
        render(page(links=range(11)))


def test_the_viewport_keeps_its_size_on_a_long_page(render):
    body = """<div style="position:fixed;top:0;height:20px;width:100%;background:blue"></div>
        <div style="position:fixed;bottom:0;height:30px;width:100%;background:blue"></div>
        <div style="height:100vh;background:red"></div><div style="height:3000px"></div>"""
    image = opened(render(page(body, head=BARE), viewport=Viewport(390, 700)).png)
    assert image.size == (390, 3700)
    column = [image.getpixel((389, y)) for y in range(3700)]
    blue, red, white = [(0, 0, 255)], [(255, 0, 0)], [(255, 255, 255)]
    assert column == blue * 20 + red * 650 + blue * 30 + white * 3000


def test_all_browsers_have_the_same_width_and_fonts(render_in):
    families = [
        "", "serif", "sans-serif", "monospace", "system-ui", "Arial", "Helvetica", "Times",
        "Courier", "Nonesuch", "Verdana, serif", "Georgia, sans-serif", "'Lucida Grande', Arial",
        "Menlo, monospace", "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, sans-serif",
        "ui-monospace, monospace", "ui-sans-serif, system-ui", "cursive", "fantasy",
        "'DejaVu Sans'",
    ]  # fmt: skip
    sample = "Sphinx of black quartz, judge my vow ☂ → Ω 日本語 한글 مرحبا"
    spans = "".join(f'<p lang=en><span style="font-family:{x}">{sample}</span>' for x in families)
    measure = """<div style="height:2000px"></div><script>document.title = [document.body,
        ...document.querySelectorAll("span")].map((e) => e.getBoundingClientRect().width)
        </script>"""
    chromium, *others = (
        dict(zip(["body", *families], map(float, rendering.title.split(",")), strict=True))
        for rendering in (
            render_in(engine, page(spans + measure, head=BARE)) for engine in LOCAL_BROWSERS
        )
    )
    assert chromium["body"] == 1280
    for other in others:
        assert other == pytest.approx(chromium, abs=1)


def test_a_browser_has_its_own_user_agent_unless_it_is_given_one(render, site, engine):
    markup = page("<script>document.write(navigator.userAgent)</script>")
    assert render(markup, user_agent="Kit").text == site.visits[0].headers["User-Agent"] == "Kit"
    agent = render(markup).text
    assert agent == site.visits[-1].headers["User-Agent"]
    assert {"chromium": "Chrome/", "firefox": "Firefox/", "webkit": "Version/"}[engine] in agent
    assert "Rendler" not in agent


def test_the_text_has_only_visible_words(render, site):
    site.routes["/frame"] = page("framed")
    body = """<h1 style="text-transform:uppercase">Title</h1><p>one <b>bo</b>ld&nbsp;
        word<br>😀<span hidden>no</span><span style="visibility:hidden">no</span></p>
        <table><tr><td>a<td>b</table><details><summary>more</summary>no</details>
        <p><select><option>no<option selected>chosen</select><input type="password" value="no">
        <div id="host">slotted</div><iframe src="/frame"></iframe><noscript>no</noscript>
        <script>host.attachShadow({mode: "open"}).innerHTML = "shadow <slot></slot>"</script>"""
    lines = ["TITLE", "one bold word", "😀", "a b", "more", "chosen", "shadow slotted", "framed"]
    assert render(page(body)).text.splitlines() == lines


def test_a_formula_reads_the_same_in_every_browser(render):
    assert render(page("<math><mi>a</mi><mo>+</mo><mi>b</mi></math>")).text == "a+b"


def test_links_come_from_the_rendered_dom(render, site):
    script = """<script>document.body.insertAdjacentHTML("beforeend",
        '<a href="made#top">x</a> <a href="mailto:a@b">y</a>')</script>"""
    rendering = render(page(script, head='<base href="/app/">'))
    assert rendering.links == (f"{site.url}/app/made",)


def test_resources_come_with_type_and_status(render, site):
    dead = closed_port_url()
    site.routes |= {
        "/a.css": Answer("p { color: red }", type="text/css"),
        "/moved.png": redirect("/red.png"),
        "/red.png": RED,
        "/api": Answer("{}", 500, "application/json"),
        "/frame": page(),
    }
    body = f"""<link rel="stylesheet" href="/a.css"><script src="/gone.js"></script>
        <img src="/moved.png"><img src="{dead}/x.png"><iframe src="/frame"></iframe>
        <script>fetch("/api")</script>"""
    found = {
        each.url.removeprefix(site.url): (each.type, each.status, each.error)
        for each in render(page(body)).resources
    }
    assert found == {
        "/": ("document", 200, None),
        "/a.css": ("stylesheet", 200, None),
        "/gone.js": ("script", 404, None),
        "/moved.png": ("image", 302, None),
        "/red.png": ("image", 200, None),
        f"{dead}/x.png": ("image", None, "the connection was refused"),
        "/frame": ("frame", 200, None),
        "/api": ("fetch", 500, None),
    }


@pytest.mark.parametrize("headers", [{}, {"Content-Security-Policy": "img-src 'self'"}])
def test_broken_resources_take_the_same_room_in_each_browser(render_in, headers):
    body = f"""<div style="height:800px"></div>
        <img src="/gone.png" width="600" height="400" alt="A">
        <br><img src="/gone.png" alt="Some long words"><br><img src="/gone.png" alt="" height="300">
        <img src="/gone.png" width="400" height="100" alt="A" style="width:100%;height:auto">
        <br><iframe src="{closed_port_url().replace("http", "https")}/"></iframe>"""
    chromium, firefox = (
        opened(render_in(engine, Answer(page(body), headers=headers)).png)
        for engine in USUAL_BROWSERS
    )
    assert chromium.height > 1900
    assert firefox.height == pytest.approx(chromium.height, abs=4)
    assert firefox.getpixel((100, firefox.height - 60)) == (255, 255, 255)


def test_hide_removes_an_element_and_mask_records_its_box(render):
    body = """<div class="clock" style="margin-left:10px;width:50px;height:20px">12:00</div>kept
        <script>setTimeout(() => document.body.insertAdjacentHTML("afterbegin",
            "<div class=banner>late</div>"), 100)</script>"""
    rendering = render(page(body, head=BARE), hide=(".banner",), mask=(".clock",))
    assert (rendering.text, rendering.masks) == ("kept", (Box(10, 0, 50, 20),))


def test_a_hostile_page_is_still_read(render):
    body = """<script>JSON.stringify = Array.prototype.map = window.Promise = window.Set = null;
        window.requestAnimationFrame = window.setTimeout = () => {};
        document.title = "half \\ud83d"</script>text"""
    policy = {"Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'"}
    rendering = render(Answer(page(body), headers=policy))
    assert (rendering.title, rendering.text) == ("half \ufffd", "text")


def test_a_charset_that_only_a_meta_tag_names_is_used(render, site):
    rendering = render(
        Answer('<meta charset="shift_jis"><a href="語">日本語</a>'.encode("shift_jis"))
    )
    assert (rendering.text, rendering.links) == ("日本語", (f"{site.url}/%E8%AA%9E",))


def test_xhtml_is_a_page(render):
    markup = '<html xmlns="http://www.w3.org/1999/xhtml"><body><p>strict</p></body></html>'
    assert render(Answer(markup, type="application/xhtml+xml")).text == "strict"


def test_one_page_leaves_nothing_for_the_next(render, site):
    body = """<a href="/">home</a><script>
        document.write([document.cookie, localStorage.a, sessionStorage.a, window.name].join("|"));
        document.cookie = localStorage.a = sessionStorage.a = window.name = "seen=1"</script>"""
    stores = """<script>(async () => {
        const workers = navigator.serviceWorker;
        const found = [indexedDB.databases(), caches.keys(), workers.getRegistrations()];
        const counts = (await Promise.all(found)).map((each) => each.length);
        await new Promise((resolve) => (indexedDB.open("a").onsuccess = resolve));
        await Promise.all([caches.open("a"), workers.register("/worker.js")]);
        await (await fetch("/cached")).text();
        document.body.append(counts.join(""));
        document.body.id = "done" })()</script>"""
    site.routes |= {
        "/worker.js": Answer("", type="text/javascript"),
        "/cached": Answer("", headers={"Cache-Control": "max-age=999"}),
    }
    first, second = (render(page(body + stores), wait_for=("#done",)) for _ in range(2))
    assert first.text == second.text == "home|||000"
    assert first.png == second.png
    assert site.paths().count("/cached") == 2


@pytest.mark.parametrize(("overflow", "width"), [("visible", 2000), ("hidden", 1280)])
def test_the_screenshot_is_as_wide_as_the_page_can_be_scrolled(render, overflow, width):
    head = f"<style>body {{ margin: 0; overflow-x: {overflow} }}</style>"
    assert opened(render(page('<p style="width:2000px">wide', head=head)).png).width == width


def test_what_the_browser_skips_off_screen_is_painted(render):
    body = """<div style="height:5000px"></div>
        <div style="content-visibility:auto">
        <div style="height:500px;background:red"></div></div>"""
    assert opened(render(page(body, head=BARE)).png).getpixel((9, 5499)) == (255, 0, 0)


def test_an_animation_that_a_media_query_names_has_ended_on_a_tall_page(render):
    style = """<style>p { height: 50px; margin: 0; background: red; animation: wide 9s }
    @media (max-width: 500px) { p { animation-name: narrow } }
    @keyframes wide { from { opacity: 0 } } @keyframes narrow { from { opacity: 0 } }</style>"""
    markup = page("<p></p><div style='height: 2000px'></div>", head=BARE + style)
    assert opened(render(markup).png).getpixel((9, 9)) == (255, 0, 0)


def test_nothing_is_hovered(render, site):
    head = BARE + "<style>div { height: 50px } div:hover { background: red }</style>"
    site.routes["/end"] = page("<div></div>", head=head)
    for markup in (site.routes["/end"], page('<script>location = "/end"</script>')):
        assert opened(render(markup, delay=0.3).png).getpixel((9, 9)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("markup", "height"),
    [
        ("", 800),
        ("short", 800),
        ('<div style="height:2000px"></div>', 2016),
        ('<div style="position:absolute;top:2000px;height:9px;width:9px"></div>', 2009),
    ],
)
def test_a_page_without_a_doctype_is_captured_whole(render, markup, height):
    assert opened(render(markup).png).size == (1280, height)


@pytest.mark.parametrize("height", [700, 2000])
def test_a_right_to_left_page_is_taken_with_what_lies_to_its_left(render, height):
    markup = f"""<!doctype html><html dir="rtl">{BARE}
        <div id="bar" style="position:fixed;left:0;width:9px;height:9px;background:lime"></div>
        <div style="height:{height - 1}px;border-left:9px solid red;border-right:9px solid blue">
        </div><div id="wide" style="width:3000px;height:1px;background:black"></div>"""
    rendering = render(markup, mask=("#wide",))
    image, window = opened(rendering.png), vdom.parse(rendering.vdom)
    assert (image.size, rendering.cut) == ((3000, max(height, 800)), False)
    assert [image.getpixel((x, height - 9)) for x in (1720, 2999)] == [(255, 0, 0), (0, 0, 255)]
    assert [image.getpixel((x, 0)) for x in (0, 440, 1720)] == [(255,) * 3] * 2 + [(0, 255, 0)]
    assert image.getpixel((0, height - 1)) == (0, 0, 0)
    assert rendering.left == window.scroll_x == 1720
    assert window.select_one("#bar").visible_box == (1720, 0, 9, 9)
    assert window.select_one("#wide").box == rendering.masks[0] == (0, height - 1, 3000, 1)


@pytest.mark.parametrize(
    ("overflow", "width", "is_cut"), [("auto", 8000, True), ("hidden", 1280, False)]
)
def test_a_right_to_left_page_keeps_its_first_screen_at_any_width(render, overflow, width, is_cut):
    markup = f"""<!doctype html><html dir="rtl" style="overflow-x:{overflow}">{BARE}
        <div style="width:20000px;height:9px;border-right:9px solid blue"></div>"""
    rendering = render(markup)
    image = opened(rendering.png)
    assert (image.width, rendering.cut) == (width, is_cut)
    assert image.getpixel((width - 1, 0)) == (0, 0, 255)


def test_the_colour_scheme_and_the_locale_are_the_given_ones(render, site):
    dark = "matchMedia('(prefers-color-scheme: dark)').matches"
    markup = page(
        f"<script>document.write([{dark}, navigator.language, 1234.5.toLocaleString()].join(' '))"
        "</script>"
    )
    assert (
        render(markup, color_scheme=ColorScheme.DARK, locale="de-DE").text == "true de-DE 1.234,5"
    )
    assert site.visits[-1].headers["Accept-Language"].lower().startswith("de-de")
    assert render(markup).text == "false en-US 1,234.5"
