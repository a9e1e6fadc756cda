"""What is let pass leaves a trace, with its values."""

import pytest
from msgspec.structs import astuple

from rendler.model.findings import FindingKind
from tests.library.compare.rules.pages import FAULTS, PAGE, styled
from tests.support.stored_captures import compare

RED = styled("#title { color: #c00 }")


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
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) and len(value) == 4 else "",
)
def test_a_difference_that_is_let_pass_is_noted(sides, options, rules, let_pass):
    fired, passes = passes_of(*sides, **options)
    assert (fired, let_pass in passes) == (rules, True), passes
