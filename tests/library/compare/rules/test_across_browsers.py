"""Chromium against Firefox: harm fails, drift is minor, and what no pixel shows is neither."""

import pytest

from rendler.model.findings import Verdict
from tests.support.stored_captures import compare

BASE = """<style>body { margin: 8px; font: 14px/20px sans-serif } p, ol { margin: 0 }
.card { width: 150px; border: 1px solid #888; padding: 4px }</style>"""
WORDS = "<div class=card><p id=it>Some words that take two lines here.</p></div><p id=next>Next</p>"
BOX = "<div id=it style='width: 100px; height: 40px; background: teal'></div><p>Next</p>"
LIST = "<ol id=it><li>One<li>Two<li>Three</ol>"
SLIDER = """<input id=it type=range><style>#it { appearance: none; width: 200px; background: none }
#it::-webkit-slider-runnable-track { height: 6px; background: navy }
#it::-webkit-slider-thumb { appearance: none; width: 14px; height: 14px; margin-top: -4px;
background: navy } #it::-moz-range-thumb { width: 14px; height: 14px; border: 0; border-radius: 0;
background: navy }</style>"""
TRACK = "#it::-moz-range-track { height: 6px; background: navy }"
DRAWING = """<svg width=200 height=100><rect width=200 height=100 fill=#eee />
<circle id=dot cx=40 cy=50 r=20 fill=teal /><text id=it x=100 y=50 font-size=24>Hi</text></svg>"""
COLUMNS = "<div id=it style='columns: 2'><p>A<p>B<p>C<p>D<p>E<p id=last>F</div>"
FIELD = "<input id=it value=123456 style='font: inherit; width: 90px; border: 1px solid'>"
NUMBERED = "<div id=it><p>One<p>Two</div><style>p::before { counter-increment: n; content: %s }"
COUNTED = NUMBERED % "counter(n) '. '" + "</style>"
TILES = """<div style='position: relative; height: 100px'><i></i><i></i><i></i><i id=it></i></div>
<style>i { position: absolute; width: 40px; height: 40px; background: teal }
i:nth-child(2) { left: 50px } i:nth-child(3) { left: 100px } #it { top: 50px }</style>"""
PANE = """<div style='position: relative; width: 200px; height: 120px; overflow: hidden'>
<p style='line-height: 70px'>One<br>Two<br>Three</p><i id=it></i></div><style>
#it { position: absolute; top: 0; right: 2px; width: 6px; height: 40px; background: red }</style>"""
BAR = """<nav style='position: fixed; inset: 0 0 auto; background: #0003'><svg width=30 height=30>
<circle id=it cx=15 cy=15 r=12 /></svg></nav><p style='margin-top: 40px'>Next</p>"""
BADGE = """<div class=card style='position: relative; margin-top: 30px; overflow: clip'>Plan
<b id=it style='position: absolute; top: -18px; right: -30px; padding: 4px; background: gold'
>Save</b></div>"""
MENU = "<nav id=it style='display: flex; gap: 8px'><a>Home</a><a>Prices</a><a>Contact</a></nav>"
PRICE = "<p id=it>Price</p><style>#it::after { content: ' 249'; font-size: 20px }</style>"
TABLE = "<table width=300>%s<tr><th style='padding: 12px; background: #eee'>Sun%s<tr><td>1</table>"


def page(body, css=""):
    return f"{BASE}{body}<style>{css}</style>"


def across(body, css, ours=""):
    return compare(page(body, ours), page(body, css), "firefox")


# By name: the body, Firefox's style, the rule, its element and what the message says.
HARM = {
    "spill": (WORDS, "#it { white-space: nowrap }", "spill", "p#it", "out of its box"),
    "cut": (WORDS, "#it { height: 27px; overflow: hidden }", "clipped", "p#it", "is cut off"),
    "collision": (
        "<div style='display: flex'><p id=it style='width: 150px'>Some words that take two lines "
        "here.<p>Next words</div>",
        "#it { white-space: nowrap }",
        *("collision", "p#it", "runs into “Next words”"),
    ),
    "shift": (BOX, "#it { translate: 30px }", "moved", "div#it", "30 px to the right"),
    "size": (BOX, "#it { scale: 1 .5 }", "resized", "div#it", "20 px high"),
    "colour": (BOX, "#it { background: red !important }", "background-colour", "div#it", "#ff0000"),
    "no marker": (LIST, "li::marker { color: #0000 }", "pixels", "ol#it", "has no marker"),
    "other marker": (
        LIST,
        "ol { counter-reset: list-item 3 }",
        "pixels",
        "ol#it",
        "another marker",
    ),
    "counter": (COUNTED, "div { counter-reset: n 3 }", "pixels", "div#it", "another number"),
    "no track": (SLIDER, "", "pixels", "input#it", "has no track"),
    "cut value": (
        FIELD,
        "#it { box-sizing: border-box; width: 96px !important; padding-right: 75px }",
        *("value-cut", "input#it", "its value cut off"),
    ),
    "no shape": (DRAWING, "#dot { fill: none }", "pixels", "circle#dot", "is not drawn"),
    "svg text": (DRAWING, "#it { translate: 0 20px }", "moved", "text#it", "20 px down"),
    "column": (
        COLUMNS,
        "div { height: 100px; column-fill: auto }",
        "column-break",
        "div#it",
        "“D”",
    ),
    "strike": (WORDS, "#it { text-decoration: line-through }", "pixels", "p#it", "line through it"),
    "covered words": (
        WORDS,
        "#it::after { content: ''; position: absolute; inset: 14px 250px 208px 50px; "
        "background: #fff }",
        *("pixels", "p#it", "partly covered"),
    ),
    "mirrored words": (
        "<p id=it style='width: fit-content'>Free returns on all orders",
        *("#it { scale: -1 1 }", "pixels", "p#it", "letters drawn wrongly"),
    ),
    "painted words": (
        WORDS + "<style>#it { color: #c00 }</style>",
        "#it { -webkit-text-fill-color: #080 }",
        *("pixels", "p#it", "colour"),
    ),
    "generated words": (PRICE, "#it::after { content: ' NaN' }", "pixels", "p#it", "other letters"),
    "icon in a fixed bar": (BAR, "#it { fill: none }", "pixels", "circle#it", "is not drawn"),
    "overhang": (BADGE, ".card { overflow-clip-margin: 40px }", "pixels", "b#it", "reference"),
    "cut menu": (
        "<select id=it style='appearance: none; width: 150px; height: 40px; font: inherit; "
        "border: 1px solid'>"
        "<option>Bahasa Melayu</select>",
        *("#it { text-indent: 32px }", "pixels", "select#it", "cut off"),
    ),
    "collapsed scroller": (
        "<table><tr><td><p id=it style='overflow: auto'>One<br>Two<br>Three<br>Four</table>",
        *("#it { height: 20px }", "clipped", "p#it", "cut off"),
    ),
    "torn letters": (
        "<p id=it>مرحبا بكم في مطعمنا",
        *("#it { word-spacing: 30px }", "text-width", "p#it", "wider"),
    ),
    "closed gaps": (MENU, "#it { gap: 0 !important }", "rearranged", "nav#it", "laid out"),
    "collapsed": (
        "<div id=it style='height: 0'></div><p>Next</p>",
        "#it { height: 80px !important }",
        *("resized", "div#it", "80 px high, not 0"),
    ),
}
DRIFT = {
    "shift": (BOX, "#it { translate: 7px }", "moved"),
    "size": (BOX, "#it { width: 108px !important }", "resized"),
    "background": (BOX, "#it { background: #0a8a8a !important }", "background-colour"),
    "text colour": (WORDS, "#it { color: #202020 }", "text-colour"),
    "font size": (WORDS, "#next { font-size: 15px }", "font-size"),
    "underline": (WORDS, "#it { text-decoration: underline }", "pixels"),
    "packed tiles": (TILES, "#it { left: 50px }", "moved"),
}
# By name: the body, Chromium's style and Firefox's.
UNSEEN = {
    "a pill's radius": (BOX, "#it { border-radius: 999px }", "#it { border-radius: 9e7px }"),
    "dashes": (WORDS, *[".card { border: 3px dashed navy }"] * 2),
    "a soft shadow": (BOX, *["#it { box-shadow: 0 8px 30px #0006 }"] * 2),
    "a box that clip-path hides": (
        BOX,
        "#it { position: absolute; clip-path: circle(0) }",
        "#it { position: absolute; clip-path: circle(0); width: 300px !important; color: red }",
    ),
    "text for screen readers": (
        "<p>Menu<span id=it>opens in a new window</span>",
        "#it { position: absolute; clip-path: polygon(0 0, 0 0); margin: 40px }",
        "#it { position: absolute; clip-path: polygon(0 0, 0 0); margin: 60px; font-size: 30px }",
    ),
    "a scrollbar's thumb": (PANE, "", "#it { height: 80px }"),
    "a focus ring": (
        "<input autofocus value=Hello style='border: 1px solid; border-radius: 9px'>",
        "",
        "",
    ),
    "a formula": ("<p>So <math><mi>a</mi><mo>+</mo><mi>b</mi></math>", "", ""),
    "a styled slider": (SLIDER, "", TRACK),
}


@pytest.mark.parametrize("name", HARM)
def test_harm_is_found_named_and_described(name):
    body, css, rule, element, words = HARM[name]
    first = across(body, css).findings[0]
    assert (first.rule, first.selector.partition(" ")[0]) == (rule, element)
    assert words in first.message


@pytest.mark.parametrize("name", ["spill", "cut", "collision"])
def test_harm_in_the_reference_counts_too(name):
    body, css, rule, element, _ = HARM[name]
    first = across(body, "", ours=css).findings[0]
    assert (first.rule, first.selector) == (rule, element)
    assert "reference" in first.message


def test_a_reference_that_scrolls_sideways_differs():
    first = across(BOX, "", ours="#it { width: 600px !important }").findings[0]
    assert (first.rule, first.selector) == ("sideways-scroll", "div#it")


@pytest.mark.parametrize("name", DRIFT)
def test_drift_is_minor_across_browsers_and_fails_in_one(name):
    body, css, rule = DRIFT[name]
    comparison = across(body, css)
    assert comparison.verdict is Verdict.MATCH
    assert [(each.rule, each.fingerprints) for each in comparison.minor] == [(rule, ())]
    alone = compare(page(body), page(body, css))
    assert (alone.verdict, alone.minor) == (Verdict.DIFFER, ())


@pytest.mark.parametrize("name", UNSEEN)
def test_what_no_pixel_shows_is_no_finding(name):
    body, ours, theirs = UNSEEN[name]
    comparison = across(body, theirs, ours)
    assert (comparison.findings, comparison.minor) == ((), ())


def test_a_minor_change_of_a_box_hides_no_harm_in_it():
    comparison = across(
        f"<div class=card>{DRAWING}</div>", ".card { width: 158px } #dot { fill: none }"
    )
    assert [each.rule for each in comparison.minor] == ["resized"]
    assert [each.selector for each in comparison.findings] == ["circle#dot"]


def test_an_initial_that_sits_a_little_higher_is_minor():
    initial = "#it::first-letter { float: left; font: 40px/40px serif }"
    assert across(WORDS, initial, ours=initial).findings == ()
    (finding,) = across(WORDS, initial.replace("40px/40px", "14px/20px"), ours=initial).findings
    assert finding.selector == "p#it"


def test_two_slight_changes_of_one_paragraph_are_worded():
    body = "<p>Press the key <a id=it>Enter</a> to go on"
    comparison = across(body, "#it { outline: 3px solid navy }")
    assert all(
        each.message.startswith("The ") for each in (*comparison.findings, *comparison.minor)
    )
    assert comparison.findings or comparison.minor


def test_a_disabled_button_in_each_browser_s_own_grey_matches():
    assert (
        across("<button disabled style='border: 1px solid; background: none'>First", "").findings
        == ()
    )


def test_rows_in_another_section_of_their_table_match():
    comparison = compare(page(TABLE % ("<thead>", "<tbody>")), page(TABLE % ("", "")), "firefox")
    assert (comparison.findings, comparison.minor) == ((), ())


@pytest.mark.parametrize(
    ("old", "new", "is_minor"),
    [
        ("May 5, 2027, 10:00", "May 5 2027 10:00", True),
        ("A long title that…", "A long title…", True),
        ("1.500 kg", "1500 kg", False),
        ("-5 °C", "5 °C", False),
        ("5 €", "5 $", False),
    ],
)
def test_other_punctuation_is_minor_unless_it_changes_a_value(old, new, is_minor):
    comparison = compare(page(f"<p>{old}"), page(f"<p>{new}"), "firefox")
    assert [x.rule for x in (comparison.minor if is_minor else comparison.findings)] == ["text"]


def test_a_glyph_that_one_side_lacks_is_named():
    icon = "<p>Saved <i id=it></i><style>#it::before { content: '\\%s' }</style>"
    first = compare(page(icon % "2605"), page(icon % "e9ab"), "firefox").findings[0]
    assert (first.rule, first.selector) == ("missing-glyph", "i#it")
    assert "its glyph U+E9AB is missing from the font" in first.message


def test_letters_that_neither_side_has_a_font_for_match():
    assert across("<p>Read in &#x13000;&#x13001;&#x13002;", "").findings == ()
