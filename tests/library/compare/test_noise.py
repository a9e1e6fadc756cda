"""Each list holds one side's takes."""

import pytest

from rendler.model.findings import Verdict
from rendler.model.views import USUAL_BROWSERS

BELOW = "".join(f"<p>Paragraph {number} stays as it is.</p>" for number in range(12))
BELOW += '<div id="box" style="width: 80px; height: 30px; background: teal"></div>'
RED = "<style>#box { outline: 6px solid red }</style>"


def clock(time):
    return f'<p>It is <span id="now">{time}</span> by the clock.</p>{BELOW}'


def advert(colour, height, words):
    style = f"display: block; height: {height}px; background: {colour}"
    return f'<div id="ad"><a style="{style}">{words}</a></div>{BELOW}'


def banner(is_there):
    return (
        '<div class="note" style="padding: 10.3px; background: gold">News</div>' * is_there + BELOW
    )


def canvas(x, size=100):
    draw = f"c.getContext('2d').fillRect({x}, 0, 20, 20)"
    return f'<canvas id="c" width="{size}" height="{size}"></canvas><script>{draw}</script>{BELOW}'


ADVERTS = [
    advert(*each) for each in [("red", 50, "Buy"), ("blue", 90.5, "Sell"), ("green", 20, "Rent it")]
]
NOISES = {
    "clock": ([clock("9:59"), clock("10:00")], [clock("10:01:11"), clock("10:02")]),
    "advert": (ADVERTS[:2], [ADVERTS[2], ADVERTS[0]]),
    "banner": ([banner(False), banner(True)], [banner(True), banner(True)]),
    "canvas": ([canvas(0), canvas(20)], [canvas(70), canvas(50)]),
}


@pytest.mark.parametrize("engine", USUAL_BROWSERS)
@pytest.mark.parametrize("name", NOISES)
def test_noise_is_masked_and_hides_nothing_else(judge, name, engine):
    before, after = NOISES[name]
    comparison = judge(before, after, engine)
    assert (comparison.verdict, len(comparison.masks)) == (Verdict.MATCH, 1)
    assert comparison.masks[0].subject_box.height <= 100
    broken = judge(before, [each + RED for each in after], engine)
    assert [each.selector for each in broken.findings] == ["div#box"]


def test_a_canvas_that_moves_by_less_than_a_pixel_beside_a_clock_is_noise(judge):
    def takes(*places):
        return [canvas(x).replace(BELOW, clock(f"9:0{n}")) for n, x in enumerate(places)]

    assert judge(takes(30), takes(10, 10.4)).verdict is Verdict.MATCH
    assert judge(takes(30), takes(10, 10)).verdict is Verdict.DIFFER


def test_more_takes_are_wanted_only_for_what_could_be_an_advert(judge):
    first = judge(BELOW, BELOW + RED)
    assert (first.verdict, judge.more_takes) == (Verdict.DIFFER, 1)
    assert (judge([BELOW] * 2, [BELOW + RED] * 2), judge.more_takes) == (first, 0)
    first = judge(ADVERTS[0], ADVERTS[1])
    assert judge.more_takes == 3
    assert (judge([ADVERTS[0]] * 2, [ADVERTS[1]] * 2), judge.more_takes) == (first, 2)


def test_a_side_that_is_steady_differs_from_one_that_never_shows_the_same(judge):
    assert judge(ADVERTS[:2], [ADVERTS[1]] * 2).verdict is Verdict.MATCH
    assert judge(ADVERTS[:2], [ADVERTS[2]] * 2).verdict is Verdict.DIFFER
    assert judge.more_takes


def test_a_page_whose_content_is_in_only_some_takes_is_unchecked(judge):
    whole = f"<nav>Home</nav><div><section>{BELOW}</section></div>"
    empty = "<nav>Home</nav><div></div>"
    assert judge([whole] * 2, [empty, whole]).verdict is Verdict.UNCHECKED


def test_a_blank_later_take_masks_nothing(judge):
    comparison = judge([BELOW] * 2, [BELOW + RED, ""])
    assert [each.selector for each in comparison.findings] == ["div#box"]


def test_a_clock_in_a_long_text_does_not_excuse_its_other_words(judge):
    text = "<p>This page was made at {} from the sources, "
    text += "by a program that has many words to {} about it.</p>"
    before = [text.format(time, "say") + BELOW for time in ("1:00", "1:01")]
    assert (
        judge(before, [text.format(time, "say") + BELOW for time in ("1:02", "1:03")]).findings
        == ()
    )
    (finding,) = judge(
        before, [text.format(time, "add") + BELOW for time in ("1:02", "1:03")]
    ).findings
    assert "“add”, not “say”" in finding.message


def test_an_advert_that_is_gone_for_good_is_missing(judge):
    assert [each.kind for each in judge(ADVERTS[:2], [BELOW, BELOW]).findings] == ["missing"]


def test_a_page_that_is_mostly_noise_is_unchecked(judge):
    takes = [canvas(x, 1200) for x in (0, 30, 60, 90)]
    comparison = judge(takes[:2], takes[2:])
    assert (comparison.verdict, "Most of the page" in comparison.reason) == (
        Verdict.UNCHECKED,
        True,
    )


def test_a_users_mask_follows_its_element_and_what_it_pushes_is_still_compared(judge):
    assert judge(*ADVERTS[:2], mask=("#ad",)).verdict is Verdict.MATCH
    findings = judge(ADVERTS[0], ADVERTS[1] + RED, mask=("#ad",)).findings
    assert [each.selector for each in findings] == ["div#box"]


def test_a_page_does_not_hear_of_the_resize_for_a_tall_picture(judge):
    easing = """<style>main { margin-left: 250px; height: 3000px; background: teal }
    main { transition: margin 9s }
    @media (max-width: 900px) { main { margin-left: 0 } }</style><main></main>
    <script>onresize = () => document.body.append("resized")</script>"""
    still = '<main style="margin-left: 250px; height: 3000px; background: teal"></main>'
    assert judge(still, easing).verdict is Verdict.MATCH


def test_a_large_box_that_only_grows_masks_nothing_in_it(judge):
    def column(height, more=""):
        return f'<main style="min-height: {height}px; background: #eee">{BELOW}</main>{more}'

    before = [column(900), column(950)]
    assert judge(before, [column(990), column(920)]).verdict is Verdict.MATCH
    broken = judge(before, [column(990, RED), column(920, RED)])
    assert [each.selector for each in broken.findings] == ["div#box"]


def test_markup_that_changes_no_pixel_beside_noise_is_no_fault(judge):
    def card(x, outer, inner):
        boxes = (f'<div style="background: {colour}">' for colour in (outer, inner))
        return f"{''.join(boxes)}{canvas(x)}</div></div>"

    before, after = (
        [card(x, *colours) for x in (0, 20)] for colours in [("tan", "none"), ("none", "tan")]
    )
    assert judge(before, after[::-1]).verdict is Verdict.MATCH


def test_what_is_new_under_a_cover_counts_if_it_pushes(judge):
    def column(words, takes):
        cover = '<div style="position: fixed; inset: 0 0 700px; background: navy"></div>'
        return [f'{cover}<div>{words}</div><div style="height: 99px"></div>{x}' for x in takes]

    comparison = judge(column("Old", ADVERTS[:2]), column("Old<p>New</p>", ADVERTS[1:]))
    assert [each.kind for each in comparison.findings] == ["added"]
