"""The replay loads a page as the analysis did, and says what became of that page's requests."""

import contextlib
import json

import pytest

from rendler.archive.indexing import build_index
from rendler.archive.replay import Archives
from rendler.model.captures import Resource, Visit
from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Crawl, Page
from rendler.model.plan import ArchiveFiles, Plan, RenderOptions, Route
from rendler.model.views import ColorScheme, Device, Side, View, Viewport
from rendler.net.upstream import Request
from rendler.review.replay_requests import Counts, ReplayRequests
from rendler.review.replay_target import target_of
from rendler.store.run import Run
from rendler.store.writer import RunWriter
from tests.library.review.test_replay import place
from tests.support import warcs
from tests.support.reviewing import Tab, reviewing
from tests.support.site import page

HOME = "http://archived.test/"  # Chromium caches nothing from a host whose certificate is ours.
PHONE = Viewport(360, 640, Device("phone", 2, "Android Mobile"))
VIEWS = (
    View(locale="fr-FR"),
    View(viewport=PHONE, locale="de-CH"),
    View(viewport=PHONE, locale="de"),
)
DESKTOP, _, GERMAN = VIEWS
CLOCK = 1_600_000_000
RENDER = RenderOptions(color_scheme=ColorScheme.DARK, route=Route(blocked=("/advert",)))
LINK = '<a href="/%s" style="position: fixed; inset: 200px 0 auto; height: 100px"></a>'
# It has no viewport tag, so a phone shrinks it. What it asks for tells how it was loaded.
FIRST = f"""{LINK % "second"}<div style="height: 9000px"></div><script>
  history.replaceState(null, "", "?renamed");
  const facts = [navigator.language, matchMedia("(prefers-color-scheme: dark)").matches,
    screen.width, screen.height, devicePixelRatio, navigator.maxTouchPoints > 0,
    new Date().getUTCFullYear(), Math.random().toFixed(3)];
  fetch("/facts/" + facts.join("_"));
  onscrollend = () => scrollY > 100 && fetch("/scrolled");
  onpagehide = () => navigator.sendBeacon("/left");
</script>"""
PRELOAD = {"Link": "</early.css>; rel=preload; as=style"}
SHARED = '<script src="/shared.js?_=1700000000001"></script><img src="/advert.png">'


@pytest.fixture
def folder(tmp_path):
    """Each view has a visit of its own to each page, as in a recording."""
    cached = {"headers": {"Cache-Control": "max-age=9999"}}
    records = [warcs.response(f"{HOME}shared.js?_=1700000000000", "", "text/javascript", **cached)]
    visits = {"": {}, "second": {}}
    for path, body in zip(visits, (FIRST, '<img src="/{}.png">'), strict=True):
        for view in VIEWS:
            name, time = path + view.locale, warcs.TIME + len(records)
            markup = page(SHARED + body.replace("{}", view.locale))
            facts = {"time": time, "page_id": name, "headers": PRELOAD if path else {}}
            records.append(warcs.response(HOME + path, markup, **facts))
            visits[path][view.label] = Visit("index", time, name, seed=7, clock=CLOCK)
    warc = warcs.write_warc(tmp_path / "site.warc.gz", *records)
    plan = Plan(
        views=VIEWS, archives={Side.SUBJECT: ArchiveFiles((str(warc),), "index")}, render=RENDER
    )
    pages = [Page(number, HOME + path) for number, path in enumerate(visits)]
    failed = (Resource(f"{HOME}refused.js", "script", None, "no answer"),)
    with RunWriter.create(tmp_path / "run", plan, pages) as run, run.transaction():
        for each, own in zip(pages, visits.values(), strict=True):
            run.add_crawl(each.id, Side.SUBJECT, Crawl(url=each.url, visits=own, resources=failed))
            run.add_outcome(each.id, Outcome(Verdict.CLEAN))
    build_index([warc], tmp_path / "run/index")
    return tmp_path / "run"


@pytest.fixture
def requests(folder):
    with Run(folder) as run:
        target = target_of(run, run.record(run.page(0)), GERMAN.label)
    with contextlib.closing(Archives(folder, [target.archive])) as archives:
        yield ReplayRequests(archives.ask, target)


def get(requests, url):
    return b"".join(requests.respond(Request("GET", url, [], b"")).body).decode()


def test_only_what_the_analysis_would_hold_against_the_archive_counts_as_missing(requests):
    tracker = "https://www.google-analytics.com/analytics.js"
    for path in ("", "refused.js", "shared.js?_=1700000000002", "lost.css", "favicon.ico"):
        get(requests, HOME + path)
    get(requests, tracker)
    listed = (
        ("missing", f"{HOME}lost.css"),
        ("loose", f"{HOME}shared.js?_=1700000000002"),
        ("failed in the crawl too", f"{HOME}refused.js"),
        ("tracker", tracker),
    )
    assert requests.counts(HOME) == Counts(total=5, missing=1, loose=1, listed=listed)


def test_a_long_list_of_requests_is_cut_but_its_counts_are_not(requests):
    for number in range(250):
        get(requests, f"{HOME}{number}.png")
    counts = requests.counts(HOME)
    assert (counts.total, counts.missing, len(counts.listed)) == (250, 250, 200)


def test_a_page_behind_a_redirect_is_answered_from_its_own_visit_in_this_view(requests):
    requests.on_navigation(f"{HOME}old", is_redirect=False)
    requests.on_navigation(f"{HOME}second", is_redirect=True)
    assert "/de.png" in get(requests, f"{HOME}second")


def test_a_download_leaves_the_pages_counts_running(requests):
    get(requests, f"{HOME}before.png")
    requests.on_navigation(f"{HOME}file.zip", is_redirect=False)
    requests.on_request(f"{HOME}after.png")
    get(requests, f"{HOME}after.png")
    assert requests.counts(HOME).missing == 2


def touch(tab, *points):
    """One finger, at places in the replay's window."""
    start, *moves = ([dict(zip("xy", place(tab, *each), strict=True))] for each in points)
    for kind, at in [("Start", start), *(("Move", each) for each in moves), ("End", [])]:
        tab.call("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=at)


def lists(tab, *remarks):
    listed = "all('#requests li').map((x) => x.textContent).sort()"
    expected = json.dumps(sorted(each.replace(" ", HOME) for each in remarks))
    tab.wait(f"String({listed}) === String({expected})")


@pytest.mark.parametrize(
    ("view", "facts", "link"),
    [
        (DESKTOP, "fr-FR_true_1280_800_1_false_2020_0.137", 250),
        (GERMAN, "de_true_360_640_2_true_2020_0.137", 250 * 360 / 980),
    ],
    ids=["desktop", "phone"],
)
def test_a_view_is_replayed_as_analysed_and_a_finger_scrolls_it_and_follows_a_link(
    folder, session, view, facts, link
):
    loose, first = "loose shared.js?_=1700000000001", f"missing facts/{facts}"
    with reviewing(folder) as client, contextlib.ExitStack() as stack:
        tab = Tab(session, PHONE)
        stack.callback(session.close_tab)
        tab.open(f"{client.url}/pages/0?tab=replay&view={view.label}")
        lists(tab, first, loose)
        tab.wait("!$('#screen').hidden && $('#address').textContent.endsWith('?renamed')")
        assert tab("$('#elsewhere').hidden")
        touch(tab, (100, 600), (100, 500), (100, 350))
        lists(tab, first, loose, "missing scrolled")

        touch(tab, (100, link))
        lists(tab, f"missing {view.locale}.png", "missing early.css", loose)
        counts = tab("$('#requests summary').innerText")
        assert counts.split() == ["4", "requests", "2", "missing", "1", "loose"]
        assert "Approve, Reject and notes still mean the first: /" in tab(
            "$('#elsewhere').innerText"
        )
        assert tab("$('#review-this').pathname") == "/pages/1"
        tab.click("#elsewhere [data-go=start]")
        lists(tab, first, loose)
        tab.wait("$('#elsewhere').hidden")
