"""One fault at a time on a small page: it must give one finding, of its kind, on its element."""

import pytest

from rendler.compare.captures import compare_captures
from rendler.model.findings import FindingKind, Verdict
from rendler.model.views import USUAL_BROWSERS, BrowserType
from tests.support.site import Answer

WORDS = "Some words that go on for long enough to wrap over the lines of a narrow column. "
DOT = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'>"
DOT += "<circle cx='1' cy='1' r='1'/></svg>"
PAGE = f"""<style>
body {{ width: 700px; font: 16px sans-serif }}
header {{ background: #dde; padding: 10px }}
#cards {{ display: flex; gap: 20px }}
.card {{ width: 200px; padding: 8px; border: 1px solid #888 }}
i::before {{ content: ""; display: inline-block; width: 8px; height: 8px; background: green }}
</style>
<header id="head"><a id="home" href="/">Home page</a>
<input value="find"> <button>Go</button></header>
<h1 id="title">A heading</h1><p id="lead">{WORDS * 3}</p>
<div id="cards"><div class="card" id="one">First card</div><div class="card" id="two">{WORDS}</div>
<div class="card" id="three"><img id="dot" src="{DOT}" width="40" height="40"></div></div>
<table id="table"><tr><td>left<td id="cell">middle<td>right<tr><td>a<td>b<td>c</table>
<ul id="list"><li>one<li id="item">two<li>three</ul>{f"<p>{WORDS * 4}</p>" * 12}
<svg id="chart" width="60" height="30"><rect width="60" height="30" fill="teal"/></svg>
<p id="last">The end <i id="icon"></i></p>"""
FAULTS = [
    ("#head { padding-bottom: 17px }", "resized", "head"),
    ("#head { padding-top: 17px }", "resized", "head"),
    ("#title { display: none }", "missing", "title"),
    ("#two { display: none }", "missing", "two"),
    ("#icon { display: none }", "missing", "icon"),
    ("#two { visibility: hidden }", "invisible", "two"),
    ("#lead { color: white }", "invisible", "lead"),
    ("#lead { margin-top: 60px }", "moved", "lead"),
    ("#item { position: relative; left: 30px }", "moved", "item"),
    ("#title { text-align: center }", "moved", "title"),
    ("#title { translate: 0 50px }", "overlap", "title"),
    ("#lead { height: 20px; overflow: hidden }", "clipped", "lead"),
    ("#one { width: 120px }", "resized", "one"),
    ("#dot { width: 80px; height: 80px }", "resized", "dot"),
    ("#cell { padding-right: 50px }", "resized", "cell"),
    ("#cards { display: block }", "layout", "cards"),
    ("#cards { flex-direction: column }", "layout", "cards"),
    ("#lead { columns: 2 }", "layout", "lead"),
    ("#home { display: block }", "layout", "home"),
    ("body { margin-left: 40px }", "moved", "body"),
    ("#title { text-transform: uppercase }", "font", "title"),
    ("#home { border-bottom: 3px solid red }", "appearance", "home"),
    ("#item { list-style: none }", "appearance", "item"),
    ("#lead { width: 2000px }", "overflow", "lead"),
    ("#list { font-size: 20px }", "font", "list"),
    ("#lead { line-height: 2 }", "font", "lead"),
    ("#title { letter-spacing: 5px }", "font", "title"),
    ("#list { color: #b00 }", "color", "list"),
    ("#one { background: #fee }", "color", "one"),
    ("#one { border-color: red }", "appearance", "one"),
    ("#home { text-decoration: none }", "appearance", "home"),
    ("#two { outline: 2px solid blue }", "appearance", "two"),
    ("#icon::before { background: red }", "appearance", "icon"),
    ("#chart rect { fill: orange }", "appearance", "chart"),
]
ACROSS_BROWSERS = {
    "#home { text-decoration: none }": [],  # It is minor.
    "#chart rect { fill: orange }": [("appearance", "chart > rect")],
}


def named(comparison):
    return [(each.kind, each.selector.rpartition("#")[2]) for each in comparison.findings]


@pytest.mark.parametrize("engine", USUAL_BROWSERS)
def test_each_fault_is_one_finding_on_its_element(studio, take, site, engine):
    def judge(body):
        return compare_captures([reference], [take(site, body, engine)], studio[1].get)[0]

    reference = take(site, PAGE, BrowserType.CHROMIUM)
    assert judge(PAGE).verdict is Verdict.MATCH
    judged = {css: judge(f"{PAGE}<style>{css}</style>") for css, *_ in FAULTS}
    wanted = {css: [(kind, name)] for css, kind, name in FAULTS}
    if engine is not BrowserType.CHROMIUM:
        wanted |= ACROSS_BROWSERS
    assert {css: named(each) for css, each in judged.items()} == wanted


def test_a_finding_says_what_and_where(judge):
    comparison = judge(PAGE, f"{PAGE}<style>#lead {{ height: 20px; overflow: hidden }}</style>")
    (finding,) = comparison.findings
    assert finding.message.startswith(
        "The paragraph “Some words that go on for long…” is cut off: 20 px of"
    )
    assert (finding.subject_box.height, finding.reference_box[:3]) == (20, finding.subject_box[:3])
    assert comparison.scores.layout == pytest.approx(1 - finding.severity)

    (finding,) = judge(PAGE, PAGE.replace("<li>three", "<li>tree")).findings
    assert finding.message == "The list item reads “tree”, not “three”."
    assert finding.selector == "ul#list > li:nth-of-type(3)"


def test_in_one_browser_the_least_change_counts(judge):
    for css, name in (
        ("#icon::before { background: #008800 }", "icon"),
        ("#item { margin-left: 1px }", "item"),
    ):
        assert [each[1] for each in named(judge(PAGE, f"{PAGE}<style>{css}</style>"))] == [name]


def test_other_markup_is_no_fault_and_hides_none(judge):
    other = PAGE.replace("card", "tile").replace('<ul id="list">', '<div><ul id="list">')
    other = other.replace("</ul>", "</ul></div><b hidden>new</b>").replace(
        "A heading", "A <span>heading</span>"
    )
    other = other.replace("First tile", "First card")
    for engine in USUAL_BROWSERS:
        assert judge(PAGE, other, engine).verdict is Verdict.MATCH
        assert named(judge(PAGE, f"{other}<style>#item {{ color: red }}</style>", engine)) == [
            ("color", "item")
        ]


def test_a_sparse_page_that_comes_out_blank_is_the_worst(judge):
    comparison = judge("<h1>Hello</h1>", "")
    assert [(each.kind, each.severity) for each in comparison.findings] == [("blank", 1)]
    assert (comparison.scores.screenshot > 0.99, comparison.scores.layout) == (True, 0)


def test_a_failed_resource_is_named_beside_its_damage(judge, site):
    site.routes["/good.css"] = Answer("#title { color: red } .card { border: 0 }", type="text/css")
    linked = f'{PAGE}<link rel="stylesheet" href="/%s.css"><img src="/%s" width="1" height="1">'
    site.routes["/beacon"] = Answer(status=204)
    cause, *damage = judge(linked % ("good", "beacon"), linked % ("lost", "gone")).findings
    assert (cause.kind, "/lost.css fails (404 Not Found)" in cause.message) == ("resource", True)
    assert damage
    assert {each.group for each in damage} == {cause.group}

    (finding,) = judge(PAGE, PAGE.replace(DOT, "/dot.png")).findings
    assert (finding.kind, finding.selector) == ("image", "img#dot")
    assert finding.message.endswith("/dot.png fails (404 Not Found).")

    tracked = f'{PAGE}<script src="/gone.js"></script>'
    tracked += '<img src="/gone" width="1" height="1" style="position: absolute; top: 0">'
    assert judge(PAGE, tracked).verdict is Verdict.MATCH


def test_an_ignored_kind_does_not_count_and_nor_does_what_it_pushes(judge):
    longer = PAGE.replace("A heading", f"A heading {WORDS}")
    assert judge(PAGE, longer, ignore=[FindingKind.TEXT]).verdict is Verdict.MATCH
    both = f"{longer}<style>#one {{ background: pink }}</style>"
    assert named(judge(PAGE, both, ignore=[FindingKind.TEXT])) == [("color", "one")]


def test_a_selector_finds_its_element_past_hidden_siblings_frames_and_shadow_roots(judge):
    markup = """<p hidden></p><div><p hidden></p><p>{0}</p><p>same</p></div>
    <iframe srcdoc="<b class=in>{0}</b>"></iframe>
    <x-y><template shadowrootmode="open"><u>{0}</u></template></x-y>"""
    selectors = {
        each.selector for each in judge(markup.format("old"), markup.format("new")).findings
    }
    assert selectors == {
        "body > div > p:nth-of-type(2)",
        "body > iframe >>> body > b.in",
        "body > x-y >>> u",
    }


def test_a_change_at_the_end_of_an_inner_scroller_is_found_and_nothing_else(judge):
    shell = f"""<body style="margin:0;height:100vh;display:flex;flex-direction:column">
        <header>Top</header><main style="overflow:auto">{"<p>Some words</p>" * 150}
        <p id="end">The end</p></main><footer>Bottom</footer>"""
    assert judge(shell, shell, USUAL_BROWSERS[1]).findings == ()
    (finding,) = judge(shell, shell.replace("The end", "Another end")).findings
    assert ("#end" in finding.selector, finding.subject_box.y > 5000) == (True, True)


def test_a_float_that_a_wider_field_has_dropped_is_no_fault(judge):
    def header(width):
        search = f'<div style="float: right"><input style="width: {width}px"></div>'
        bar = f'<div style="float: left; width: 1100px; height: 24px">Home</div>{search}'
        text = '<div style="display: flex; background: #eee">Some words</div>'
        return f'<div style="height: 25px">{bar}</div>{text}'

    assert judge(header(145), header(165), BrowserType.FIREFOX).findings == ()
    assert judge(header(145), header(165)).findings


@pytest.mark.parametrize("shadow", ["0 0 #0000, 0 1px 3px #0002", "0 1px 3px #0002, 0 0 red"])
def test_a_shadow_that_draws_nothing_is_not_blamed_for_a_change_inside_its_box(judge, shadow):
    def card(shadow, colour):
        icon = f'<svg width="20" height="20"><circle cx="10" cy="10" r="8" fill="{colour}"/></svg>'
        return f'<div style="margin: 30px; padding: 30px; box-shadow: {shadow}">Card {icon}</div>'

    (finding,) = judge(card("0 1px 3px #0002", "green"), card(shadow, "red")).findings
    assert finding.selector.endswith("svg")
