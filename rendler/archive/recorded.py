"""The `urn:rendler:` record: a capture that Rendler made while it recorded, and how it was made."""

from collections.abc import Iterable
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from rendler.model.plan import LOCALE, LOCALE_PATTERN
from rendler.model.views import LOCAL_BROWSERS, Box, ColorScheme, Viewport

URN = "urn:rendler:"
VERSION = 1


class Recorded(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    engine: str
    browser: str
    fonts: str
    viewport: Viewport
    time: float  # of the request for the document
    page_id: str  # the WARC-Page-ID of what this capture loaded
    seed: int
    clock: float | None = None  # the page's own time, where that was not the real one
    delay: float
    mask: tuple[str, ...]
    hide: tuple[str, ...]
    image: str  # These three are the WARC-Record-IDs of other records.
    text: str
    vdom: str
    masks: tuple[Box, ...]
    widgets: tuple[Box, ...]
    cut: bool
    color_scheme: ColorScheme = ColorScheme.LIGHT
    locale: Annotated[str, Meta(pattern=LOCALE_PATTERN)] = LOCALE


def read_recorded(payloads: Iterable[bytes]) -> list[Recorded]:
    """One that is damaged, or of a later version, is as good as none."""
    found = []
    for payload in payloads:
        try:
            each = msgspec.json.decode(payload, type=Recorded)
        except (msgspec.DecodeError, UnicodeError):
            continue
        if each.version <= VERSION and each.viewport.is_usable and each.engine in LOCAL_BROWSERS:
            found.append(each)
    return found
