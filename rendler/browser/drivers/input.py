"""Input as a mouse and a keyboard give it, and as WebDriver's actions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rendler.browser.drivers.connection import Json
from rendler.model.keys import MODIFIERS, Key


class Pointer(NamedTuple):
    """It moves to this point of the window."""

    x: int
    y: int
    clicks: bool = False


class Stroke(NamedTuple):
    key: Key
    is_down: bool
    held: tuple[Key, ...]  # the modifiers

    @property
    def text(self) -> str:
        is_shortcut = any(each.name != "Shift" for each in self.held)
        return self.key.text if self.is_down and not is_shortcut else ""


def strokes_of(chord: Sequence[Key]) -> Iterator[Stroke]:
    def modifiers(keys: Sequence[Key]) -> tuple[Key, ...]:
        return tuple(each for each in keys if each in MODIFIERS)

    for at, key in enumerate(chord):
        yield Stroke(key, True, modifiers(chord[: at + 1]))
    for at, key in reversed(list(enumerate(chord))):
        yield Stroke(key, False, modifiers(chord[:at]))


def pointer_actions(pointer: Pointer) -> list[Json]:
    """https://w3c.github.io/webdriver/#actions"""
    move = {"type": "pointerMove", "x": pointer.x, "y": pointer.y, "duration": 0}
    click = [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
    return [{"type": "pointer", "id": "mouse", "actions": [move, *click * pointer.clicks]}]


def key_actions(strokes: Sequence[Stroke]) -> list[Json]:
    actions = [
        {"type": "keyDown" if each.is_down else "keyUp", "value": each.key.webdriver}
        for each in strokes
    ]
    return [{"type": "key", "id": "keyboard", "actions": actions}]
