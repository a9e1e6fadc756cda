"""The types of requests, for browsers that do not report them."""

import contextlib
import json
import re
from typing import NamedTuple

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script

_BY_ACCEPT = {"text/html": "frame", "text/css": "stylesheet", "image/": "image", "video/": "media"}
_BY_SUFFIX = {"m?js": "script", "woff2?|[to]tf|eot": "font", "mp[34]|webm|og[gv]|wav": "media"}
# By `initiatorType` (https://w3c.github.io/resource-timing/). A link or a style can load anything.
_BY_INITIATOR = {
    "navigation": "document",
    "iframe": "frame",
    "frame": "frame",
    "script": "script",
    "img": "image",
    "audio": "media",
    "video": "media",
    "fetch": "fetch",
    "xmlhttprequest": "fetch",
    "beacon": "other",
    "embed": "other",
    "object": "other",
}


class Entry(NamedTuple):
    url: str
    initiator: str
    status: int  # 0 where the browser keeps it from the page

    @property
    def type(self) -> str | None:
        return _BY_INITIATOR.get(self.initiator)


def type_by_request(url: str, accept: str) -> str:
    """A guess, for as long as the request is under way."""
    path = re.split("[?#]", url, maxsplit=1)[0]
    types = (
        *(type_ for start, type_ in _BY_ACCEPT.items() if accept.startswith(start)),
        *(type_ for suffix, type_ in _BY_SUFFIX.items() if re.search(rf"\.({suffix})$", path)),
    )
    return types[0] if types else "fetch"


def entries(session: Session) -> list[Entry]:
    """The top document's requests that have ended."""
    with contextlib.suppress(CommandError):
        reply = session.evaluate(script("timing.js"), isolated=True)
        return [Entry(*each) for each in json.loads(reply)]
    return []


def name_types(session: Session) -> None:
    """Replace the guessed types by those of the page's Resource Timing entries."""
    known = entries(session)
    guesses = session.traffic.types()
    fonts = {x.url: "font" for x in known if x.initiator == "css" and guesses.get(x.url) == "fetch"}
    session.traffic.retype({x.url: x.type for x in known if x.type} | fonts)
