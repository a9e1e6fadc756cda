import pytest

from rendler.auth.login import Cookie, Login
from rendler.model.plan import Route
from rendler.model.views import Viewport
from tests.library.faults.pages import FAULTY, HEAD, SOUND, WORDS
from tests.support.site import Answer, page

_CUT = FAULTY["a line cut in half"][1]
# Each kind of trial, and each way to scroll to one.
_IN_ALL_BROWSERS = (
    "a page that overflows to the left",
    "a cut far down a pane",
    "a menu on the title of a fixed header",
    "pale words",
)


def rules(faults):
    return [each.rule for each in faults]


@pytest.mark.parametrize(
    ("name", "engine"),
    [(name, "chromium") for name in FAULTY]
    + [(name, engine) for engine in ("firefox", "webkit") for name in _IN_ALL_BROWSERS],
)
def test_a_fault_is_found_once_and_its_element_named(capture, name, engine):
    rule, body = FAULTY[name]
    faults = capture(body, engine).faults
    assert [(each.rule, each.selector.endswith("#it")) for each in faults] == [(rule, True)]
    assert faults[0].widths == (390, 390)


@pytest.mark.parametrize("name", SOUND)
def test_what_is_meant_is_no_fault(capture, name):
    result = capture(SOUND[name])
    assert [each.message for each in result.faults + result.minor_faults] == []


def test_a_fault_that_no_pixel_shows_is_none(capture):
    hidden = f'<p>Hello</p><div style="clip-path:circle(0)">{_CUT}</div>'
    assert capture(hidden).faults == ()


def test_looking_for_faults_leaves_the_screenshot_as_it_is(capture):
    body = FAULTY["a menu on the title of a fixed header"][1] + _CUT
    examined, plain = capture(body), capture(body, finds_faults=False)
    assert (len(examined.faults), plain.faults) == (2, None)
    assert (examined.image, examined.vdom) == (plain.image, plain.vdom)


def test_masked_and_hidden_elements_have_no_faults(capture):
    body = f'<p>Hello</p><div class="a">{_CUT}</div><div class="b">{_CUT}</div>'
    assert capture(body, mask=(".a",), hide=(".b",)).faults == ()


def test_the_cards_of_one_template_are_one_fault(capture):
    card = f'<div class="card" style="height:30px;margin:9px;overflow:hidden">{WORDS * 2}</div>'
    (fault,) = capture(card * 60).faults
    assert fault.count == 60


def test_a_stylesheet_or_script_of_the_site_that_fails_is_a_fault(capture):
    files = '<link rel=stylesheet href="/a.css"><script src="/a.js"></script>'
    messages = [each.message for each in capture("Hello", head=HEAD + files).faults]
    assert messages == [
        "The stylesheet “a.css” failed to load (404 Not Found).",
        "The script “a.js” failed to load (404 Not Found).",
    ]


def test_a_stylesheet_or_script_that_is_answered_with_a_page_has_failed(capture, site):
    site.routes["/a.css"] = site.routes["/a.js"] = page("The app")
    files = '<link rel=stylesheet href="/a.css"><script src="/a.js"></script>'
    result = capture(WORDS, head=HEAD + files)
    assert ([each.label for each in result.faults], result.minor_faults) == (["a.css", "a.js"], ())


def test_what_a_page_is_whole_without_is_minor_or_nothing(capture, other_site):
    body = f"""Hello <script src="{other_site.url}/chat.js"></script>
      <script src="/analytics.js"></script><img src="/advert.png" width="90" height="90">
      <link rel=stylesheet media=print href="/paper.css">
      <link rel=stylesheet href="/open-sans.min.css"><p style="font-family:'Open Sans',serif">"""
    result = capture(body, route=Route(blocked=("advert",)))
    assert result.faults == ()
    assert {x.label for x in result.minor_faults} == {"chat.js", "paper.css", "open-sans.min.css"}


def test_a_script_error_is_kept_and_counts_only_with_a_visible_sign(capture, site):
    site.routes["/a.js"] = Answer("\nmissing();", type="text/javascript")
    script = '<script src="/a.js"></script>'
    unseen, seen = capture(f"<p>{WORDS}</p>{script}"), capture(f"{WORDS} {{{{ price }}}}{script}")
    (error,) = unseen.script_errors
    assert (error.url, error.line) == (f"{site.url}/a.js", 2)
    assert (unseen.faults, rules(unseen.minor_faults)) == ((), ["script-error"])
    assert seen.faults[0].message == (
        "The script “a.js:2” threw “ReferenceError: missing is not defined”, "
        "and the page shows “{{ price }}”."
    )


def test_a_letter_that_only_this_machine_may_lack_is_minor(capture):
    result = capture("<p>Cuneiform: \U00012000</p>")
    assert (result.faults, rules(result.minor_faults)) == ((), ["no-glyph"])


def test_a_missing_viewport_tag_is_minor_in_a_narrow_window(capture):
    narrow, wide = (capture("Hello", viewport=x, head="") for x in (Viewport(390, 700), Viewport()))
    assert (narrow.faults, rules(narrow.minor_faults)) == ((), ["no-viewport-tag"])
    assert wide.faults + wide.minor_faults == ()


@pytest.mark.parametrize(("width", "counted"), [(600, []), (1100, ["scrolls-sideways"])])
def test_without_a_viewport_tag_only_what_overflows_a_phones_980_px_counts(capture, width, counted):
    body = f'<p style="width:{width}px;background:#dde">{WORDS}</p>'
    assert rules(capture(body, head="").faults) == counted


def test_no_part_of_a_logins_token_is_in_a_fault(capture):
    token = "q7Zx" * 25
    login = Login(cookies=(Cookie("session", token, "127.0.0.1", http_only=True),))
    body = f"""<p>{token}</p><img src="/{token}.png" width=90 height=90>
      <script src="/{token}.js"></script><script>throw new Error("{"-" * 250}{token}")</script>"""
    result = capture(body, login=login)
    assert len(result.faults) == 3
    assert "q7Zxq7Zx" not in repr((result.faults, result.minor_faults, result.script_errors))
