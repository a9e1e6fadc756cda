"""Keys, drafts, Back and the graph in each browser, with a server that is slow or is restarted."""

import contextlib
import threading

import pytest
from starlette.concurrency import run_in_threadpool

from rendler.net.serving import Server
from rendler.review.app import review_app
from rendler.review.state import ReviewState
from tests.library.review.conftest import FOOTER
from tests.support.results import Result, add_result, begin_run, finding, run_of
from tests.support.reviewing import Client

SETTLED = "!isSaving && !isBetweenPages"
POLL = "await inTurn(poll)"


class Network:
    """A review's address, whose answers can be held back, and which can be given to another run."""

    def __init__(self, folder):
        self._is_open = threading.Event()
        self._is_open.set()
        self.restart(folder)

    def restart(self, folder):
        self._app = review_app(ReviewState(folder, "reviewer"), None)

    async def __call__(self, scope, receive, send):
        await run_in_threadpool(self._is_open.wait, 60)
        await self._app(scope, receive, send)

    @contextlib.contextmanager
    def held(self):
        self._is_open.clear()
        try:
            yield
        finally:
            self._is_open.set()


@pytest.fixture
def network(folder):
    network = Network(folder)
    with contextlib.closing(Server(network, "127.0.0.1", 0, None)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        network.client = Client(server.port)
        yield network


def decided(client):
    return [client.listed(review=each, sort="discovery") for each in ("approved", "rejected")]


def test_keys_act_on_what_is_shown_however_slow_the_answers_are(network, any_tab):
    tab, client = any_tab, network.client
    tab.open(f"{client.url}/pages/2?sort=approval")
    # In one go, since a pause would end the typing.
    tab("""[..."was a"].map((key) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""")
    assert not tab("isSaving")
    with network.held():
        tab.press("Escape", "r", "n", *"a row", "Escape", "j", "a", "n", *"a r")
    tab.wait(f"location.pathname === '/pages/1' && {SETTLED}")
    tab.press("u")
    assert tab("$('#note').value") == "a ru"
    assert decided(client) == [[], [2]]

    with network.held():
        tab.press("Control+Enter", "a", "a", "r", "u", "u", "k")
    tab.wait(f"location.pathname === '/pages/2' && {SETTLED}")
    assert tab("$('#note').value") == "a row"
    assert (decided(client), client.listed(review="commented")) == ([[1], [2]], [1])

    tab.press("u", "u", "j")
    tab.wait(f"location.pathname === '/pages/1' && {SETTLED}")
    assert (tab("$('#note').value"), client.listed(review="commented")) == ("a ru", [])

    client.post("/pages/1/decision", choice="approve")
    tab.open(f"{client.url}/pages?sort=approval&q=footer+color")
    rows = "all('tr[data-item]').map((row) => row.id).join()"
    tab.press("/", "Escape", "j", "j", "a")
    tab.wait(f"{SETTLED} && $('#row-5 .state.approved')")
    assert tab(f"[$('#search').value, {rows}]") == ["footer color", "row-2,row-5,row-1"]
    with network.held():
        tab.press("j", "r", "k", "k", "a")
    tab.wait(SETTLED)
    assert decided(client) == [[2, 5], [1]]


def test_a_tab_stays_with_what_it_shows_as_analyses_and_runs_come(folder, network, any_tab):
    tab, client = any_tab, network.client
    tab.open(f"{client.url}/pages/1?verdict=differ")
    tab.press("n", *"so")
    results = [
        Result("", (FOOTER,), links=("http://site.test/a",)),
        Result("a", (finding("New."),)),
    ]
    with begin_run(folder, results) as run:
        tab(POLL)
        tab.press(*" far", "Escape")
        assert tab("[$('#note').value, $('#analysis').value]") == ["so far", "1"]
        assert "analysis=1" in tab("$('#tab-text').href")

        tab("($('#analysis').value = 2, $('#analysis').form.requestSubmit())")
        tab.wait("location.search === '?verdict=differ&analysis=2' && $('body.waiting')")
        tab.back()
        assert (
            tab.wait("$('#note') && $('#analysis').value === '1' && $('#note').value") == "so far"
        )

        with run.transaction():
            add_result(run, 0, results[0])
        tab.open(f"{client.url}/graph")
        tab.wait("$('#canvas a')")
        tab.press("+", "ArrowRight")
        view = tab("$('#canvas svg').getAttribute('viewBox')")
        with run.transaction():
            add_result(run, 1, results[1])
    tab(POLL)
    tab.wait("all('#canvas a').length === 2")
    tab(
        "$('#canvas a[href^=\"/pages/1\"]').dispatchEvent(new MouseEvent('click', {bubbles: true}))"
    )
    tab.wait("$('#findings')?.textContent.includes('New.')")

    network.restart(run_of(folder.with_name("newer"), Result(""), Result("b", (FOOTER,))))
    tab(POLL)
    tab.press("a", "k")
    tab.wait(f"{SETTLED} && $('#trouble').innerText.includes('another run')")
    assert tab("[location.pathname, $('.approve').ariaPressed]") == ["/pages/1", "false"]
    assert decided(client) == [[], []]

    network.restart(folder)
    tab.back()
    assert tab.wait("$('#canvas svg')?.getAttribute('viewBox')") == view
