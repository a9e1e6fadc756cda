"""Which edits two releases differ by, and what undoing them gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rendler.browser.capture.styles import Element
from rendler.causes import css
from rendler.causes.edits import declarations_of
from rendler.causes.markup_diff import markup_edits
from rendler.causes.narrowing import narrowed
from rendler.causes.page import StyledPage, Stylesheet
from rendler.causes.releases import compare_releases


def release(old, new):
    def page(host, texts):
        texts = [texts] if isinstance(texts, str) else texts
        sheets = [Stylesheet(f"http://{host}/{at}.css", text) for at, text in enumerate(texts)]
        return StyledPage(f"http://{host}/", sheets, [])

    return compare_releases(page("old.test", old), page("new.test", new))


def edits(old, new):
    found = release(old, new).css
    return [(x.verb.name.lower(), *(each.text for each in declarations_of([x]))) for x in found]


def flat(text):
    return [(each.path, each.layers, each.text) for each in css.parse(text)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a { top: 0; left: 0 }", "a{top:0;left:1px}", [("changed", "left: 1px", "left: 0")]),
        ("a{top:0}", "a{top:0!important}", [("changed", "top: 0 !important", "top: 0")]),
        ("a{top:0}", "a{top:0}b{left:0}", [("added", "left: 0")]),
        ("a{top:0;left:0}", "a{top:0}", [("removed", "left: 0")]),
        ("a{top:0}", "b{top:0}", [("retargeted", "top: 0", "top: 0")]),
        ("a{top:0}", "@layer x{a{top:0}}", [("retargeted", "top: 0", "top: 0")]),
        ("@layer a,b;", "@layer b,a;", [("changed", "@layer b,a", "@layer a,b")]),
        ("a > b{color:rgb(0, 0, 0)}", "/* built */\r\na>b {\r\n COLOR: rgb(0,0,0); }", []),
        ("a{mask:url(http://old.test/m.svg)}", "a{mask:url(http://new.test/m.svg)}", []),
        ("a{mask:url(m-B3xk9Qz1.svg?v=1)}", "a{mask:url(m-9fA02kLm.svg?v=2)}", []),
        (["a{top:0}", "b{left:0}"], "a{top:0}b{left:1px}", [("changed", "left: 1px", "left: 0")]),
        ([None, "a{top:0}"], ["b{left:0}", "a{top:0}"], []),
        (".css-1ab2c{top:0}", ".css-9xy8z{top:1px}", [("changed", "top: 1px", "top: 0")]),
        ("a[data-v-7ba5bd90]{top:0}", "a[data-v-1c2d3e4f]{top:0}", []),
        (".p-2{top:0}", ".p-8{top:8px}", [("added", "top: 8px"), ("removed", "top: 0")]),
    ],
)
def test_the_edits_between_two_releases(old, new, expected):
    assert edits(old, new) == expected


RULES = st.lists(
    st.tuples(
        st.sampled_from(["%s", "@media (x){%s}", "@media (y){@supports (z){%s}}", "main{%s}"]),
        st.sampled_from(["a", "b", ".c"]),
        st.lists(st.sampled_from(["top:0", "top:1px", "left:0", "--x:1"]), min_size=1, max_size=3),
    ),
    max_size=6,
).map(lambda rules: "".join(x % f"{y}{{{';'.join(z)}}}" for x, y, z in rules))


@given(RULES, RULES)
def test_undoing_no_edit_gives_the_page_and_undoing_all_the_reference(old, new):
    found = release(old, new + " ")
    texts = {(x, at): text for x in (0, 1) for at, text in enumerate(found.draft.texts(x))}
    assert flat("".join(texts.values())) == flat(new)
    assert flat("".join((texts | found.draft.texts_after((), found.css)).values())) == flat(old)


def test_a_declaration_has_its_line_and_column_whatever_ends_the_lines():
    text = "\ufeffa {\r\n  top: 0;\r  b:hover { left: 0 }\n}".encode()
    places = [(each.name, each.line, each.column) for each in css.parse(css.decode(text))]
    assert places == [("top", 2, 3), ("left", 3, 13)]


@pytest.mark.parametrize(
    ("text", "selector"),
    [
        ("@media (x) { a > ::before { top: 0 } }", "a > :where(*)"),
        ("a, b { > i { top: 0 } }", ":is(a, b) > i"),
        (r".md\:before { top: 0 }", r".md\:before"),
        ("@keyframes k { to { top: 0 } }", None),
        (":host(.open) { top: 0 }", None),
    ],
)
def test_the_selector_for_the_elements_that_a_rule_styles(text, selector):
    assert css.element_selector(css.parse(text)[0].blocks) == selector


def test_markup_is_paired_past_a_new_element_and_one_change_is_one_edit():
    def elements(*rows):
        return [Element(tag, words, attributes) for tag, words, attributes in rows]

    old = elements(
        ("li", 1, {"class": "row p-2 old_1a2b3"}),
        ("li", 2, {"class": "row p-2"}),
        ("p", 3, {"style": "top: 0; left: 0", "id": "r1"}),
    )
    new = elements(
        ("li", 9, {"class": "advert"}),
        ("li", 1, {"class": "row hidden p-8 new_4c5d6"}),
        ("li", 2, {"class": "p-8 row"}),
        ("p", 3, {"style": "top:0", "id": "r2", "hidden": ""}),
    )
    found = markup_edits(old, new, {"old_1a2b3": "new_4c5d6"})
    assert [(each.name, each.old, each.new, each.elements) for each in found] == [
        ("class", "p-2", "p-8", ((0, 1), (1, 2))),
        ("class", None, "hidden", ((0, 1),)),
        ("left", "0", None, ((2, 3),)),
        ("hidden", None, "", ((2, 3),)),
    ]


@given(st.sets(st.integers(0, 199), min_size=1, max_size=3))
def test_bisection_finds_all_that_are_needed_in_few_trials(needed):
    tried = []
    found = narrowed(tuple(range(200)), lambda some: tried.append(some) or needed <= set(some))
    assert sorted(found) == sorted(needed)
    assert len(tried) <= 16 * len(needed)
