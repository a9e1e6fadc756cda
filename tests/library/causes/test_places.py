"""Lines in HTML and through source maps, and what MDN's data adds."""

import base64
import json

import pytest

from rendler.browser.capture.styles import Element
from rendler.causes import compat_data
from rendler.causes.page import StyledPage, Stylesheet
from rendler.causes.places import Places
from rendler.causes.source_maps import source_of
from rendler.model.causes import Source

SHEET = "http://site.test/css/a.css"
# Its second line has segments at columns 0 and 10, for lines 12 and 14 of the second source.
MAP = {"sources": ["a.scss", "webpack://app/./src/card.scss"], "mappings": "AAAA;ACWA,UAEE"}
INLINE = "data:application/json;base64," + base64.b64encode(json.dumps(MAP).encode()).decode()


def source(address, column=11, files=None):
    files = {f"{SHEET}.map": json.dumps(MAP).encode()} if files is None else files
    return source_of(
        f"a{{}}\n/*# sourceMappingURL={address} */", SHEET, 2, column, files.__getitem__
    )


@pytest.mark.parametrize("address", ["a.css.map", INLINE])
def test_a_source_map_leads_to_the_authors_line(address):
    assert [source(address, x) for x in (10, 11)] == [
        Source("src/card.scss", None, x) for x in (12, 14)
    ]


def test_a_source_map_on_another_origin_is_not_asked_for():
    assert source("http://other.test/a.css.map", files={}) is None


@pytest.mark.parametrize(
    "data",
    [
        None,
        b"<html>",
        b'{"sources": [], "mappings": ";AAAA"}',
        b'{"sources": [], "mappings": ";?"}',
    ],
)
def test_a_missing_or_damaged_source_map_leads_nowhere(data):
    assert source("a.css.map", files={f"{SHEET}.map": data}) is None


def test_inline_styles_and_attributes_are_placed_in_the_html():
    html = (
        '<p class="a">é\r\n<style>\r\nb { top: 0 }</style><p\r\n  class="a">\r\n<i class="js-not">'
    )
    elements = [Element("p", 0, {"class": "a"})] * 2 + [Element("i", 0, {"class": "js"})]
    sheets = [Stylesheet(None, "\nb { top: 0 }"), Stylesheet(None, "u { top: 0 }")]
    page = StyledPage("http://site.test/a.html", sheets, elements)
    places = Places(page, {page.url: html.encode("cp1252")}, (), {}.get)
    assert [places.in_markup(x, "class", "a")[1:3] for x in (0, 1)] == [(1, 11), (4, 10)]
    assert places.in_sheet(0, 2, 5)[1:3] == (3, 5)
    assert str(places.in_sheet(1, 1, 5)) == "set by a script of a.html"
    assert places.in_markup(2, "class", "js").line is None


@pytest.fixture
def mdn(tmp_path, monkeypatch):
    def feature(chrome, firefox, link=None, **parts):
        support = {"chrome": {"version_added": chrome}, "firefox": firefox}
        return {"__compat": {"support": support, "mdn_url": link}, **parts}

    old, never = {"version_added": "1"}, {"version_added": False}
    flagged = [{"version_added": "90", "flags": [{}]}, {"version_added": "160"}]
    data = {
        "css": {
            "properties": {"width": feature("1", old, "w", stretch=feature("138", never))},
            "selectors": {"hover": feature("1", old), "open": feature("133", flagged, "o")},
        },
        "api": {"Navigator": {"connection": feature("61", never, "c")}},
    }
    (tmp_path / "data.json").write_text(json.dumps(data))
    monkeypatch.setenv("RENDLER_COMPAT_DATA", str(tmp_path / "data.json"))
    compat_data._node.cache_clear()
    yield
    compat_data._node.cache_clear()


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        ("width: stretch", (["138", None, None], "w")),
        ("a:hover, b:open {}", (["133", "160", None], "o")),
        ("width: 3quux", ([], None)),
    ],
)
def test_mdn_names_the_part_that_the_browser_lacks(mdn, feature, expected):
    support = compat_data.of_css(feature, "Firefox 150")
    assert ([version for _, version in support.since], support.link) == expected


def test_mdn_knows_a_missing_api_and_not_a_pages_own_mistake(mdn):
    of = compat_data.of_script_error
    assert of("TypeError: navigator.connection is undefined", "Firefox 150").link == "c"
    assert of("ReferenceError: jQuery is not defined", "Firefox 150") is None
