"""Input as the DevTools commands of Chromium."""

from collections.abc import Iterator

from rendler.browser.drivers.connection import Json
from rendler.browser.drivers.input import Pointer, Stroke

_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


def pointer_commands(pointer: Pointer, *, has_touch: bool) -> Iterator[tuple[str, Json]]:
    point = {"x": pointer.x, "y": pointer.y}
    if pointer.clicks and has_touch:
        yield "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]}
        yield "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []}
        return
    yield "Input.dispatchMouseEvent", {"type": "mouseMoved", **point}
    for kind, buttons in (("mousePressed", 1), ("mouseReleased", 0)) if pointer.clicks else ():
        click = {"type": kind, "button": "left", "buttons": buttons, "clickCount": 1}
        yield "Input.dispatchMouseEvent", click | point


def key_event(stroke: Stroke) -> Json:
    """For Input.dispatchKeyEvent."""
    return {
        "type": "keyDown" if stroke.is_down else "keyUp",
        "key": stroke.key.name,
        "code": stroke.key.code,
        "windowsVirtualKeyCode": stroke.key.number,
        "modifiers": sum(_MODIFIERS[each.name] for each in stroke.held),
        "text": stroke.text,
    }
