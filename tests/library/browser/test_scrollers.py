"""Pages whose content the window does not scroll to."""

import itertools

import pytest
from PIL import Image, ImageColor

from rendler import vdom
from tests.support.pictures import opened, png
from tests.support.site import Answer, page

STYLE = """body { margin: 0 } main > * { display: block; flex: none }
    header { height: 60px; background: blue } footer { height: 40px; background: red }
    #hero { height: 100vh; background: yellow } #end { width: 100%; height: 50px }"""
CONTENT = '<div id="hero"></div><div style="height:2000px">Words</div><img id="end">'
SHELL = f"<header></header><main>{CONTENT}</main><footer></footer>"
OBSERVER = """<script>new IntersectionObserver(([seen]) => {
    if (seen.isIntersecting) end.src = "/lime.png" }).observe(end)</script>"""
LISTENER = """<script>addEventListener("scroll", () => {
    if (end.getBoundingClientRect().top < innerHeight) end.src = "/lime.png" }, true)</script>"""
MODAL = """<div role="dialog" style="position:fixed;inset:0;overflow:auto">
    <button style="height:5000px">Accept</button></div>"""
SHADOW = """<script>host.attachShadow({mode: "open"}).innerHTML =
    '<div style="height:100vh;overflow:auto"><slot></slot></div>'</script>"""
FORMS = {
    "nested flex": (
        """#app { position: fixed; inset: 0; display: flex; overflow: hidden }
        nav { width: 200px; overflow: auto } main { flex: 1 1 0; overflow: auto }
        #pane { flex: 1; display: flex; flex-direction: column }""",
        f"""<div id="app"><nav><div style="height:9000px"></div></nav>
        <div id="pane">{SHELL}</div></div>{OBSERVER}""",
    ),
    "grid": (
        """body { display: grid; grid-template-rows: 60px calc(100vh - 100px) 40px }
        main { overflow: auto }""",
        SHELL + LISTENER,
    ),
    "fixed": (
        """header, main, footer { position: fixed; left: 0; right: 0 } footer { bottom: 0 }
        main { top: 60px; bottom: 40px; overflow: auto; scroll-behavior: smooth }""",
        SHELL + OBSERVER,
    ),
    "body": (
        "html { height: 100%; overflow: hidden } body { height: 100%; overflow: auto }",
        SHELL + OBSERVER,
    ),
    "shadow root": ("", f'<div id="host">{SHELL}</div>{SHADOW}{OBSERVER}'),
    "locked by overflow": (
        "html, body { height: 100%; overflow: hidden }",
        SHELL + MODAL + OBSERVER,
    ),
    "locked by position": ("body { position: fixed; width: 100% }", SHELL + MODAL + OBSERVER),
    "no scroller": ("", SHELL.replace("<img", '<img data-src="/lime.png"') + LISTENER),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_content_of_a_main_scroll_container_is_loaded_and_shown(render, site, form):
    site.routes["/lime.png"] = Answer(png(Image.new("RGB", (9, 9), "lime")), type="image/png")
    style, body = FORMS[form]
    rendering = render(page(body, head=f"<style>{STYLE} {style}</style>"))
    image = opened(rendering.png)
    column = itertools.groupby(image.getpixel((700, y)) for y in range(image.height))
    bands = {"blue": 60, "yellow": 800, "white": 2000, "lime": 50, "red": 40}
    assert [(colour, len(list(rows))) for colour, rows in column] == [
        (ImageColor.getrgb(name), height) for name, height in bands.items()
    ]
    elements = vdom.parse(rendering.vdom).document.body.walk()
    assert [each.y for each in elements if each.get("id") == "end"] == [2860]


def test_other_scroll_containers_stay_as_they_are(render):
    long = '<div style="height:5000px">Words</div>'
    short_page = f"""<body style="margin:0;display:grid;grid-template:700px / 1fr 3fr">
        <style>body > * {{ grid-area: 1 / 2; overflow: auto; margin: 0 }}</style>
        <nav style="grid-area:1/1">{long}</nav><pre>{long}</pre>
        <textarea>{"a&#10;" * 500}</textarea>
        <section><div style="height:900000px"><p>The one row of a virtual list</div></section>
        <main style="overflow:hidden">{long}</main>"""
    assert opened(render(page(short_page)).png).height == 800
    long_page = f"""<body style="margin:0"><main style="height:800px;overflow:auto">{long}</main>
        <div style="height:1000px"></div>"""
    assert opened(render(page(long_page)).png).height == 1800
