"""Archived pages in real browsers."""

import contextlib
import gzip
import itertools
import socket
from datetime import UTC, datetime

import brotlicffi
import pytest

from rendler.archive.indexing import build_index
from rendler.archive.replay import Archives
from rendler.common.errors import PageError
from rendler.model.captures import Visit
from rendler.model.plan import ArchiveFiles, RenderOptions, Route
from rendler.model.views import LOCAL_BROWSERS, Browser, View
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask
from rendler_executors.render import RenderExecutor
from tests.support.site import page
from tests.support.warcs import TIME, post, redirect, response, write_warc

pytestmark = pytest.mark.slow

A = "https://www65.a.test/"
SCRIPT = "text/javascript"


class Player:
    def __init__(self, folder, engine):
        self.folder, self.view, self.blobs = (
            folder,
            View(Browser(engine, engine)),
            BlobFolder(folder),
        )
        self.numbers = itertools.count()
        self.executor = RenderExecutor(
            self.blobs, Folders.local({}), lambda x: self.archives.ask(x)
        )

    def __call__(self, *records, url=A, seed=1, clock=TIME, **options):
        name = f"{next(self.numbers)}.sqlite"
        warc = write_warc(self.folder / f"{name}.warc", *records)
        build_index([warc], self.folder / name)
        self.archives = Archives(self.folder, [ArchiveFiles((str(warc),), name)])
        options = RenderOptions(seed=seed, clock=clock, is_replay=True, **options)
        with contextlib.closing(self.archives):
            self.result = self.executor.run(
                RenderTask("0-rndr", url, self.view, options, Visit(name, TIME))
            )
        self.matches = {each.url.removeprefix(A): each.match for each in self.result.resources}
        return self.blobs.get(self.result.text).decode()


@pytest.fixture(scope="module", params=LOCAL_BROWSERS)
def replay(request, tmp_path_factory):
    player = Player(tmp_path_factory.mktemp("replay"), request.param)
    with contextlib.closing(player.executor):
        yield player


def saying(expression):
    """A page that shows what the expression gives or promises."""
    return page(f"<script>(async () => document.body.append(await ({expression})))()</script>")


def test_nothing_reaches_a_server_or_a_port_of_this_machine(replay):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
    ):
        datagrams.bind(("127.0.0.1", 0))
        here, udp = (f"127.0.0.1:{each.getsockname()[1]}" for each in (listener, datagrams))
        named = here.replace("127.0.0.1", "localhost")
        kinds = "prefetch preconnect dns-prefetch prerender preload modulepreload stylesheet icon"
        markup = "".join(
            f'<link rel={x} as=script href="http://{here}/{x}">' for x in kinds.split()
        )
        markup += f"""<img src="https://{named}/a.png"><iframe src="http://{named}/frame"></iframe>
        <script type=speculationrules>{{"prefetch": [{{"urls": ["http://{here}/next"]}}]}}</script>
        <script>
        for (const url of ["ws://{here}/", "wss://{named}/"]) new WebSocket(url);
        new EventSource("/events"); new Worker("/worker.js"); new SharedWorker("/worker.js");
        navigator.serviceWorker.register("/worker.js?service");
        navigator.sendBeacon("/beacon"); onpagehide = () => navigator.sendBeacon("/late");
        const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:{udp}"}},
            {{urls: "turn:{here}?transport=tcp", username: "a", credential: "b"}}]}});
        peer.createDataChannel("x"); peer.setLocalDescription();
        try {{ new WebTransport("https://{udp}/").ready.catch(() => 0) }} catch {{}}
        </script>"""
        worker = "fetch('/from-worker' + location.search)"
        home = f"http://{here}/"
        text = replay(
            response(home, page(f"Archived {markup}")),
            *(response(f"{home}worker.js{query}", worker, SCRIPT) for query in ("", "?service")),
            url=home,
            delay=1,
        )
        assert text.startswith("Archived")
        asked = {
            url.removeprefix(home) for url, match in replay.matches.items() if match == "missing"
        }
        assert {"from-worker", "from-worker?service", "beacon", "stylesheet"} <= asked
        replay(response(A, page("The next page")))
        for each, receive in ((listener, listener.accept), (datagrams, lambda: datagrams.recv(1))):
            each.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_each_request_is_exact_loose_or_missing(replay):
    asked = ["d?n=1", "d?n=2", "d?n=3", "d?n=2&_=1712345678901"]
    fetches = f"Promise.all({asked}.map(x => fetch(x).then(r => r.ok ? r.text() : r.status)))"
    data = (response(f"{A}d?n={number}", f"is {number}") for number in (1, 2))
    assert replay(response(A, saying(fetches)), *data) == "is 1,is 2,404,is 2"
    assert [replay.matches[each] for each in asked] == ["exact", "exact", "missing", "loose"]


def test_posts_to_one_url_get_their_own_answers(replay):
    bodies = ["q=50%25+off", "q=50% off", "q=größe+😀"]
    send = "body => fetch('p', {method: 'POST', body}).then(r => r.text())"
    fetches = f"Promise.all({bodies}.map({send}))"
    posts = (post(f"{A}p", body, f"answer {number}") for number, body in enumerate(bodies))
    assert replay(response(A, saying(fetches)), *posts) == "answer 0,answer 1,answer 2"


def test_odd_records_replay(replay):
    def script(name, body, **headers):
        headers = {key.replace("_", "-"): value for key, value in headers.items()}
        return response(A + name, body, SCRIPT, headers=headers)

    write = b"document.write('%s ');"
    scripts = {
        "a": script("a", write % b"a", Transfer_Encoding="chunked"),
        "b": script("b", b"15\r\n" + write % b"b" + b"\r\n0\r\n\r\n"),
        "c": script("c", brotlicffi.compress(write % b"c"), Content_Encoding="br"),
        "d": script("d", gzip.compress(write % b"d"), Content_Encoding="gzip"),
        "é": script("é", write % b"e"),
    }
    markup = "".join(f'<script src="{name}"></script>' for name in scripts)
    plain = A.replace("https", "http")
    records = redirect(plain, A), response(A, page(markup)), *scripts.values()
    assert replay(*records, url=plain) == "a b c d e"
    assert replay.result.redirect == A


def test_a_replay_pins_the_clock_and_random_numbers(replay):
    facts = """[new Date().toISOString().slice(0, 13), Date().includes(new Date().getFullYear()),
        new Intl.DateTimeFormat('en', {year: 'numeric'}).format(), new Date(0).getTime(),
        new Date() instanceof Date, Math.random(), crypto.randomUUID()].join(' ')"""
    record = response(A, saying(facts))
    first, again, other = replay(record), replay(record), replay(record, seed=2, clock=TIME + 4e7)
    hour = datetime.fromtimestamp(TIME, UTC).isoformat()[:13]
    assert first == again
    assert first.startswith(f"{hour} true 2023 0 true 0.")
    assert set(first.split()) & set(other.split()) == {"true", "0"}


def test_a_cookie_that_was_fresh_then_is_fresh_now(replay):
    fresh, stale = "Expires=Fri, 01-Dec-2023 00:00:00 GMT", "expires=Sun, 01 Jan 2023 00:00:00 GMT"
    script = f"(document.cookie = 'b=2; {fresh.replace('-', ' ')}', "
    script += f"document.cookie = 'c=3; {stale}', document.cookie)"
    assert (
        replay(response(A, saying(script), headers={"Set-Cookie": f"a=1; {fresh}"})) == "a=1; b=2"
    )


def test_a_missing_video_does_not_hold_up_the_page(replay):
    markup = (
        '<video autoplay muted src="gone.mp4"></video><audio autoplay src="gone.mp3"></audio>Hi'
    )
    assert replay(response(A, page(markup)), timeout=6) == "Hi"
    assert replay.matches["gone.mp4"] == "missing"


def test_a_script_that_leads_out_of_the_archive_is_named(replay):
    with pytest.raises(PageError, match=f"It leads to {A}gone: it is not in the archive"):
        replay(response(A, page("<script>location = 'gone'</script>")))


def test_the_crawlers_text_is_taken_by_its_own_rule(replay):
    markup = """<header>no<b>yes</b></header><p hidden> hid den </p><style>p{}</style>a<i>b</i>
    <iframe srcdoc="<p>inside"></iframe><noscript>no</noscript>"""
    replay(response(A, page(markup)), crawler_text=True)
    assert replay.blobs.get(replay.result.crawler_text) == b"yes\nhid den\na\nb\ninside"


@pytest.mark.parametrize("record", [True, False])
def test_a_live_page_still_needs_a_trusted_certificate(replay, self_signed_site, record):
    replay(response(A, page("Over https")))
    self_signed_site.routes["/"] = page("Untrusted")
    task = RenderTask(
        "0-rndr", f"{self_signed_site.url}/", replay.view, RenderOptions(record=record)
    )
    with pytest.raises(PageError, match=r"(?i)cert"):
        replay.executor.run(task)
    assert self_signed_site.visits == []


def test_what_is_blocked_is_not_missing(replay):
    sources = ["https://www.google-analytics.com/collect?z=1", "promo.png", "lost.png"]
    markup = page("".join(f'<img src="{each}">' for each in sources))
    replay(response(A, markup), route=Route(blocked=("promo",), blocks_beacons=True))
    assert replay.matches == {"": "exact", "lost.png": "missing"}
