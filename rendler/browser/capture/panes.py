"""A second picture, of all that the page's scrolling panes hold."""

import json
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from rendler.browser.capture.reading import Reader, Reading
from rendler.browser.capture.screenshots import screenshot
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import parts, script
from rendler.model.captures import Pane
from rendler.model.plan import RenderOptions
from rendler.model.views import Viewport


class PanePicture(NamedTuple):
    panes: tuple[Pane, ...]
    reading: Reading
    png: bytes


def capture_panes(
    session: Session, options: RenderOptions, viewport: Viewport, seconds: float
) -> PanePicture | None:
    """None if there are none. It takes the page apart, so it comes last."""
    session.connection.allow(seconds)
    scripts = f"{parts('read', 'tree', 'fixed')}, {parts('panes', 'rest', 'find')}"
    call = f"({script('panes/column.js')})({scripts}, {json.dumps({'mask': options.mask})})"
    panes = msgspec.json.decode(session.evaluate(call, isolated=True), type=tuple[Pane, ...])
    if not panes:
        return None
    reading = Reader(session, replace(options, state=None, crawler_text=False)).read()
    panes = tuple(replace(x, box=x.box._replace(x=x.box.x + reading.left)) for x in panes)
    return PanePicture(panes, reading, screenshot(session, reading, viewport, seconds))
