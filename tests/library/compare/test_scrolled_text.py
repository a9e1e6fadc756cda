import pytest

from rendler.model.findings import Verdict

GAP = "<p style='height: 400px'>Top</p>"
PLACES = {
    "sidebar": f"<nav style='height: 100px; overflow: auto'>{GAP}<p>{{}}</p></nav>",
    "code": "<pre style='width: 200px; overflow-x: scroll'>" + "code " * 20 + "{}</pre>",
    "frame": f'<iframe srcdoc="{GAP}<p>{{}}</p>"></iframe>',
}


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_other_words_where_a_visitor_can_scroll_to_are_a_finding(judge, place):
    (finding,) = judge(place.format("Ships in 2 days"), place.format("Ships in 9 days")).findings
    assert finding.rule == "scrolled-text"
    assert finding.changes[0].subject.endswith("Ships in 9 days")
    assert finding.subject_box


def test_words_there_that_vary_or_that_nobody_can_reach_are_none(judge):
    place = PLACES["sidebar"]
    takes = [place.format(f"Request {each}") for each in ("a1", "b2", "c3", "d4")]
    assert judge(takes[:2], takes[2:]).verdict is Verdict.MATCH
    hidden = place.replace("auto", "hidden")
    assert judge(hidden.format("One"), hidden.format("Two")).verdict is Verdict.MATCH
