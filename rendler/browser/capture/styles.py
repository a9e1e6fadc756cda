"""What a page's look is made from: its stylesheets and its presentational attributes."""

import re

import msgspec
from msgspec import Struct

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.common import limits

# JSON.stringify writes only half a surrogate pair as an escape, and msgspec refuses that.
_HALF_A_PAIR = re.compile(r"(?<=\\u)d[89a-f][0-9a-f]{2}")


class Sheet(Struct, frozen=True):
    url: str | None  # of a file
    text: str  # of any other


class Element(Struct, frozen=True, array_like=True, gc=False):
    tag: str
    words: int  # a hash of its first few letters
    attributes: dict[str, str]


class Styles(Struct, frozen=True):
    """What scripts/read/styles.js returns. Both are in the order of the document."""

    sheets: list[Sheet]
    elements: list[Element]


def read_styles(session: Session) -> str | None:
    """As JSON. None if the page has broken what that needs, or has too many elements."""
    call = f"({script('read/styles.js')})({script('read/tree.js')}, {limits.MAX_ELEMENTS})"
    try:
        return _HALF_A_PAIR.sub("fffd", session.evaluate(call, isolated=True)) or None
    except CommandError:
        return None


def parse_styles(text: str | bytes) -> Styles:
    return msgspec.json.decode(text, type=Styles)
