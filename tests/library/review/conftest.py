import pytest

from rendler.model.findings import Scores
from rendler.model.views import LOCAL_BROWSERS, BrowserType
from tests.support.results import Result, finding, run_of
from tests.support.reviewing import Tab, browsers, reviewing

FOOTER = finding("The footer is red.", group="footer", severity=0.3)
TABLE = finding("The table is cut off.", "clipped", "table", 0.8, "table")


@pytest.fixture
def folder(tmp_path):
    return run_of(
        tmp_path / "run",
        Result("", title="Home", links=("http://site.test/gone",)),
        Result("a", (FOOTER,), title="Äpfel", scores=Scores(0.7, 0.9, 0.7)),
        Result("b", (TABLE, FOOTER), scores=Scores(0.8, 0.4, 0.1)),
        Result("gone", error="The server answered 404 Not Found."),
        Result("file.pdf", skipped="It is a download, not a page."),
        Result("caf%C3%A9", (FOOTER,), scores=Scores(0.6, None, 0.7)),
    )


@pytest.fixture
def client(folder):
    with reviewing(folder) as made:
        yield made


@pytest.fixture(scope="package")
def session_of():
    with browsers() as made:
        yield made


@pytest.fixture
def session(session_of):
    return session_of(BrowserType.CHROMIUM)


@pytest.fixture
def tab(session):
    yield Tab(session)
    session.close_tab()


@pytest.fixture(params=LOCAL_BROWSERS)
def any_tab(request, session_of):
    tab = Tab(session_of(request.param))
    yield tab
    tab.session.close_tab()
