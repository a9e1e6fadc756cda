"""A request is waited for as long as --timeout allows, and a long poll only until it is known."""

import itertools

import pytest

from rendler.browser.capture.waits import Waits
from rendler.browser.drivers.traffic import Exchange
from rendler.common.errors import PageError
from rendler.model.captures import STILL_OPEN, Resource
from rendler.model.views import BrowserType
from tests.support.site import Answer, page

SHOW = "const show = async (...x) => (out.textContent += await (await fetch(...x)).text());"


def fetching(script, body=""):
    return page(f"{body}<p id=out></p><script>{SHOW} {script}</script>")


def test_a_request_that_is_made_again_and_again_is_waited_for(render, site):
    delays = itertools.chain([0] * 4, [1.5])
    site.routes["/graphql"] = lambda _: Answer(
        "x", headers={"Connection": "close"}, delay=next(delays)
    )
    script = (
        "(async () => { for (let n = 0; n < 5; n++) await show('/graphql', {method: 'POST'}) })()"
    )
    assert render(fetching(script)).text == "xxxxx"


def test_a_long_poll_is_listed_and_is_not_waited_for_once_it_is_known(render, site):
    site.routes |= {f"/poll?since={n}": Answer(delay=999) for n in (1, 2)}
    late = "setTimeout(() => out.append('late'), 3000)"
    first = render(fetching(f"show('/poll?since=1'); {late}"), timeout=3)
    assert (first.text, first.unfinished) == ("late", None)
    assert first.resources[-1] == Resource(f"{site.url}/poll?since=1", "fetch", None, STILL_OPEN)
    assert list(first.slow_requests.values()) == [True]

    markup = fetching(f"show('/poll?since=2'); {late}")
    later = render(markup, long_polls=first.slow_requests, timeout=9999)
    assert (later.text, later.resources[-1].error) == ("late", STILL_OPEN)


def test_a_page_that_still_says_loading_is_unfinished(render_in, site):
    site.routes["/orders"] = Answer(delay=999)
    markup = fetching("show('/orders')", "<h1>Orders</h1><p>Loading orders…</p>")
    rendering = render_in(BrowserType.CHROMIUM, markup, timeout=2)
    assert rendering.unfinished.text == f"{site.url}/orders did not arrive in 2 s (see --timeout)"
    assert rendering.slow_requests == {}


def test_what_was_taken_for_a_long_poll_is_waited_for_beside_a_spinner(render_in, site):
    site.routes["/orders"] = Answer("arrived", delay=2.5)
    markup = fetching("show('/orders').then(() => busy.remove())", "<progress id=busy></progress>")
    rendering = render_in(BrowserType.CHROMIUM, markup, long_polls=["orders"])
    assert (rendering.text, rendering.unfinished) == ("arrived", None)


def test_a_page_whose_own_script_never_arrives_is_an_error(render_in, site):
    site.routes["/app.js"] = Answer(delay=999)
    with pytest.raises(PageError, match=r"The script .*/app.js did not arrive in 2 s"):
        render_in(BrowserType.CHROMIUM, page("Shop<script async src=/app.js></script>"), timeout=2)


def after(*steps):
    """Each is a path, the seconds for which it is open, and the page's time then."""
    waits = Waits("http://a.test/page", 30)
    for path, seconds, page_time in steps:
        waits.note([Exchange(f"http://a.test/{path}", "fetch")], seconds, page_time)
    return waits.slow_requests()


def test_which_slow_requests_are_long_polls():
    assert after(("fast", 0.3, 0), ("slow", 12, 0)) == {"slow": False}
    assert after(("poll?n=1", 25, 0), ("poll?n=2", 5, 100)) == {"poll?n=*": True}
    assert list(after(("item?id=7&t=x&v=12", 30, 0))) == ["item?id=7&t=*&v=*"]
    assert after(("api", 15, 0), ("api", 15, 3000)) == {"api": False}
    assert after(("api?op=poll", 30, 0), ("api?op=orders", 3, 0)) == {
        "api?op=poll": True,
        "api?op=orders": False,
    }
