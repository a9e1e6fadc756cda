import io
import json

import pytest
from PIL import Image

from rendler import vdom
from rendler.model.views import USUAL_BROWSERS, BrowserType
from tests.support.site import Answer, closed_port_url, page
from tests.support.vdoms import assert_strict_grammar, read_with_perl

RED = (255, 0, 0)
SPOT = '<div class="spot" style="width: 40px; height: 20px; background: red; {}"></div>'
AWKWARD = (
    '<p style="width: 9ch; font: 16px monospace">😀😀 aaa <!-- -->bbbbb 👩‍🔬 cc ddddd \x7f "q\\</p>'
    '<a href="/x" name="n" title="t"><b>bold</b><img alt="" src="/none.png"></a>'
    '<div style="visibility: hidden; opacity: .5"><i style="visibility: visible">seen</i></div>'
    '<button value="v">press <u>me</u></button><svg><window/></svg><a"b{>odd</a"b{>'
    '<iframe srcdoc="<p>framed" style="opacity: .5"></iframe>'
    f"<p>{'longer words ' * 7000}</p>"
    "<script>document.body.append('half \\ud83d', '\\0')</script>"
)


@pytest.fixture
def dump(render):
    def dump(*arguments, **options):
        dump.rendering = render(*arguments, **options)
        assert_strict_grammar(dump.rendering.vdom)
        return vdom.parse(dump.rendering.vdom)

    return dump


def lines_of(element):
    texts = [each for each in element.walk() if isinstance(each, vdom.Text) and each.w]
    return [run.node_value for text in texts for run in text.runs or [text]]


def test_the_vdom_has_the_rendered_nodes(dump, site):
    window = dump(
        page(
            '<main id="m" class="a b" style="font: italic bold 20px serif; color: oklch(1 0 0)">'
            '<a href="next?q=1#part" target="_blank">link</a></main>'
            '<p hidden>gone</p><p style="visibility: hidden">kept</p><noscript>no</noscript>'
            "<details><summary>shut</summary>inside</details><script>1</script><style></style>",
            title="Tïtle",
        )
    )
    assert (window.location, window.inner_width) == (f"{site.url}/", 1280)
    assert (window.document.title, window.document.height) == ("Tïtle", 800)
    assert window.document.text_content == "linkkeptshut"
    link, kept = window.select("#m.b > a, p")
    assert (link.href, link.target) == (f"{site.url}/next?q=1#part", "_blank")
    assert (link.font_size, link.font_style, link.numeric_font_weight) == ("20px", "italic", 700)
    assert link.parent_node.color == "rgb(255, 255, 255)"
    assert (kept.is_visible, kept.get("nth")) == (False, 2)
    assert vdom.dump(window) == dump.rendering.vdom


def test_boxes_line_up_with_the_screenshot(dump, site, other_site, engine):
    other_site.routes["/"] = page(SPOT.format("margin: 15px"))
    site.routes["/inner"] = page(
        f'<div style="height: 900px; padding-top: 60px">{SPOT.format("")}</div>'
        f'<iframe src="{other_site.url}" style="position: absolute; top: 90px"></iframe>'
        "<script>scrollTo(0, 30)</script>"
    )
    window = dump(
        page(
            SPOT.format("transform: translate(300px, 10px) scale(2)")
            + SPOT.format("position: fixed; right: 50px; bottom: 30px")
            + '<div style="border: 9px solid; position: relative; overflow: auto; height: 50px">'
            + f'<div style="height: 200px; padding-top: 40px">{SPOT.format("")}</div></div>'
            + '<iframe src="/inner" style="border: 5px solid; padding: 7px"></iframe>'
            + f'<iframe src="{other_site.url}" style="transform: scale(.5)"></iframe>'
            + f"<iframe sandbox srcdoc='{SPOT.format('')}'></iframe>"
            + '<div style="height: 3000px"></div><span></span>'
            + "<script>document.querySelector('[style*=auto]').scrollTop = 30;"
            + "document.querySelector('span').attachShadow({mode: 'open'})"
            + f".innerHTML = `{SPOT.format('')}`;"
            + "scrollTo(0, 500)</script>"
        )
    )
    screenshot = Image.open(io.BytesIO(dump.rendering.png)).convert("RGB")
    spots = window.select(".spot")
    assert len(spots) == 8 - (
        engine is BrowserType.WEBKIT
    )  # It reads no frame that runs no scripts.
    for spot in spots:
        x, y, w, h = spot.page_box
        assert screenshot.crop((x + 1, y + 1, x + w - 1, y + h - 1)).getcolors()[0][1:] == (RED,)
        around = [(x - 2, y + 3), (x + w + 1, y + 3), (x + 3, y - 2), (x + 3, y + h + 1)]
        assert RED not in map(screenshot.getpixel, around)
        assert window.node_at(x + 3, y + 3) is spot


def test_a_frame_from_another_origin_is_read_masked_and_may_be_dead(dump, site, other_site):
    other_site.routes["/"] = page("Abroad <time>12:00</time>", links=["elsewhere"])
    site.routes["/a.txt"] = Answer("plain", type="text/plain")
    frames = (other_site.url, closed_port_url(), "/a.txt")
    window = dump(
        page("".join(f'<iframe src="{each}"></iframe>' for each in frames)), mask=("time",)
    )
    abroad, dead, plain = (each.content_window for each in window.select("iframe"))
    assert abroad.location == f"{other_site.url}/"
    assert (dead, plain.document) == (None, None)
    assert "Abroad" in dump.rendering.text
    assert ("12:00" in dump.rendering.text, dump.rendering.links) == (False, ())
    (mask,) = dump.rendering.masks
    box = tuple(abroad.select_one("time").page_box)
    assert tuple(mask) == pytest.approx(box, abs=2)  # A mask is rounded outwards.


def test_shadow_roots_are_flattened(dump):
    script = (
        "document.querySelector('x-card').attachShadow({mode: 'open'}).innerHTML = "
        "'<h2><slot name=head></slot></h2><slot>unused</slot>'"
    )
    markup = (
        f"<x-card>body<b slot=head>head</b><i slot=none>lost</i></x-card><script>{script}</script>"
    )
    card = dump(page(markup)).select_one("x-card[shadow='1']")
    assert card.text_content == "headbody"
    assert card.select_one("h2 > slot > b").box.area > 0


@pytest.mark.parametrize(
    ("style", "text", "lines"),
    [
        ("", " aaa  bbb\n ccccc dd eeeeeeeeeeee f ", ["aaa  bbb", "ccccc dd", "e" * 12, "f"]),
        ("", "😀 aaa bbbbbb 😀 cccccc😀", ["😀 aaa", "bbbbbb", "😀", "cccccc😀"]),
        (
            "",
            "super&shy;cali&shy;fragi&shy;listic",
            ["super\xad", "cali\xad", "fragi\xad", "listic"],
        ),
        ("word-break: break-all", "abcdefghijklmnopq", ["abcdefgh", "ijklmnop", "q"]),
        ("white-space: pre", "a b\n\n  c\td\ne\n", ["a b", "c\td", "e"]),
        ("white-space: pre-wrap", "aaaaa bbbbb\nc", ["aaaaa", "bbbbb", "c"]),
        ("line-height: .5", "aaaaa bbbbb ccccc", ["aaaaa", "bbbbb", "ccccc"]),
        ("rotate: 30deg", "aaaaa bbbbb ccccc", ["aaaaa", "bbbbb", "ccccc"]),
        ("writing-mode: vertical-rl", "aaaaa bbbbb ccccc", ["aaaaa", "bbbbb", "ccccc"]),
        ("direction: rtl", "אבג ab דהוזחט", ["אבג ab", "דהוזחט"]),
        ("inline-size: 3.2em", "設計不錯鍵盤手感", ["設計不", "錯鍵盤", "手感"]),
    ],
    ids=lambda value: value if isinstance(value, str) and ":" in value else "",
)
def test_text_runs_match_the_rendered_lines(dump, style, text, lines):
    font = "font: 20px monospace; inline-size: 8.5ch"
    window = dump(page(f'<div style="{font}; {style}">{text}</div>'), picture=False)
    (node,) = window.select_one("div").child_nodes
    assert lines_of(node) == lines
    assert all(node.box.contains(run.box) and run.box.area for run in node.runs)
    assert len({run.box[:2] for run in node.runs}) == len(lines)


def test_the_vdom_has_the_keys_that_comparison_needs(dump, site):
    window = dump(
        page(
            '<div style="overflow: hidden; height: 10px; border: 2px solid">'
            '<p id="cut" style="margin: 0; height: 50px">a</p>'
            '<p id="free" style="position: absolute; top: 300px">b</p></div>'
            '<p id="unseen" style="position: absolute; clip: rect(0, 0, 0, 0)">c</p>'
            '<div style="opacity: 0"><p id="clear">d</p></div>'
            '<img id="bad" src="/none.png" alt="mine">'
            '<img id="good" src="data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22/>">'
            '<input id="typed" value="old"><input type="checkbox" checked><textarea>area</textarea>'
            '<input type="password" value="hush"><input autocomplete="new-password" value="hush">'
            "<select><option>one<option selected>two</select>"
            "<script>typed.value = 'new'</script>"
        )
    )
    cut, free, unseen, clear, bad, good = window.select("p, img")
    assert (cut.h, cut.visible_box.h, cut.parent_node.get("overflow")) == (50, 10, "hidden")
    assert [each.is_visible for each in (free, unseen, clear)] == [True, False, False]
    assert (bad.get("loaded"), bad.alt, good.get("loaded")) == (0, "mine", 1)
    values = [each.value for each in window.select("input, textarea, select")]
    assert values == ["new", "on", "area", "", "", "two"]
    assert [each.tag_name for each in window.select("[checked]")] == ["INPUT", "OPTION"]
    assert "hush" not in dump.rendering.vdom


def test_a_hostile_page_is_dumped_as_any_other(dump, site):
    names = "id firstChild nextSibling nodeType localName shadowRoot getAttribute style matches"
    controls = "".join(f'<input name="{name}">' for name in names.split())
    site.routes["/spoil.js"] = Answer(
        "Array.prototype.push = Array.prototype.join = String.prototype.slice = () => 1;"
        "Element.prototype.getBoundingClientRect = Range.prototype.getClientRects = null;"
        "Object.prototype.toJSON = () => 'spoilt'; Object.prototype.extra = 1;"
        "getComputedStyle = JSON = Map = Math = undefined",
        type="text/javascript",
    )
    markup = page(
        f'<form id="f">{controls}</form><img name="body"><img name="title">'
        '<p>after<script src="spoil.js"></script>'
    )
    policy = {
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; sandbox allow-scripts"
    }
    window = dump(Answer(markup, headers=policy))
    assert len(window.select("form#f > input")) == 9
    assert window.select_one("p").first_child.box.area > 0


@pytest.mark.parametrize("engine", USUAL_BROWSERS)
def test_a_page_is_dumped_without_scripts_and_with_another_user_agent(dump, site):
    markup = page("<noscript>off</noscript><script>document.write('on')</script>")
    assert dump(markup, scripts=False, user_agent="Mozilla test").text_content == "off"
    assert site.visits[-1].headers["User-Agent"] == "Mozilla test"
    assert dump(markup).text_content == "on"


def test_awkward_text_round_trips(dump):
    window = dump(page(AWKWARD), picture=False)
    assert vdom.dump(window) == dump.rendering.vdom
    long = window.document.body.children[-1]
    assert long.text_content == "longer words " * 7000
    assert "".join(lines_of(long)).replace(" ", "") == long.text_content.replace(" ", "")
    assert window.text_content.endswith("half \ufffd\0")
    assert json.loads(vdom.dump_json(window))["children"][0]["type"] == "document"


def test_vdom_pm_reads_the_same(dump):
    ours = list(dump(page(AWKWARD), picture=False).document.walk())
    for node, row in zip(ours, read_with_perl(dump.rendering.vdom), strict=True):
        assert {key: str(value) for key, value in node.attributes.items()}.items() <= row.items()
        assert getattr(node, "node_value", None) == row.get("nodeValue")


def test_what_is_hidden_by_the_usual_tricks_is_not_visible(dump):
    hidden = [
        "position: absolute; left: -9999px",
        "clip-path: inset(50%)",
        "contain: paint; height: 0",
    ]
    markup = "".join(f'<p style="{style}">unseen</p>' for style in hidden)
    markup += '<div style="overflow: hidden; height: 0; filter: blur(1px)">'
    markup += '<p style="position: absolute">unseen</div>'
    markup += '<div style="opacity: 0"><dialog>seen</dialog></div>'
    window = dump(page(f"{markup}<script>document.querySelector('dialog').showModal()</script>"))
    texts = [each for each in window.walk() if isinstance(each, vdom.Text)]
    assert [each.node_value for each in texts if each.is_visible] == ["seen"]


def test_a_float_is_on_top_of_the_paragraph_beside_it(dump):
    window = dump(page(SPOT.format("float: left; height: 90px") + f"<p>{'text<br>' * 5}"))
    assert window.node_at(20, 50).class_name == "spot"


def test_a_character_that_no_font_has_is_named(render):
    body = "<p>Stars ★ 日本語</p><p>Icon &#xe9ab;</p><p>Pharaoh &#x13000;</p>"
    nodes = vdom.parse(render(page(body)).vdom).walk()
    glyphs = [each.get("missingGlyph") for each in nodes if isinstance(each, vdom.Text)]
    assert glyphs == [None, "U+E9AB", "U+13000"]
