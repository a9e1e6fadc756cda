"""Answers that reach Chromium through a tunnel, where the proxy cannot see them."""

import base64
import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rendler.browser.connection import CommandError, Json
from rendler.model import Answer
from rendler.net.digests import MAX_BYTES, digest_of, shows_body

# For Network.enable. What does not fit is dropped, oldest first, and so stays unseen.
BUFFERS = {"maxTotalBufferSize": 2 * MAX_BYTES, "maxResourceBufferSize": MAX_BYTES}


@dataclass
class _Load:
    key: str
    request: Json
    response: Json | None = None
    size: int = 0
    is_cached: bool = False
    is_whole: bool = False


class Overhearing:
    """For one page."""

    def __init__(self) -> None:
        self._loads: list[_Load] = []
        self._latest: dict[str, _Load] = {}  # A redirect keeps its request's id.

    def hear(self, method: str, key: str, params: Json) -> None:
        load = self._latest.get(key)
        if method == "Network.requestWillBeSent":
            if load and (redirect := params.get("redirectResponse")):
                load.response = redirect
            self._latest[key] = _Load(key, params["request"])
            self._loads.append(self._latest[key])
        elif load:
            load.response = params.get("response", load.response)
            load.size += params.get("dataLength", 0)
            load.is_cached |= method == "Network.requestServedFromCache"
            load.is_whole |= method == "Network.loadingFinished"

    def answers(self, page: str, read: Callable[[str], Json]) -> Iterator[tuple[str, Answer]]:
        """By URL, less those from the cache. `read` is Network.getResponseBody."""
        for load in list(self._loads):
            url, response = load.request["url"], load.response
            if not url.startswith("https:"):
                continue
            if load.request["method"] != "GET":
                yield url, Answer(Answer.SENT)
            elif response and not (load.is_cached or response["status"] == 304):
                status = response["status"]
                body = _body(load, read) if shows_body(status) else b""
                digest = Answer.UNSEEN
                if body is not None:
                    digest = digest_of(status, response["headers"].items(), body, page)
                yield url, Answer(digest, "Origin" in load.request["headers"])


def _body(load: _Load, read: Callable[[str], Json]) -> bytes | None:
    """Chromium gives text decoded. Its size in bytes says which encoding gives them back."""
    if not (load.is_whole and load.size):
        return b"" if load.is_whole else None
    try:
        content = read(load.key)
    except CommandError:
        return None
    text: str = content["body"]
    if content["base64Encoded"]:
        forms = [base64.b64decode(text)]
    else:
        forms = [utf8 := text.encode(), codecs.BOM_UTF8 + utf8, text.encode("cp1252", "ignore")]
    return next((each for each in forms if len(each) == load.size), None)
