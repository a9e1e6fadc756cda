"""Pages that the real Playwright and Selenium have open, and the fixture that checks them."""

import asyncio
import contextlib
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import rendler
from rendler_scheduler.api.open_pages import capturing
from tests.support.pictures import opened
from tests.support.site import Answer, page

pytest_plugins = ["pytester"]
pytestmark = pytest.mark.slow
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
WIDTH, HEIGHT = 500, 400
GREEN = (0, 128, 0)
TALL = '<div style="height: 400px"></div>'
MENU_STYLE = """nav ul { display: none; position: absolute; margin: 0; width: 99px;
    background: green } nav:hover ul { display: block }"""
MENU = "<nav>Shop<ul><li>Hats</ul></nav>"
# It has something of all that reading and stitching change.
BUSY = f"""<style>{MENU_STYLE}
    @keyframes turn {{ to {{ rotate: 1turn }} }}
    #endless {{ animation: turn 9s infinite }} #long {{ animation: turn 900s }}
    #endless.off {{ animation-play-state: paused }} i {{ display: inline-block }}</style>
    <header style="position:sticky;top:0">Top</header><p style="position: fixed; right: 0">Chat</p>
    <i id=endless>a</i><i id=long>b</i><img src=gone.png alt=Gone><a href="">Here</a>
    <svg width=9 height=9></svg>{TALL}<div class=ad><input></div>{MENU}<p style="height: 99px">
    <script>heard = []
    for (const type of ["scroll", "blur", "mouseout", "animationend"])
      addEventListener(type, () => heard.push(type), false)</script>"""
STATE = """JSON.stringify([document.documentElement.outerHTML, scrollY, heard,
    document.activeElement.localName, document.adoptedStyleSheets.length,
    [...document.styleSheets[0].cssRules].map((each) => each.cssText),
    document.getAnimations().map((each) => [each.playState, each.playbackRate]),
    document.querySelector("svg").animationsPaused(), document.querySelector("ul").offsetWidth,
    Object.keys(window).filter((each) => each.startsWith("rendler"))])"""
FRAMES = "document.body.animate(null, 100).finished.then(() => 0)"


class Playwright:
    def __init__(self, tab):
        self.page, self.go, self.run, self.hover = tab, tab.goto, tab.evaluate, tab.hover


class Selenium:
    def __init__(self, driver):
        self.page, self.go = driver, driver.get

    def run(self, expression):
        return self.page.execute_script(f"return {expression}")

    def hover(self, selector):
        from selenium.webdriver import ActionChains

        element = self.page.find_element("css selector", selector)
        ActionChains(self.page, duration=0).move_to_element(element).perform()


@pytest.fixture(scope="module")
def playwright_browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def playwright(playwright_browser):
    with playwright_browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}) as tab:
        yield Playwright(tab)


@pytest.fixture(scope="module")
def selenium():
    from selenium import webdriver

    if not (program := shutil.which("chromedriver")):
        pytest.skip("it needs chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in ("--headless", "--no-sandbox", f"--window-size={WIDTH},{HEIGHT}"):
        options.add_argument(flag)
    # With the driver's path, Selenium does not look for one to download.
    service = webdriver.ChromeService(program, popen_kw={"start_new_session": True})
    with webdriver.Chrome(options, service) as driver:
        yield Selenium(driver)
    # The driver ends only the script that Debian's headless shell is started by.
    with contextlib.suppress(ProcessLookupError):
        os.killpg(service.process.pid, signal.SIGKILL)


@pytest.fixture(params=["playwright", "selenium"])
def library(request):
    return request.getfixturevalue(request.param)


def show(library, site, body, head=""):
    site.routes["/"] = page(body, head=head)
    library.go(site.url)
    return library.page


def green_pixels(capture):
    picture = opened(capture.screenshot())
    return sum(n for n, colour in picture.getcolors(1 << 24) if colour == GREEN)


def test_the_fixture_stores_a_baseline_and_then_fails_only_on_a_change(library, site, pytester):
    class Plugin:
        @pytest.fixture
        def tab(self):
            return library.page

    def run(colour, *flags):
        show(library, site, f'<h1 id="title" style="color: {colour}">Tickets</h1>')
        return pytester.runpytest_inprocess(*flags, plugins=[Plugin()])

    pytester.makepyfile(test_shop="def test_home(tab, rendler_check): rendler_check(tab)")
    written = run("black", "--rendler-update")
    written.assert_outcomes(passed=1)
    written.stdout.fnmatch_lines(["*wrote: 1*", "*/rendler-baselines/test_shop/test_home/page@*"])
    run("black").assert_outcomes(passed=1)
    changed = run("#c00")
    changed.assert_outcomes(failed=1)
    changed.stdout.fnmatch_lines(["*color: *Tickets*#cc0000*", "*#title", "*Diff: */diff.png"])
    assert len(list(pytester.path.glob("rendler-failures/test_shop/test_home/*/*.png"))) == 2


def test_the_capture_has_the_hovered_menu_and_the_page_is_left_as_it_was(library, site):
    tab = show(library, site, BUSY)
    library.run("document.querySelector('input').focus()")
    library.hover("nav")
    library.run(f"{FRAMES}.then(() => heard = [])")
    before = library.run(STATE)
    capture = rendler.capture(tab, hide=".ad")
    assert green_pixels(capture) > 1000
    assert "Hats" in capture.text()
    library.run(FRAMES)
    assert library.run(STATE) == before
    assert library.run("long.getAnimations()[0].currentTime") < 100_000
    paused = "(endless.className = 'off', endless.getAnimations()[0].playState)"
    assert library.run(paused) == "paused"


def test_a_frame_of_another_origin_is_read_and_left_as_it_was(library, site, other_site):
    other_site.routes["/"] = page("Pay now <img src=gone.png alt=Card>")
    tab = show(library, site, f'<iframe src="{other_site.url}"></iframe>')
    if isinstance(library, Selenium):
        tab.switch_to.frame(0)
    assert "Pay now" in rendler.capture(tab).text()
    run = library.run if isinstance(library, Selenium) else tab.frames[1].evaluate
    assert run("document.images[0].outerHTML") == '<img src="gone.png" alt="Card">'


def test_a_menu_stays_open_whose_stylesheet_cannot_be_read(playwright, site, other_site):
    other_site.routes["/a.css"] = Answer(MENU_STYLE, type="text/css")
    link = f'<link rel=stylesheet href="{other_site.url}/a.css">'
    tab = show(playwright, site, f'{TALL}{MENU}<p style="height: 99px">', link)
    tab.hover("nav")
    assert green_pixels(rendler.capture(tab)) > 1000


def test_a_popup_stays_in_sight_that_a_script_moves_after_its_anchor(playwright, site):
    popup = '<p id=popup style="position:fixed; top:50px; width:99px; background:green">Hats</p>'
    follow = """<script>scrollTo(0, 400); new IntersectionObserver(() =>
        popup.style.top = `${anchor.getBoundingClientRect().bottom}px`).observe(anchor)</script>"""
    tab = show(playwright, site, f"{TALL}<p id=anchor>Shop</p>{popup}{TALL}{follow}")
    assert green_pixels(rendler.capture(tab)) > 1000
    assert tab.evaluate("popup.getBoundingClientRect().top") < 100


def test_a_pane_that_scrolls_is_captured_whole_and_keeps_its_place(playwright, site):
    end = '<p style="background: green">End</p>'
    pane = f'<main style="position:fixed;inset:0;overflow:auto">{TALL}{end}</main>'
    playwright.page.clock.pause_at(4_000_000_000)  # A capture must need no timer.
    tab = show(playwright, site, pane)
    tab.evaluate("document.querySelector('main').scrollTop = 50")
    before = tab.content()
    assert green_pixels(rendler.capture(tab)) > 1000
    assert (tab.content(), tab.evaluate("document.querySelector('main').scrollTop")) == (before, 50)


def test_what_never_stands_still_is_left_out_and_the_rest_is_judged(playwright, site, monkeypatch):
    monkeypatch.setattr(capturing, "MAX_TAKES", 3)
    ticker = "<p id=n></p><script>setInterval(() => n.textContent = Date.now(), 10)</script>"
    words = "<p>Trains leave from the north hall every ten minutes, all day long.</p>" * 4
    before = rendler.capture(show(playwright, site, f"<h1>Tickets</h1>{words}{ticker}"))
    playwright.run("document.querySelector('h1').style.color = 'red'")
    comparison = rendler.compare(before, playwright.page)
    assert [each.selector for each in comparison.findings] == ["body > h1"]
    assert comparison.masks


def test_an_image_that_is_still_loading_leaves_the_page_unchecked(playwright, site):
    site.routes["/slow.png"] = Answer(delay=30)
    tab = show(playwright, site, "<p>Tickets</p>")
    tab.evaluate("document.body.innerHTML += '<img src=slow.png width=9 height=9>'")
    capture = rendler.capture(tab, timeout=0.1)
    comparison = rendler.compare(capture, capture)
    assert comparison.verdict == "unchecked"
    assert "slow.png did not arrive" in comparison.reason


def test_a_stylesheet_that_fails_is_named_under_a_strict_policy(playwright, site):
    site.routes["/a.css"] = Answer("h1 { color: red }", type="text/css")
    head = """<meta http-equiv=Content-Security-Policy content="default-src 'self'">
        <link rel=stylesheet href=a.css>"""
    before = rendler.capture(show(playwright, site, "<h1>Tickets</h1>", head))
    del site.routes["/a.css"]
    playwright.page.reload()
    assert "a.css fails" in str(rendler.compare(before, playwright.page))


def test_a_page_of_which_a_phone_shows_only_a_part_is_refused(playwright_browser):
    phone = {"viewport": {"width": 300, "height": 400}, "is_mobile": True}
    with playwright_browser.new_page(**phone) as tab:
        tag = '<meta name=viewport content="width=device-width, initial-scale=1">'
        tab.set_content(page('<p style="width: 600px">Hats</p>', head=tag))
        with pytest.raises(rendler.RendlerError, match="too wide for the emulated device"):
            rendler.capture(tab)


def test_a_closed_page_gives_rendlers_own_error(playwright):
    playwright.page.close()
    with pytest.raises(rendler.RendlerError, match=r"could not capture the page: .*closed"):
        rendler.capture(playwright.page)


def test_playwrights_async_api_is_refused_by_name():
    from playwright.async_api import async_playwright

    async def capture():
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=CHROMIUM)
            rendler.capture(await browser.new_page())

    with ThreadPoolExecutor() as pool, pytest.raises(rendler.InputError, match="async API"):
        pool.submit(asyncio.run, capture()).result()
