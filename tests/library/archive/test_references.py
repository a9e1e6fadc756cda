"""The window in which another crawler took a screenshot, told from its size."""

import pytest
from PIL import Image

from rendler.archive.index import Stored
from rendler.archive.references import choose
from rendler.model.plan import RenderOptions
from rendler.model.views import Scrollbars, View, Viewport
from tests.support.pictures import png

VIEW = {"view": (1920, 1080)}


def chosen(sizes, given=None):
    pictures = {role: lambda size=size: png(Image.new("1", size)) for role, size in sizes.items()}
    view = View(viewport=given or Viewport())
    return choose(Stored(pictures, None, None, []), view, RenderOptions(), any_size=not given)


@pytest.mark.parametrize(
    ("sizes", "window", "scrollbars"),
    [
        (VIEW, "1920x1080", Scrollbars.SHOWN),
        (VIEW | {"fullPage": (1905, 3000)}, "1920x1080", Scrollbars.SHOWN),
        (VIEW | {"fullPageFinal": (1905, 3000)}, "1920x1080", Scrollbars.HIDDEN_BY_IT),
        (VIEW | {"fullPageFinal": (2500, 1065)}, "1920x1080", Scrollbars.HIDDEN_BY_IT),
        ({"fullPage": (1345, 3000)}, "1360x1020", Scrollbars.HIDDEN_BY_IT),
        ({"fullPage": (1330, 3000)}, "1360x1020", Scrollbars.HIDDEN_BY_IT),
        ({"fullPage": (1360, 1020)}, "1360x1020", Scrollbars.HIDDEN_BY_IT),
        ({"fullPage": (2500, 3000)}, "1360x1020", Scrollbars.HIDDEN_BY_IT),
        ({"fullPage": (1905, 3000)}, "1920x1080", Scrollbars.HIDDEN_BY_IT),  # after a thumbnail
        ({"fullPage": (1265, 3000)}, "1280x1020", Scrollbars.HIDDEN_BY_IT),
        (
            {"fullPage": (1345, 3000), "fullPageFinal": (1360, 3000)},
            "1360x1020",
            Scrollbars.HIDDEN_BEFORE,
        ),
        ({"scoop": (1600, 3000)}, "1600x900", Scrollbars.NONE),
        ({"scoop": (2500, 900)}, "1600x900", Scrollbars.NONE),
    ],
)
def test_the_replay_gets_the_crawlers_window(sizes, window, scrollbars):
    screenshot = chosen(sizes)
    assert (str(screenshot.viewport), screenshot.scrollbars) == (window, scrollbars)


def test_a_given_viewport_takes_a_screenshot_that_lacks_only_its_scrollbar():
    assert chosen({"fullPage": (1585, 3000)}, Viewport(1600, 900)).viewport == Viewport(1600, 900)
    assert chosen({"fullPage": (1345, 3000)}, Viewport(1600, 900)) is None
