import functools

import pytest

from rendler.model.views import Viewport
from tests.library.faults.pages import HEAD, LOGO, WORDS
from tests.support.pictures import opened
from tests.support.site import Answer

_MENU = f"<header>{LOGO}<nav><a>Timetable</a> <a>Tickets</a></nav></header>"
_ON_THE_LOGO = "nav {position:absolute; left:50px; top:25px}"
_WIDE = f'<p id=it style="background:#dde">{WORDS}</p>'


@pytest.fixture
def sweep(capture):
    return functools.partial(capture, viewport=Viewport(), sweeps=True)


def ranges(result):
    return [each.widths for each in result.faults]


@pytest.mark.parametrize("engine", ["chromium", "firefox", "webkit"])
def test_it_says_from_which_width_to_which_with_a_picture(sweep, site, blobs, engine):
    query = "(min-width: 48em) and (max-width: 850px)"
    result = sweep(f"<style>@media {query} {{{_ON_THE_LOGO}}}</style>{_MENU}", engine)
    (fault,) = result.faults
    assert fault.message == "From 768 to 850 px the navigation overlaps the logo “Alpine”."
    assert opened(blobs.get(fault.image)).size == (fault.worst_width, 800)
    assert 768 <= fault.worst_width <= 850
    assert opened(blobs.get(result.image)).size == (1280, 800)
    assert [each.path for each in site.visits].count("/") == 1


@pytest.mark.parametrize(
    ("query", "widths"),
    [
        ("(min-width: 980px) and (max-width: 980px)", (980, 980)),
        ("(700px < width < 704px)", (701, 703)),
        ("(width >= 1437px)", (1437, 1440)),
    ],
)
def test_a_fault_at_a_few_widths_is_found_by_its_media_query(sweep, query, widths):
    assert ranges(sweep(f"<style>@media {query} {{{_ON_THE_LOGO}}}</style>{_MENU}")) == [widths]


def test_fixed_words_are_judged_over_the_top_of_the_page(sweep):
    dark = "background:url(/flat.png);color:#fefefe"
    gap = '<div style="height:2000px"></div>'
    result = sweep(
        f'<div style="{dark};height:300px"></div>{gap}<p style="{dark}">{WORDS}</p>{gap}'
        '<p style="position:fixed;top:20px;color:#fff">Call us</p>'
    )
    assert ranges(result) == []


def test_a_fault_in_two_ranges_names_both(sweep):
    query = "(400px <= width <= 500px), (width = 900px)"
    first, second = sweep(f"<style>@media {query} {{{_ON_THE_LOGO}}}</style>{_MENU}").faults
    assert (first.widths, second.widths, first.group) == ((400, 500), (900, 900), second.group)
    assert first.message.endswith("“Alpine”. Also at 900 px.")


def test_a_media_query_in_a_stylesheet_of_another_origin_is_read(sweep, other_site):
    css = f"@media (min-width: 903px) and (max-width: 905px) {{{_ON_THE_LOGO}}}"
    other_site.routes["/a.css"] = Answer(css, type="text/css")
    link = f'<link rel=stylesheet href="{other_site.url}/a.css">'
    assert ranges(sweep(_MENU, head=HEAD + link)) == [(903, 905)]


def test_a_fault_at_a_few_widths_is_found_by_its_container_query(sweep):
    css = f"""body {{margin: 0}} header {{container-type: inline-size; width: 50%}}
      @container (400px <= width <= 403px) {{{_ON_THE_LOGO}}}"""
    assert ranges(sweep(f"<style>{css}</style>{_MENU}")) == [(800, 806)]


def test_the_end_of_a_range_is_found_by_bisection_and_the_worst_width_is_shown(sweep):
    (fault,) = sweep(f"<style>body {{margin: 0}} p {{width: 1100px}}</style>{_WIDE}").faults
    assert (fault.widths, fault.worst_width) == ((320, 1096), 320)
    assert "by up to 780 px" in fault.message


def test_a_script_that_follows_the_window_is_given_its_time(sweep):
    script = """
      const fit = () => it.style.width = innerWidth - 20 + (innerWidth > 1000) * 200 + "px";
      let timer; fit(); onresize = () => (clearTimeout(timer), timer = setTimeout(fit, 300))"""
    assert ranges(sweep(f"{_WIDE}<script>{script}</script>")) == [(1001, 1440)]


def test_a_chart_that_is_drawn_anew_in_its_own_loop_of_frames_is_no_fault(sweep):
    script = """let isStale = true; onresize = () => (isStale = true, it.title = innerWidth);
      (function draw() { if (isStale) it.style.width = innerWidth - 20 + "px"; isStale = false;
        requestAnimationFrame(draw) })()"""
    assert ranges(sweep(f"{_WIDE}<script>{script}</script>")) == []


def test_what_a_script_sizes_once_is_no_fault_of_narrower_windows(sweep):
    assert ranges(sweep(f"{_WIDE}<script>it.style.width = innerWidth - 20 + 'px'</script>")) == []


def test_an_image_that_only_wide_windows_load_is_checked(sweep):
    picture = '<picture><source media="(min-width: 900px)" srcset="/gone.png">'
    body = f'<p>Hello</p>{picture}<img src="/photo.png" width="90" height="60"></picture>'
    assert ranges(sweep(body)) == [(900, 1440)]


@pytest.mark.parametrize("head", ["", '<meta name="viewport" content="width=1024">'])
def test_a_page_that_phones_shrink_is_broken_at_their_widths(sweep, head):
    (fault,) = sweep(WORDS, head=head).faults
    assert (fault.rule, fault.widths) == ("no-viewport-tag", (320, 600))


def test_a_sweep_that_runs_out_of_time_says_so(sweep, site):
    site.routes["/slow"] = Answer(delay=0.3)
    slow = """onresize = () => {
      const request = new XMLHttpRequest(); request.open("GET", "/slow", false); request.send() }"""
    assert sweep(f"{WORDS}<script>{slow}</script>", timeout=1).is_partly_examined


def test_a_page_that_reloads_when_it_is_resized_is_not_called_clean(sweep):
    assert sweep(f"{WORDS}<script>onresize = () => location.reload()</script>").is_partly_examined
