from rendler.compare.findings.messages import worded
from rendler.compare.rules.brief_text import brief_text_findings
from rendler.compare.suppressions import recording
from rendler.model.captures import Capture

TOAST = {"Payment": 4, "failed": 4}


def messages(references, subjects, text="Cart"):
    sides = (
        [Capture(view="v", url="u", text="text", brief_text=each) for each in takes]
        for takes in (references, subjects)
    )
    return [worded(each).message for each in brief_text_findings(*sides, lambda _: text.encode())]


def test_a_toast_that_only_one_side_shows_is_a_finding():
    assert messages([{}], [TOAST]) == [
        "The page shows “Payment failed” for a few seconds; the reference does not."
    ]
    assert messages([TOAST], [{}]) == [
        "The page no longer shows “Payment failed” for a few seconds."
    ]


def test_a_request_id_in_a_toast_does_not_hide_the_rest():
    assert "“Payment failed”" in messages([{}, {}], [TOAST | {"a1": 4}, TOAST | {"b2": 4}])[0]


def test_words_that_vary_or_flash_by_or_that_both_sides_show_are_none():
    assert not messages([{}, {}], [TOAST, {"Welcome": 4}])
    assert not messages([{}], [{"Loading": 1}])
    assert not messages([{"Payment": 1, "failed": 1}], [TOAST])
    assert not messages([{}], [TOAST], text="Payment failed")


def test_a_reference_that_did_not_note_them_is_not_compared():
    with recording(passes := []):
        assert not messages([None], [TOAST])
    assert [each.suppression.id for each in passes] == ["brief-text-unknown"]
