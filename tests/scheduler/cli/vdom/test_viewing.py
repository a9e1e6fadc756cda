import contextlib
import json
import re
import shlex
import sys

import pytest

from rendler.browser.capture.renderer import Renderer
from rendler.browser.capture.settle import Settler
from rendler.model.plan import RenderOptions
from rendler.model.views import USUAL_BROWSERS, Browser, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from tests.support.command import ROOT
from tests.support.site import page

NASTY = "</script><img src=/stolen onerror=alert(1)>"
PROSE = f"<p>{'A sentence of the story goes on and on. ' * 12}</p>"
POST = page(
    f'<nav>{"<a href=#>Menu item</a> " * 30}</nav><div style="display: flex; gap: 20px">'
    f'<aside style="width: 150px; flex: none">{"Side words. " * 20}</aside>'
    f'<div id="story"><h1 title="{NASTY}">Headline</h1>{PROSE * 4}</div></div>'
    f"<footer>{'Small print. ' * 30}</footer>",
    title=NASTY.replace("<", "&lt;"),
)
HELPERS = """
const $ = (css) => document.querySelector(css);
const fire = (target, type, x, y) =>
  target.dispatchEvent(new MouseEvent(type, {clientX: x, clientY: y, bubbles: true}));
const key = (key) => $('#tree').dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
const onSheet = (css) => {
  const [box, sheet] = [$(css).getBoundingClientRect(), $('#sheet').getBoundingClientRect()];
  return [box.x - sheet.x, box.y - sheet.y, box.width, box.height].map(Math.round);
};
const pointAt = (type, x, y) => {
  const {left, top} = $('#sheet').getBoundingClientRect();
  fire($('#sheet'), type, left + x, top + y);
};
const row = (text) => [...$('#tree').children].find((each) => each.textContent === text);
"""


@pytest.fixture(params=USUAL_BROWSERS)
def visit(request, other_site):
    """Opens a viewer's page in a real browser, and gives a way to run scripts in it."""

    def visit(path):
        other_site.routes["/"] = path.read_text()
        session = renderer.warm_up(RenderOptions())
        session.connection.allow(120)
        session.open_tab(Viewport(2200, 900), RenderOptions(is_interactive=True))
        session.navigate(other_site.url)
        Settler(session, other_site.url, RenderOptions()).settle()
        wrapped = "(() => {{ {} return JSON.stringify(({}) ?? null) }})()".format
        return lambda code: json.loads(session.evaluate(wrapped(HELPERS, code), isolated=False))

    browser = Browser(request.param, request.param)
    with (
        contextlib.closing(Proxy(LiveWeb())) as proxy,
        contextlib.closing(Renderer(browser, proxy)) as renderer,
    ):
        yield visit
    assert other_site.paths() == ["/"]


def test_the_extractor_of_the_docs_and_pointing_at_either_side(rendler, site, visit):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/vdom.md").read_text(), re.DOTALL)[1]
    assert len(code.splitlines()) <= 20
    (rendler.folder / "article.py").write_text(code)
    site.routes["/"] = POST
    command = f"{shlex.quote(sys.executable)} article.py"
    rendler("vdom", "--view", site.url, "--extractor", command, "--output", "view.html")
    run = visit(rendler.folder / "view.html")

    assert run("$('h1').textContent") == NASTY
    assert run("$('#screenshot').naturalWidth") == 1280
    assert run("$('#marks span').textContent").endswith("DIV#story")
    assert run("$('#summary').textContent").startswith("HeadlineA sentence")
    x, y, w, h = story = run("onSheet('#marks > div')")
    assert (x, w) == (178, 1094)

    run(f"pointAt('mousemove', {x + 900}, {y + 30})")
    assert run("$('#tree .pointed').textContent") == "H1"
    details = run("$('#attributes').innerText")
    assert re.search(r"fontSize\s+32px", details)
    assert NASTY in details

    run(f"pointAt('click', {x + 900}, {y + 30})")
    run("fire(row('DIV#story'), 'mousemove', 0, 0)")
    assert (run("onSheet('#pointed')"), run("$('#name').textContent")) == (story, "DIV#story")
    run("[key('ArrowDown'), key('ArrowRight'), key('ArrowRight')]")
    assert run("$('[aria-selected]').textContent").startswith('"A sentence')
    assert y < run("onSheet('#pinned')")[1] < y + h


@pytest.mark.parametrize("visit", USUAL_BROWSERS[:1], indirect=True)
def test_a_bare_dump_is_drawn(rendler, visit):
    box = 'DIV id="b" x=10 y=20 w=100 h=50 backgroundColor="rgb(0, 255, 0)" {\n}\n'
    (rendler.folder / "a.dom").write_text(
        f"window {{\ndocument {{\nBODY w=500 h=99 {{\n{box}}}\n}}\n}}\n"
    )
    run = visit(rendler.folder / rendler("vdom", "--view", "a.dom").stdout.strip())
    assert run("[...$('canvas').getContext('2d').getImageData(50, 40, 1, 1).data]") == [
        0,
        255,
        0,
        255,
    ]
    run("pointAt('mousemove', 50, 40)")
    assert run("$('#name').textContent") == "DIV#b"


def test_a_runs_dump_gets_its_picture_and_a_bad_extractor_its_reason(rendler, site):
    site.routes["/"] = page("Hello")
    (capture,) = rendler.run(site.url, "--browser", "chromium")["/"]["captures"]
    view = ["vdom", "--view", f"run/{capture['vdom']}", "--output", "-"]
    assert "data:image/png;base64,iVBOR" in rendler(*view).stdout
    failures = {
        "no-such-program": (2, "cannot start"),
        "false": (3, "exited with status 1"),
        "true": (3, "wrote no result"),
        """sh -c 'echo {\\"groups\\": [[{\\"x\\": 1}]]} > "$0.res"'""": (
            2,
            "missing required field `y`",
        ),
    }
    for command, (status, reason) in failures.items():
        assert reason in rendler.refusal(*view, "--extractor", command, status=status)
