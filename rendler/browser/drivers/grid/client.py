"""The process that speaks to a Grid, through Selenium's client: lines of JSON in and out.

When its input ends, it ends its session. So a normal exit, Ctrl-C and `kill -9` all free the Grid's
browser, even one that is still starting. No other module imports Selenium.
"""

import contextlib
import json
import os
import sys
import threading
from typing import Any
from urllib.parse import quote, urlsplit

from requests.utils import get_netrc_auth
from selenium.common import exceptions
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from urllib3 import Retry, Timeout
from urllib3.exceptions import HTTPError, ResponseError, SSLError

Json = dict[str, Any]

_CONNECT_SECONDS, _LAST_SECONDS = 10, 60
_COMMANDS = {  # All are in https://w3c.github.io/webdriver/#endpoints
    "actions": Command.W3C_ACTIONS,
    "add cookie": Command.ADD_COOKIE,
    "cookies": Command.GET_ALL_COOKIES,
    "current url": Command.GET_CURRENT_URL,
    "frame": Command.SWITCH_TO_FRAME,
    "navigate": Command.GET,
    "screenshot": Command.SCREENSHOT,
    "script": Command.W3C_EXECUTE_SCRIPT,
    "timeouts": Command.SET_TIMEOUTS,
    "window": Command.SET_WINDOW_RECT,
}
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_DEAD = (exceptions.InvalidSessionIdException, exceptions.NoSuchWindowException)


class _GridConnection(RemoteConnection):
    """Raises ConnectionError for whatever is not a WebDriver's answer."""

    def __init__(self, base: str) -> None:
        user, password = get_netrc_auth(base) or (None, None)
        # Selenium would follow a redirect to any host with the password. urllib3 drops it.
        retries = Retry(connect=0, read=0, other=0, redirect=3)
        config = ClientConfig(
            base,
            proxy=Proxy({"proxyType": ProxyType.DIRECT}),
            init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": retries}},
            ca_certs=os.environ.get("SSL_CERT_FILE"),
            username=user,
            password=password,
        )
        config.timeout = Timeout(connect=_CONNECT_SECONDS, read=None)  # The parent has deadlines.
        super().__init__(client_config=config)
        self.add_command("status", "GET", "/status")  # type: ignore[no-untyped-call]

    def execute(self, command: str, params: Json) -> Json:
        try:
            answer: Json = super().execute(command, params)  # type: ignore[no-untyped-call]
        except HTTPError as error:
            raise ConnectionError(_why_unreachable(getattr(error, "reason", error))) from None
        status, value = answer.get("status"), answer["value"]
        if status == 401:
            raise ConnectionError("it wants a user and password. Put the right ones in ~/.netrc.")
        if status and '"error"' not in str(value):
            raise ConnectionError(f"it answers {status}, and not as WebDriver. Check its URL.")
        return answer


def _why_unreachable(error: object) -> str:
    if isinstance(error, SSLError):
        return f"TLS fails: {error}. For a private authority, set SSL_CERT_FILE."
    if isinstance(error, ResponseError):
        return "it keeps redirecting."
    return "it does not answer. Check its URL, and that it is running."


class _Client:
    def __init__(self, base: str) -> None:
        self._base = base
        self._driver: WebDriver | None = None
        self._changing = threading.Lock()  # held while a session starts or ends

    def answer(self, id: int, method: str, params: Json) -> Json:
        try:
            return {"id": id, "result": {"value": self._perform(method, params)}}
        except exceptions.WebDriverException as error:
            reason = _first_line(error)
            if not (isinstance(error, _DEAD) or "crashed" in reason):
                return {"id": id, "error": {"message": reason}}
        except OSError as error:
            reason = str(error)
        except Exception:  # noqa: BLE001 - Selenium fails in many ways on an answer of another shape
            reason = "it answers, but not as WebDriver. Check its URL."
        return {"method": "lost", "params": {"reason": reason}}

    def _perform(self, method: str, params: Json) -> Any:
        if method == "browsers":
            return self._browsers()
        if method == "start":
            return self._start(params)
        if method == "quit":
            return self.quit()
        if self._driver is None:
            raise ConnectionError("it has no session.")
        return self._driver.execute(_COMMANDS[method], params)["value"]

    def _browsers(self) -> list[str]:
        """The names of those on a Selenium Grid's nodes. Other servers list none."""
        with contextlib.suppress(ConnectionError, LookupError, TypeError):
            nodes = _GridConnection(self._base).execute("status", {})["value"]["nodes"]
            return sorted({x["stereotype"]["browserName"] for node in nodes for x in node["slots"]})
        return []

    def _start(self, capabilities: Json) -> Json:
        options = ArgOptions()
        for name, value in capabilities.items():
            options.set_capability(name, value)
        with self._changing:
            self._driver = WebDriver(_GridConnection(self._base), options=options)
            given = self._driver.capabilities
        websocket = given.get("webSocketUrl")
        return {
            "version": f"{given.get('browserName')} {given.get('browserVersion')}",
            "bidi_url": _with_login(websocket, self._base) if isinstance(websocket, str) else None,
        }

    def quit(self) -> None:
        with self._changing:
            driver, self._driver = self._driver, None
            if driver:
                driver.quit()


def _with_login(websocket: str, base: str) -> str:
    """A WebSocket's URL with the Grid's user and password, if it is on the Grid's own server."""
    url, grid, login = urlsplit(websocket), urlsplit(base), get_netrc_auth(base)
    if not login or (url.scheme, url.netloc) != (grid.scheme.replace("http", "ws"), grid.netloc):
        return websocket
    user, password = (quote(each, safe="") for each in login)
    return url._replace(netloc=f"{user}:{password}@{url.netloc}").geturl()


def _first_line(error: exceptions.WebDriverException) -> str:
    line = (error.msg or "").partition("\n")[0].partition("; For documentation")[0].strip()
    return line or type(error).__name__


def _as_json(element: WebElement) -> Json:
    return {_ELEMENT: element.id}


def main(base: str) -> None:
    client = _Client(base)

    def answer(line: bytes) -> None:
        print(json.dumps(client.answer(**json.loads(line)), default=_as_json), flush=True)

    # A command runs on a thread, so that the end of the input is seen in the middle of one.
    for line in sys.stdin.buffer:
        threading.Thread(target=answer, args=[line], daemon=True).start()
    (ending := threading.Thread(target=client.quit, daemon=True)).start()
    ending.join(_LAST_SECONDS)
    os._exit(0)  # A thread may hold the lock of standard output.


if __name__ == "__main__":
    main(*sys.argv[1:])
