import contextlib

import pytest

from rendler import vdom
from rendler.browser.capture.acting import _FOR_A_CONTROL
from rendler.model.devices import DEVICES
from rendler.model.plan import RenderOptions
from rendler.model.states import Action, State, Step
from rendler.model.views import BrowserType, Viewport
from tests.support.acting import (
    EVERY_EVENT,
    EVERY_STEP,
    FORM,
    assert_explores_harmlessly,
    explored,
)
from tests.support.pictures import opened
from tests.support.site import page

CHROMIUM = BrowserType.CHROMIUM
RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
FAR_MENU = page(
    """<style>body { margin: 0 } p { margin: 0; height: 1000px } p:hover { background: blue }
    div { height: 20px; position: relative } div:hover b { display: block }
    b { display: none; position: absolute; top: 20px; width: 99px; height: 600px; background: red }
    </style><p></p><div>Far<b>Menu</b></div><p></p>"""
)
CONTROLS = page(
    """<style>li ul, .tab { display: none } li:hover ul { display: block }</style>
    <nav><ul><li><a href=/shop>Shop</a><ul><li><a href=/a>Tea</a><li><a href=/b>Pots</a></ul></ul>
    <a href=/docs aria-haspopup=true>Docs</a> <a href=/plain>Plain link</a></nav>
    <button aria-expanded=false aria-label=Menu>=</button> <button aria-expanded=true>Open</button>
    <button aria-controls=help>Help</button><p id=help hidden>Words</p>
    <a href=# aria-expanded=true aria-controls=shut>Shut</a><p id=shut hidden>Words</p>
    <a href=# aria-expanded=true aria-controls=ajar>Ajar</a><p id=ajar>Words</p>
    <button class="transition-colors dropdown-toggle">News</button>
    <b role=tab aria-selected=true>One</b> <b role=tab>Two</b>
    <details><summary>How do I cancel?</summary>Write.</details>
    <button popovertarget=tip>Tip</button><p id=tip popover>Words</p>
    <a href=# data-bs-toggle=modal>Terms</a> <button>Profile</button> <button>Add to cart</button>
    <ol style="cursor: pointer"><li>Day<li>Week<li>Month</ol>
    <button aria-haspopup=dialog>Delete account</button> <button aria-haspopup=menu>Log out</button>
    <button aria-haspopup=dialog><i class="fa fa-trash"></i></button>
    <button aria-haspopup=menu disabled>Off</button> <button aria-haspopup=menu hidden>Away</button>
    <form><input name=children><button aria-haspopup=dialog>Go</button></form>
    <x-a><template shadowrootmode=open>
    <button aria-expanded=false>Inner</button></template></x-a>"""
)


@contextlib.contextmanager
def guarded(renderer):
    """An executor gives the proxy a new upstream for each task."""
    proxy = renderer.warm_up(RenderOptions()).proxy
    upstream = proxy.upstream
    proxy.opens_https = True
    try:
        yield
    finally:
        proxy.upstream, proxy.opens_https = upstream, False


def test_each_step_gives_real_input_and_what_was_waited_for_is_still_there(render):
    rendering = render(FORM, state=EVERY_STEP)
    assert rendering.acted.problem is None
    assert rendering.text.endswith(EVERY_EVENT)


def test_a_key_scrolls_the_page_of_a_state(render):
    markup = "<body style='height: 9000px' onscroll='out.textContent = `Scrolled`'><p id=out>Still"
    assert render(markup, state=State("end", (Step(Action.PRESS, "End"),))).text == "Scrolled"


@pytest.mark.parametrize("engine", [CHROMIUM, BrowserType.FIREFOX])
def test_smooth_scrolling_has_ended_when_the_page_is_read(render):
    markup = """<style>html { scroll-behavior: smooth }</style><a href=#far>Down</a>
        <div id=pane style="height: 99px; overflow: auto"><p style="height: 5000px"></div>
        <p id=out></p><p id=far style="margin-top: 5000px; height: 2000px"></p><script>
        addEventListener("scroll", () => out.textContent =
          `${pane.scrollTop} ${Math.abs(far.getBoundingClientRect().top) < 99}`, true)
        onclick = () => pane.scrollTo({ top: 3000, behavior: "smooth" })</script>"""
    text = render(markup, state=State("far", (Step(Action.CLICK, "a"),))).text
    assert text.endswith("3000 true")


def test_a_hover_far_down_is_whole_in_the_page_and_nothing_else_is_hovered(render):
    picture = opened(render(FAR_MENU, state=State("far", (Step(Action.HOVER, "div"),))).png)
    assert picture.size == (1280, 2020)
    assert [picture.getpixel((90, y)) for y in (500, 1030, 1610, 1700)] == [WHITE, RED, RED, WHITE]


def test_exploring_lets_nothing_out_but_get_and_head(renderers, engine, site):
    def render(url, state):
        return renderers[engine].render(url, Viewport(), RenderOptions(state=state))

    with guarded(renderers[engine]):
        assert_explores_harmlessly(site, render)


def test_the_controls_that_disclose_something_are_found_and_no_harmful_ones(render):
    found = {
        x.label: "guess" if x.is_guess else x.action
        for x in render(CONTROLS, explores=True).controls
    }
    guessed = ["Profile", "Day", "Week", "Month"]
    clicked = ["Menu", "Help", "Shut", "News", "Two", "How do I cancel?", "Tip", "Terms", "Inner"]
    assert found == {"Shop": "hover", "Docs": "hover"} | dict.fromkeys(
        guessed, "guess"
    ) | dict.fromkeys(clicked, "click")


def test_an_explored_state_is_the_window_with_all_that_appears_even_under_a_banner(
    render_in, renderers
):
    banner = "<aside style='position: fixed; inset: 0; background: blue'></aside>"
    with guarded(renderers[CHROMIUM]):
        rendering = render_in(
            CHROMIUM, FAR_MENU + banner, state=explored("Far", "div", Action.HOVER)
        )
    picture = opened(rendering.png)
    assert picture.size == (1280, 887)
    assert [picture.getpixel((90, y)) for y in (100, 300, 880)] == [WHITE, RED, RED]
    assert rendering.acted.boxes[0] == (0, 287, 99, 600)


def test_what_scrolling_to_a_control_fades_in_is_not_disclosed_by_it(render_in, renderers):
    markup = page(
        """<style>p { height: 1000px } i, b { opacity: 0 } .on i { animation: in 1s 4s forwards }
        @keyframes in { to { opacity: 1 } }</style><p></p><button>More</button><p></p>
        <i>By CSS</i> <b>By a timer</b><script>onscroll = () => {
        document.body.className = "on";
        setTimeout(() => (document.querySelector("b").style.opacity = 1), 900) }</script>"""
    )
    with guarded(renderers[CHROMIUM]):
        rendering = render_in(CHROMIUM, markup, state=explored("More"))
    assert (rendering.acted.problem, rendering.acted.has_opened) == (None, False)
    assert opened(rendering.png).size == (1280, 800)


def test_an_element_is_captured_alone(render):
    markup = page(
        "<p style='height: 900px'>Above<nav style='width: 90px; background: blue'>In</nav>"
    )
    rendering = render(markup, state=State("nav", element="nav"))
    picture, (nav,) = opened(rendering.png), vdom.parse(rendering.vdom).document.body.child_nodes
    assert (rendering.text, (nav.x, nav.y, nav.w, nav.h)) == ("In", (0, 0, *picture.size))
    assert {picture.getpixel((89, y)) for y in (1, picture.height - 2)} == {BLUE}


def test_an_element_is_captured_with_the_menu_that_hangs_out_of_it(render_in):
    state = State("far", (Step(Action.HOVER, "div"),), element="div")
    picture = opened(render_in(CHROMIUM, FAR_MENU, state=state).png)
    assert (picture.size, picture.getpixel((90, 610))) == ((1280, 620), RED)


def test_a_click_on_a_device_is_a_tap(render_in):
    markup = page("<button onpointerup='this.append(event.pointerType)'>By </button>")
    state = State("tap", (Step(Action.CLICK, "button"),))
    assert render_in(CHROMIUM, markup, viewport=DEVICES["pixel-8"], state=state).text == "By touch"


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        (Step(Action.CLICK, "#gone"), "is not there"),
        (Step(Action.HOVER, "#hidden"), "is not shown"),
        (Step(Action.CLICK, "#under"), "is covered by div.banner"),
        (Step(Action.CLICK, "#off"), "is disabled"),
        (Step(Action.FILL, "#under", "x"), "takes no text"),
        (Step(Action.SELECT, "select", "XL"), "has no option “XL”"),
    ],
    ids=str,
)
def test_a_step_that_fails_says_why(render_in, monkeypatch, step, problem):
    monkeypatch.setattr("rendler.browser.capture.acting._USUAL", _FOR_A_CONTROL)
    markup = page(
        """<button id=off disabled>Off</button><select><option>S</select><p id=hidden hidden>x</p>
        <p style="position: relative"><button id=under>Under</button>
        <div class=banner style="position: absolute; inset: 35px 0 0; background: red"></div>"""
    )
    acted = render_in(CHROMIUM, markup, state=State("x", (Step(Action.PRESS, "Tab"), step))).acted
    assert (len(acted.targets), acted.problem) == (1, problem)
