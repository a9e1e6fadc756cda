"""Each screen of a screenshot shows the page, whole and uncovered."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.pictures import opened, png
from tests.support.site import Answer

VIDEO = Path(__file__).parents[2] / "pages/drawing/blue.webm"
BLUE = (32, 96, 192)


def screens(*parts):
    """Each part at the top of a screen of its own, from the second on."""
    style = "body{margin:0}div{height:800px}div>*{display:block;border:0;width:200px;height:200px}"
    return f"<!doctype html><style>{style}</style>" + "".join(
        f"<div>{x}</div>" for x in ("", *parts)
    )


def blue_screens(rendering):
    pixels = np.array(opened(rendering.png), int)[900::800, 100]
    return [bool(abs(each - BLUE).max() < 12) for each in pixels]


def test_frames_images_videos_and_canvases_are_drawn_far_down(render, site, other_site):
    other_site.routes["/"] = f'<body style="background:rgb{BLUE}">'
    site.routes["/a.png"] = Answer(png(Image.new("RGB", (3000, 3000), BLUE)), type="image/png")
    site.routes["/a.webm"] = Answer(VIDEO.read_bytes(), type="video/webm")
    parts = [
        f'<iframe src="{other_site.url.replace("127.0.0.1", "localhost")}/"></iframe>',
        '<img src="/a.png" decoding="async">',
        '<p style="margin:0;background:url(/a.png?again) 0 0/cover"></p>',
        '<video src="/a.webm" autoplay muted loop></video>',
        """<canvas></canvas><script>{
            const gl = document.currentScript.previousSibling.getContext("webgl2");
            gl.clearColor(32 / 255, 96 / 255, 192 / 255, 1);
            gl.clear(gl.COLOR_BUFFER_BIT) }</script>""",
    ] * 2
    site.routes["/a.png?again"] = site.routes["/a.png"]
    assert blue_screens(render(screens(*parts))) == [True] * len(parts)


def test_what_scrolling_fades_in_is_shown_as_when_it_is_in_view(render):
    style = f"""<style>@keyframes in {{ from {{ opacity: 0; translate: 300px }} }}
        p {{ margin: 0; background: rgb{BLUE}; animation: in linear both;
        animation-timeline: view(); animation-range: entry }}</style>"""
    rendering = render(screens("<p></p>", "<p></p>", "<p></p>") + style)
    assert blue_screens(rendering) == [True] * 3
    assert "opacity=0" not in rendering.vdom


@pytest.mark.parametrize(
    "call",
    [
        "Object.assign(document.createElement('a'), {href: '/other', target: '_blank'}).click()",
        "navigator.requestMediaKeySystemAccess('com.widevine.alpha', [{}])",
        "fetch('/private')",
    ],
)
def test_nothing_of_the_browsers_own_covers_the_page(render, site, call):
    site.routes["/other"] = '<body style="background:red">'
    site.routes["/private"] = Answer(status=401, headers={"WWW-Authenticate": 'Basic realm="a"'})
    markup = f'<body style="margin:0;height:1600px;background:rgb{BLUE}"><script>{call}</script>'
    assert opened(render(markup, delay=0.5).png).getcolors() == [(1280 * 1600, BLUE)]
