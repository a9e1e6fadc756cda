import random

import pytest
import tinycss2
from bs4 import BeautifulSoup

from rendler_executors.reusing.markup import packed, unpacked
from rendler_executors.reusing.rules import reaching
from rendler_executors.reusing.selectors import can_match, needs_of

MARKUP = unpacked(packed(["html", "body", "p", "a", ".Lead md:wide", "#top", "[href", "[class"]))
BASE = "p { color: red } a { color: blue }"


def reaches(old, new):
    return reaching(old.encode(), MARKUP) != reaching(new.encode(), MARKUP)


@pytest.mark.parametrize(
    "added",
    [
        "/* a comment */",
        ".other { color: red }",
        "p.lead > em::before, #bottom:hover { content: '}' }",
        "a[target] { color: red }",
        ":is(.one, .two) p { color: red }",
        "p:has(> img) { color: red }",
        "@media (width > 9px) { @supports (top: 0) { table { color: red } } }",
        ".other { &:hover { color: red } @media print { p & { color: red } } }",
        ".other { --gap: 1px; animation: spin 1s }",
    ],
)
def test_a_rule_that_cannot_match_does_not_reach_the_page(added):
    assert not reaches(BASE, f"{BASE} {added}")
    assert not reaches(f"{added} {BASE}", BASE)


@pytest.mark.parametrize(
    "added",
    [
        "* { color: red }",
        ".LEAD { color: red }",
        r".md\:wide { color: red }",
        ".other, #top:hover { color: red }",
        "p:not(.other) { color: red }",
        ":where(.other, a) { color: red }",
        "p:nth-child(1 of :not(.other)) { color: red }",
        "[class*=other] { color: red }",
        "svg|a[*|title] { color: red }",
        ".größe { color: red }",
        "::selection { color: red }",
        ":root { --gap: 1px }",
        "@media print { p { color: red } }",
        "@font-face { font-family: serif; src: local(x) }",
        "@keyframes spin { to { top: 0 } }",
        "@property --gap { syntax: '*'; inherits: false }",
        "@layer late { .other { color: red } }",
        "@layer one, two;",
        "@scope (.other) { color: red }",
        ".other { :not(&) { color: red } }",
        ".other { @layer late { color: red } }",
        "@media all { color: red; p { top: 0 } }",
        "@unknown { .other { color: red } }",
    ],
)
def test_any_other_addition_reaches_the_page(added):
    assert reaches(BASE, f"{BASE} {added}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BASE, "a { color: blue } p { color: red }"),
        (BASE, f"@media print {{ {BASE} }}"),
        (BASE, f".other {{ color: red {BASE}"),
        (BASE, f".other {{ top: 0 }} }} {BASE}"),
        (BASE, f"\ufeff{BASE}"),
        ("p { color: red }", "p, .other:unknown { color: red }"),
        ("@import 'b.css';", ".other {} @import 'b.css';"),
        ("\ufeff@import 'b.css'; .other {}", "\ufeff@import 'c.css'; .other {}"),
        ("@layer { p {} } @layer { a {} }", "@layer { p {} a {} }"),
        ("@layer a { .x {} } @layer b { .x {} }", "@layer b { .x {} } @layer a { .x {} }"),
    ],
)
def test_order_nesting_and_broken_syntax_reach_the_page(old, new):
    assert reaches(old, new)


def test_a_stylesheet_of_any_depth_or_encoding_is_read():
    deep = "@media all {" * 3000
    assert reaches(deep + "p { top: 0 }", deep + "p { top: 1px }")
    assert reaching(b"p { content: '\xe4' }", MARKUP) != reaching(b"p { content: '\xf6' }", MARKUP)


def test_a_selector_that_matches_is_never_ruled_out():
    html = "<div id=a class='b c'><p lang=d><i class=e></i></p><p></p></div>"
    soup = BeautifulSoup(html, "html.parser")
    markup = unpacked(packed(["div", "p", "i", "#a", ".b c", ".e", "[id", "[class", "[lang"]))
    chance = random.Random(1)

    def selector(depth):
        steps = []
        for _ in range(chance.randint(1, 2)):
            step = chance.choice(["div", "p", "i", "u", "*", "*"])
            step += chance.choice(["", "", "#a", "#x", ".b", ".e", ".x", "[lang]", "[x]", ":empty"])
            if depth and chance.random() < 0.6:
                inner = ", ".join(selector(depth - 1) for _ in range(chance.randint(1, 2)))
                step += f":{chance.choice(['is', 'where', 'not'])}({inner})"
            elif depth == 2 and chance.random() < 0.3:
                step += f":has({chance.choice(['> p', '.e', '+ u', '.x, i'])})"
            steps.append(step)
        return chance.choice([" ", " > ", " + ", " ~ "]).join(steps)

    answers = {
        each: can_match(needs_of(tinycss2.parse_component_value_list(each)), markup)
        for each in (selector(2) for _ in range(600))
    }
    matching = [each for each in answers if soup.select_one(each)]
    assert len(matching) > 30
    assert [each for each in matching if not answers[each]] == []
    assert list(answers.values()).count(False) > 200
