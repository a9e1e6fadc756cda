"""HTTPS response bodies, read through CDP, since the proxy cannot see into its tunnels."""

import base64
import codecs
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rendler.browser.drivers.connection import CommandError, Json
from rendler.model.captures import Digest
from rendler.net.bodies import MAX_BYTES
from rendler.net.digests import Seen, digest_of, repeatable, shows_body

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


class ResponseBodies:
    """For one page."""

    def __init__(self) -> None:
        self._loads: list[_Load] = []
        self._latest: dict[str, _Load] = {}  # A redirect keeps its request's id.
        # The headers as they were on the wire, with Sec-Fetch-* and Set-Cookie. They come in events
        # of their own, one for each load that has reached the network.
        self._sent: defaultdict[str, deque[Json]] = defaultdict(deque)
        self._received: defaultdict[str, deque[Json]] = defaultdict(deque)

    def on_event(self, method: str, key: str, params: Json) -> None:
        load = self._latest.get(key)
        if method == "Network.requestWillBeSent":
            if load and (redirect := params.get("redirectResponse")):
                load.response = redirect
            self._latest[key] = _Load(key, params["request"])
            self._loads.append(self._latest[key])
        elif method == "Network.requestWillBeSentExtraInfo":
            self._sent[key].append(params["headers"])
        elif method == "Network.responseReceivedExtraInfo":
            self._received[key].append(params["headers"])
        elif load:
            load.response = params.get("response", load.response)
            load.size += params.get("dataLength", 0)
            load.is_cached |= method == "Network.requestServedFromCache"
            load.is_whole |= method == "Network.loadingFinished"

    def digests(self, page: str, read: Callable[[str], Json]) -> Iterator[tuple[str, Seen]]:
        """By URL, less those from the cache. `read` is Network.getResponseBody."""
        for load in list(self._loads):
            url, response = load.request["url"], load.response
            if load.is_cached or (response and response.get("fromDiskCache")):
                continue
            sent, received = (
                each[load.key].popleft() if each[load.key] else None
                for each in (self._sent, self._received)
            )
            if not url.startswith("https:"):
                continue
            if load.request["method"] != "GET":
                yield url, Seen(Digest(Digest.SENT))
            elif response and response["status"] != 304:
                status = response["status"]
                body = _body(load, read) if shows_body(status) else b""
                if body is None or sent is None or received is None:
                    yield url, Seen(Digest(Digest.UNSEEN))
                else:
                    cookies = [x for x in received.items() if x[0].lower() == "set-cookie"]
                    digest = digest_of(status, [*response["headers"].items(), *cookies], body, page)
                    yield url, Seen(digest, repeatable(sent.items()))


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
