"""A hub in front of a real chromedriver. It notes the commands, and can hide the proxy from it."""

import contextlib
import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile

import pytest

from tests.support.site import Answer, Site


class _Relay(dict):
    def __init__(self, hub):
        self.hub = hub

    def get(self, *_):
        return self.hub.relay


class Hub(Site):
    def __init__(self, port):
        super().__init__()
        self.RequestHandlerClass = type(
            "Handler", (self.RequestHandlerClass,), {"do_DELETE": self.RequestHandlerClass.do_GET}
        )
        self.routes, self._port = _Relay(self), port
        self.takes_proxy = True
        self.commands = []

    def relay(self, request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        path = request.path.removeprefix("/wd/hub")
        self.commands.append(f"{request.command} {re.sub('/session/[^/]+', '', path)}")
        if path == "/session" and not self.takes_proxy:
            asked = json.loads(body)
            asked["capabilities"]["alwaysMatch"].pop("proxy", None)
            body = json.dumps(asked)
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._port)) as driver:
            driver.request(request.command, path, body, {"Content-Type": "application/json"})
            answer = driver.getresponse()
            return Answer(answer.read(), answer.status, "application/json")

    @property
    def open_sessions(self):
        return self.commands.count("POST /session") - self.commands.count("DELETE ")


@contextlib.contextmanager
def chromedriver():
    """Gives its port."""
    if not shutil.which("chromedriver"):
        pytest.skip("chromedriver is not installed.")
    with (
        tempfile.TemporaryDirectory(prefix="cd", ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            ["chromedriver", "--port=0"],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "TMPDIR": scratch, "HOME": scratch},
            start_new_session=True,
        ) as driver,
    ):
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            yield int(next(filter(None, ports))[1])
        finally:
            os.killpg(driver.pid, signal.SIGKILL)
