"""What is let pass leaves a trace, with its values."""

import pytest
from msgspec.structs import astuple

from rendler.model.findings import FindingKind
from tests.library.compare.rules.pages import FAULTS, PAGE, styled
from tests.support.stored_captures import compare

RED = styled("#title { color: #c00 }")
SLIGHT = styled("#lead { font-weight: 500 } #agree { opacity: .9 }")
DOT = "position: absolute; top: 0; width: 2px; height: 2px; background: red"


def counter(number):
    return PAGE.replace("The end", f"Visit {number}")


def passes_of(*sides, **options):
    comparison = compare(*sides, passes=(passes := []), **options)
    found = {(x.suppression.id, *astuple(change)) for x in passes for change in x.changes}
    return [each.rule for each in comparison.findings], found


@pytest.mark.parametrize(
    ("sides", "options", "rules", "let_pass"),
    [
        (
            (PAGE, styled("#title { color: #040404 }"), "firefox"),
            *({}, [], ("tolerance", "color", "#000000", "#040404")),
        ),
        (
            (PAGE, styled("#lead { font-family: nowhere, sans-serif }", RED)),
            *(
                {},
                ["text-colour"],
                ("unseen-markup", "font-family", "sans-serif", "nowhere, sans-serif"),
            ),
        ),
        (
            ([counter(1234), counter(5678)], [counter(9012), counter(3456)]),
            *({}, [], ("noise", "words", "Visit 1234 | Visit 5678", "Visit 9012 | Visit 3456")),
        ),
        (
            (PAGE, FAULTS["#lead { line-height: 20px }"][0]),
            *({}, ["line-height"], ("pushed", "y", "52px", "68px")),
        ),
        (
            (PAGE, RED),
            *({"ignore": [FindingKind.COLOR]}, [], ("ignored", "color", "#000000", "#cc0000")),
        ),
        (
            (PAGE, f"{PAGE}<script src=/gone.js></script>"),
            *({}, [], ("harmless-failure", "request", "loaded", "404 Not Found")),
        ),
        (
            (PAGE, styled(".card { color: red }")),
            *({}, ["text-colour"], ("same-cause", "color", "#000000", "#ff0000")),
        ),
        (
            (PAGE, f"{PAGE}<i style='{DOT}'></i>"),
            *({}, ["pixels"], ("too-small", "element", None, "i")),
        ),
        (
            (PAGE, RED.replace("Some words", "<span>Some</span> words")),
            *({}, ["text-colour"], ("regrouped-text", "text", "Some", "")),
        ),
        (
            (PAGE, FAULTS["other image"][0], "firefox"),
            *({}, ["pixels"], ("image-format", "src", "green.svg", "red.svg")),
        ),
        ((PAGE, SLIGHT, "firefox"), {}, [], ("same-letters", "font-weight", "400", "500")),
        ((PAGE, SLIGHT, "firefox"), {}, [], ("native-control", "opacity", "100%", "90%")),
        (
            (PAGE, styled("#title { width: 200px } #foot { color: red }")),
            *({}, ["text-colour"], ("unseen-box", "unexplained width", "0px", "-152px")),
        ),
        (
            (PAGE, styled("#title { font-size: 11px; translate: 30px }")),
            *({}, ["sideways-scroll", "font-size"], ("effect", "unexplained x", "0px", "30px")),
        ),
        (
            tuple(styled(f"#lead {{ height: {each}px; overflow: hidden }}") for each in (23, 20)),
            *({}, ["resized"], ("tolerance", "shown height", "23px", "20px")),
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) and len(value) == 4 else "",
)
def test_a_difference_that_is_let_pass_is_noted(sides, options, rules, let_pass):
    fired, passes = passes_of(*sides, **options)
    assert (fired, let_pass in passes) == (rules, True), passes
