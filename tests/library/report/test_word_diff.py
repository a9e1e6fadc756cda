import pytest
from hypothesis import given
from hypothesis import strategies as st

from rendler.report.html.worddiff import word_diff
from tests.support.compared_runs import compared_run
from tests.support.reviewing import reviewing


@given(*[st.text("ab 日\n", max_size=60)] * 2)
def test_a_word_diff_holds_both_texts_and_marks_where_they_differ(old, new):
    rows = word_diff(old, new)
    for text, pieces in ((old, [x.old for x in rows]), (new, [x.new for x in rows])):
        assert " ".join("".join(x for x, _ in side) for side in pieces).split() == text.split()
    if "".join(old.split()) != "".join(new.split()):
        assert any(each.differs for each in rows)


def marked(folder):
    with reviewing(folder) as client:
        page = client.page("/pages/0?tab=text")
    return [
        [x.text.strip() for x in page.select(f".words {tag}")] for tag in ("del", "ins", ".masked")
    ]


@pytest.mark.parametrize("has_vdom", [True, False])
def test_masked_words_are_not_marked_as_changed(tmp_path, has_vdom):
    body = '<p style="text-transform:uppercase">Order <b>no{}</b>, for {} euros</p>'.format
    before, after = [body(481, 10), body(927, 10)], [body(350, 12), body(616, 12)]
    folder = compared_run(tmp_path / "run", before, after, has_vdom=has_vdom)
    assert marked(folder) == [["10"], ["12"], ["NO481,", "NO350,"]]


def test_a_change_that_the_judge_has_found_under_a_mask_stays_marked(tmp_path):
    body = "<p>{} at 12:03:{}</p>".format
    before, after = ([body(x, y) for y in ys] for x, ys in (("Open", (11, 12)), ("Shut", (13, 14))))
    removed, added, _ = marked(compared_run(tmp_path / "run", before, after))
    assert ("Open" in removed, "Shut" in added) == (True, True)
