"""Elements are named as their authors would name them."""

import pytest

from tests.support.stored_captures import compare

BOX = '<div class="flex relative"%s style="height: 30px; background: COLOUR"></div>'
NAMED = {
    BOX % ' data-testid="cart"': ('div[data-testid="cart"]', 'The box div[data-testid="cart"] has'),
    BOX % ' role="tab" aria-label="Fares"': ('div[aria-label="Fares"]', "The tab “Fares” has"),
    f'<div class="p-4 card">{BOX % ""}</div>': (
        "body > div.card > div.flex",
        "The box in div.card has",
    ),
    # The selector must not find the hidden one.
    "<div data-cy=a hidden></div>" + BOX % " data-cy=a": (
        'body > div[data-cy="a"]:nth-of-type(2)',
        "The box div",
    ),
}


@pytest.mark.parametrize("body", NAMED)
def test_a_test_id_a_role_and_a_name_go_before_utility_classes(body):
    (finding,) = compare(*(body.replace("COLOUR", each) for each in ("navy", "gold"))).findings
    selector, start = NAMED[body]
    assert (finding.selector, finding.message[: len(start)]) == (selector, start)


def test_approvals_keep_the_path_by_which_stored_ones_know_the_element():
    body = next(iter(NAMED))
    (finding,) = compare(*(body.replace("COLOUR", each) for each in ("navy", "gold"))).findings
    assert finding.path == "body > div.flex"
