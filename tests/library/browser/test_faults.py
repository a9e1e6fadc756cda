"""When a page or a browser goes wrong."""

import contextlib
import time

import psutil
import pytest

from rendler.browser.capture.renderer import Renderer
from rendler.browser.drivers import memory
from rendler.browser.drivers.session import BrowserStartError
from rendler.common.errors import PageError
from rendler.model.plan import RenderOptions
from rendler.model.views import USUAL_BROWSERS, Browser, Viewport
from rendler.net.folders import Folders
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from rendler.net.upstream import UpstreamError
from tests.support.site import Answer, closed_port_url, page


def test_an_endless_script_fails_its_page_only(render):
    with pytest.raises(PageError, match="did not finish in 2 s"):
        render(page("<script>while (true) {}</script>"), timeout=2)
    assert render(page("next")).text == "next"


def test_a_page_that_eats_memory_ends_its_browser(render, renderers, engine, monkeypatch):
    render(page())
    process = renderers[engine]._session.process
    monkeypatch.setattr(memory, "MAX_BYTES", 1_200_000_000)
    glutton = "for (const all = []; ; ) all.push(new Uint8Array(1e7).fill(1), Array(1e6).fill(0.5))"
    with pytest.raises(PageError, match=r"ran out of memory: a browser may use 1\.2 GB"):
        render(page(f"<script>{glutton}</script>"))
    assert (process.is_running, process.folder.exists()) == (False, False)


def test_a_browser_killed_during_a_page_is_replaced(render, renderers, engine):
    render(page())
    browser = renderers[engine]._session.process

    def kill(_):
        shell = psutil.Process(browser._process.pid)
        for process in [*shell.children(), shell]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()

    with pytest.raises(PageError, match="crashed"):
        render(kill)
    assert not browser.folder.exists()
    assert render(page("next")).text == "next"


def test_an_error_page_is_no_capture(render):
    with pytest.raises(PageError, match="answered the browser with 403 Forbidden"):
        render(Answer(page("no robots"), 403))


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_error_for_a_dead_server_gives_the_cause(renderers, engine, scheme):
    url = closed_port_url().replace("http", scheme) + "/"
    with pytest.raises(PageError, match="the connection was refused"):
        renderers[engine].render(url, Viewport(), RenderOptions())


def test_the_browser_itself_checks_certificates(renderers, engine, self_signed_site):
    with pytest.raises(PageError, match=r"(?i)cert|PKIX"):
        renderers[engine].render(f"{self_signed_site.url}/", Viewport(), RenderOptions())


def render_with_script_as_browser(engine, folder, script):
    program = folder / "browser"
    program.write_text(f"#!/bin/sh\n{script}")
    program.chmod(0o755)
    with contextlib.closing(Proxy(LiveWeb())) as proxy:
        renderer = Renderer(Browser("broken", engine, str(program)), proxy)
        renderer.render("http://unused.test/", Viewport(), RenderOptions())


@pytest.mark.parametrize("engine", USUAL_BROWSERS)
@pytest.mark.slow
def test_the_error_for_a_browser_that_does_not_start_quotes_its_output(engine, tmp_path):
    with pytest.raises(BrowserStartError, match=r"does not start: libnss3\.so is missing"):
        render_with_script_as_browser(engine, tmp_path, "echo libnss3.so is missing >&2; exit 1")


@pytest.mark.parametrize("engine", USUAL_BROWSERS)
@pytest.mark.slow
def test_the_error_for_a_browser_that_never_answers_says_so(engine, tmp_path, monkeypatch):
    monkeypatch.setattr("rendler.browser.drivers.session.LocalSession._start_seconds", 0.2)
    script = 'echo A warning >&2; [ "$1" = --version ] || exec sleep 60'
    with pytest.raises(BrowserStartError, match=r"not answered in 0\.2 s"):
        render_with_script_as_browser(engine, tmp_path, script)


@pytest.mark.slow
def test_a_browser_makes_no_requests_of_its_own(engine, tmp_path):
    asked = []

    class Nowhere:
        def respond(self, request):
            return self.connect(request.url, 80)

        def connect(self, host, port):
            asked.append(host)
            raise UpstreamError("closed")

    (tmp_path / "index.html").write_text(page("alone"))
    proxy = Proxy(Folders.local({"site.localhost": str(tmp_path)}, Nowhere()))
    renderer = Renderer(Browser(engine, engine), proxy)
    with contextlib.closing(proxy), contextlib.closing(renderer):
        assert (
            renderer.render("http://site.localhost/", Viewport(), RenderOptions()).text == "alone"
        )
        time.sleep(4)
    assert asked == []
