import json

import pytest

from rendler.model.devices import DEVICES
from tests.library.faults.pages import FAULTY, WORDS
from tests.support.pictures import opened

_PHONE = DEVICES["iphone-15"]
_FACTS = """<p id=facts></p><script>facts.textContent = JSON.stringify([innerWidth, screen.width,
  devicePixelRatio, navigator.maxTouchPoints > 0, matchMedia("(hover: none)").matches,
  matchMedia("(pointer: coarse)").matches])</script>"""


@pytest.mark.parametrize(("name", "agent"), [("iphone-15", "iPhone"), ("pixel-8", "Android")])
def test_a_page_takes_the_browser_for_the_device(capture, blobs, site, name, agent):
    viewport = DEVICES[name]
    image = '<img src="/one.png" srcset="/one.png 1x, /photo.png 3x">'
    # A tab that closes stops emulating, and may still ask for the 1x image as it goes.
    result = capture(_FACTS + image, viewport=viewport, reuses_tab=True)
    facts = [viewport.width, viewport.width, viewport.device.pixel_ratio, True, True, True]
    assert json.loads(blobs.get(result.text)) == facts
    assert [each.path for each in site.visits] == ["/", "/photo.png"]
    assert agent in site.visits[0].headers["User-Agent"]
    assert opened(blobs.get(result.image)).size == (viewport.width, viewport.height)
    assert result.faults == ()


def test_a_page_without_a_viewport_tag_is_shrunk_and_the_next_page_is_not(capture, blobs):
    shrunk = capture(WORDS, viewport=_PHONE, head="", reuses_tab=True)
    assert [(each.rule, each.widths) for each in shrunk.faults] == [("no-viewport-tag", (393, 393))]
    assert opened(blobs.get(shrunk.image)).width == 980
    after = capture(WORDS, viewport=_PHONE, reuses_tab=True)
    assert opened(blobs.get(after.image)).width == 393


@pytest.mark.parametrize("name", ["a wide box", "a heading under the fixed header", "pale words"])
def test_faults_are_found_on_a_device(capture, name):
    rule, body = FAULTY[name]
    assert [each.rule for each in capture(body, viewport=_PHONE).faults] == [rule]
