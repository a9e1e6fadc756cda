"""The VDOM viewer, by itself and in the review."""

import json

from rendler import vdom
from rendler.browser.capture.reading import Reader
from rendler.model.plan import RenderOptions
from rendler.report.viewer.page import viewer_page
from tests.support.results import Result, finding, run_of
from tests.support.reviewing import reviewing
from tests.support.site import page

# In each row, the element with an id is the one that a click should find.
STACKS = [
    '<div class=placed><h2 id=heading class=fills style="z-index: 2"></h2><img class=fills></div>',
    '<div class=placed style="z-index: 0"><p id=negative class=fills style="z-index: -1"></div>',
    '<div class=placed style="z-index: 1"><p class=fills style="z-index: 9"></div>'
    '<p id=next-context class=fills style="z-index: 2">',
    '<div style="opacity: 0.9"><p class=fills style="z-index: 9"></div><p id=on-faded class=fills>',
    '<div style="display: grid"><p id=grid-item style="grid-area: 1/1; z-index: 1">'
    '<p style="grid-area: 1/1"></div>',
    '<img id=inline style="width: 99px; vertical-align: top"><p style="margin-top: -40px">',
    '<p id=veiled></p><div class=fills style="background: #0008; pointer-events: none"></div>',
]
STYLE = """<style>
body, section * { margin: 0 } section, section * { height: 40px }
section, .placed { position: relative }
.fills { position: absolute; inset: 0; width: 100% }
</style>"""
WORDS = """<p hidden></p><p class=lead>Trains <b>leave
    hourly</b> from the <a href=/table>table</a></p>
<p style="font-weight: 700">Trains</p><p>leave</p>
<input value="Return ticket" data-testid=fare><table><td style="height: 3000px"></table>
<iframe srcdoc="<em>Framed</em>"></iframe><p>&lt;b&gt;[Last"""
SELECTED = "$('[aria-selected]').textContent"


def dump_of(tab, site, body):
    site.routes["/"] = page(body)
    tab.open(site.url)
    return Reader(tab.session, RenderOptions()).read().vdom


def view(tab, site, dump):
    site.routes["/viewer"] = viewer_page(vdom.parse(dump), None, None)
    tab.open(f"{site.url}/viewer")


def click_at(tab, x, y):
    left, top = tab("['x', 'y'].map((side) => $('#sheet').getBoundingClientRect()[side])")
    tab.drag((left + x * tab("zoom"), top + y * tab("zoom")))


def test_a_click_picks_what_the_browser_would_and_then_what_lies_beneath(any_tab, site):
    tab, points = any_tab, [(50, 40 * row + 20) for row in range(len(STACKS))]
    dump = dump_of(tab, site, STYLE + "".join(f"<section>{each}</section>" for each in STACKS))
    ids = tab(f"{json.dumps(points)}.map((point) => document.elementFromPoint(...point).id)")
    assert ids == tab("all('[id]').map((each) => each.id)")
    window = vdom.parse(dump)
    assert [window.node_at(*each).id for each in points] == [*ids[:-1], None]

    view(tab, site, dump)
    for point, expected in zip(points, ids, strict=True):
        click_at(tab, *point)
        assert f"#{expected}" in tab(SELECTED)
    stack = ["DIV.fills", "P#veiled", "SECTION", "BODY"]
    assert [each.tag_name for each in window.nodes_at(*point)] == ["DIV", "P", "SECTION", "BODY"]
    assert tab("all('#layers button').map((each) => each.textContent)") == stack
    click_at(tab, *point)
    assert tab(SELECTED) == "SECTION"
    tab.click("#layers .passed")
    assert tab(SELECTED) == "DIV.fills"
    click_at(tab, *points[0])
    tab.press("ArrowDown")
    assert tab(SELECTED) == "IMG.fills"


def test_a_search_finds_selectors_and_texts(any_tab, site):
    def matches(query):
        tab(f"(search.value = {json.dumps(query)}, search.dispatchEvent(new Event('input')))")
        return tab("matches.map((node) => labelOf(node).join(''))")

    view(tab := any_tab, site, dump_of(tab, site, WORDS))
    assert matches("trains LEAVE  hourly") == ['"Trains"']
    assert (len(matches("Trains leave")), matches("Trainsleave")) == (2, [])
    assert matches("table") == ["TABLE", '"table"']
    assert matches("return tick") == matches('input[data-testid="fare"]') == ["INPUT"]
    assert matches("body > p:nth-of-type(2)") == matches("p:has(a[href$=table])") == ["P.lead"]
    assert matches('p[fontWeight="700"]') == ["P"]
    assert matches("iframe >>> body > em") == ["EM"]
    assert matches("<b>[") == ['"<b>[Last"']
    assert (matches("p >"), tab("$('#count').textContent")) == ([], "None")

    tab.press("/", *"p", "Shift+Enter")
    assert tab("[$('#count').textContent, scroller.scrollTop > 1000]") == ["4 of 4", True]
    tab.press("Enter", "Escape", "ArrowRight", "ArrowRight")
    assert tab(SELECTED) == '"Trains"'


def test_the_reviews_keys_work_in_the_viewer_but_not_in_its_search(any_tab, site, tmp_path):
    tab, dump = any_tab, dump_of(any_tab, site, WORDS)
    results = [Result(name, (finding("Off."),), vdom=dump) for name in "ab"]
    with reviewing(run_of(tmp_path / "run", *results)) as client:
        tab.open(f"{client.url}/pages/0?tab=vdom")
        tab.wait("$('iframe')")
        tab.drag(tab.middle("iframe"))
        tab.wait("document.activeElement === $('iframe')")
        tab.press("/", "r", "j", "Escape", "a")
        tab.wait("$('#standing').innerText.includes('Approved')")
        tab.press("j")
        tab.wait("location.pathname === '/pages/1'")
        assert (client.listed(review="approved"), client.listed(review="rejected")) == ([0], [])
