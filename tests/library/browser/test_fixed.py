"""What stays with the window as a page scrolls, and where a screenshot of the whole page has it."""

import numpy as np
import pytest

from rendler.model.views import USUAL_BROWSERS
from tests.support.pictures import opened

RED, BLUE, LIME, WHITE = (255, 0, 0), (0, 0, 255), (0, 255, 0), (255, 255, 255)


def tall(body, style=""):
    return f"<!doctype html><style>body{{margin:0;height:2600px}}{style}</style><body>{body}"


def extent(rendering, colour):
    """Left, top, right and bottom of all that has the colour."""
    rows, columns = np.nonzero((np.array(opened(rendering.png))[..., :3] == colour).all(axis=2))
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None


def test_fixed_elements_that_are_parked_outside_the_window_do_not_show(render):
    style = """div,body::after{position:fixed;left:0;width:300px;height:300px;background:red}
        body::after{content:"";top:110%} body{width:2000px}"""
    body = """<div id="sheet" style="bottom:0;transform:translateY(100%)">a</div>
        <div id="below" style="top:100%">b</div><div id="drawer" style="top:0;left:100%">c</div>
        <div style="top:0;height:0"><p id="inner" style="margin-top:900px;background:red">d</div>"""
    rendering = render(tall(body, style))
    assert extent(rendering, RED) is None
    assert opened(rendering.png).size == (2000, 2600)
    for name in ("sheet", "below", "drawer", "inner"):
        assert f'id="{name}"' in rendering.vdom
    assert rendering.vdom.count('clip="0 0 1280 800"') == 4


@pytest.mark.parametrize(
    "style",
    ["top:700px;height:300px", "top:700px;height:100px;box-shadow:0 40px 0 red"],
    ids=["box", "shadow"],
)
def test_a_fixed_element_is_cut_at_the_edge_of_the_window(render, style):
    body = f'<div style="position:fixed;left:0;width:200px;background:red;{style}"></div>'
    assert extent(render(tall(body)), RED) == (0, 700, 200, 800)


@pytest.mark.parametrize("holder", ["translate:0 0", "contain:layout", "backdrop-filter:blur(1px)"])
def test_a_fixed_element_that_an_ancestor_holds_scrolls_with_the_page(render, holder):
    body = f"""<div style="{holder};height:1500px">
        <div style="position:fixed;top:1000px;width:200px;height:100px;background:red">"""
    rendering = render(tall(body))
    assert extent(rendering, RED) == (0, 1000, 200, 1100)
    assert 'clip="0' not in rendering.vdom


def test_fixed_and_sticky_elements_show_once(render):
    body = """<div style="position:sticky;top:0;width:100px;height:50px;background:red"></div>
        <div style="position:fixed;top:60px;width:100px;height:50px;background:blue"></div>
        <div style="height:2400px"></div>
        <div style="position:sticky;bottom:0;width:100px;height:50px;background:lime"></div>
        <script>onscroll = () => document.body.style.background = "red"</script>"""
    rendering = render(tall(body))
    found = [extent(rendering, each) for each in (RED, BLUE, LIME)]
    assert found == [(0, 0, 100, 50), (0, 60, 100, 110), (0, 750, 100, 800)]


def corner(colour):
    return f"linear-gradient({colour},{colour}) right bottom/100px 100px no-repeat fixed"


def test_a_fixed_background_is_in_the_corner_of_each_screen(render):
    image = opened(render(tall("", f"body{{background:{corner('red')}}}")).png)
    column = [image.getpixel((1200, y)) for y in (699, 700, 799, 800, 1499, 1500, 2499, 2500)]
    assert column == [WHITE, RED, RED, WHITE, WHITE, RED, WHITE, RED]


@pytest.mark.parametrize(
    "section",
    [
        f'<div style="height:800px;background:{corner("red")}"></div>',
        f"""<div style="height:800px;clip-path:inset(0)"><div style="position:fixed;inset:0;
            background:{corner("red").removesuffix("fixed")}"></div></div>""",
    ],
    ids=["background", "clipped-element"],
)
def test_a_lower_section_with_a_fixed_picture_looks_as_when_scrolled_to(render, section):
    rendering = render(tall(f'<div style="height:1100px"></div>{section}'))
    assert extent(rendering, RED) == (1180, 1800, 1280, 1900)


def test_a_fixed_backdrop_lies_behind_every_screen(render):
    style = 'body::before{content:"";position:fixed;inset:0;z-index:-1;background:blue}'
    assert opened(render(tall("", style)).png).getcolors() == [(1280 * 2600, BLUE)]


@pytest.mark.parametrize("engine", USUAL_BROWSERS)
def test_a_page_is_scrolled_for_its_screenshot_without_scripts_too(render):
    body = '<div style="position:fixed;top:700px;width:200px;height:300px;background:red"></div>'
    body += '<div style="position:absolute;top:2000px;width:9px;height:9px;background:blue"></div>'
    rendering = render(tall(body), scripts=False)
    assert extent(rendering, RED) == (0, 700, 200, 800)
    assert extent(rendering, BLUE) == (0, 2000, 9, 2009)
