"""The keys that a step can press, by the names of `KeyboardEvent.key`."""

import re
from typing import NamedTuple


class Key(NamedTuple):
    name: str
    code: str = ""  # of `KeyboardEvent.code`
    number: int = 0  # of `KeyboardEvent.keyCode`
    webdriver: str = ""  # https://w3c.github.io/webdriver/#keyboard-actions
    keysym: int = 0  # X11's

    @property
    def text(self) -> str:
        """What it types."""
        return "\r" if self.name == "Enter" else self.name if len(self.name) == 1 else ""


MODIFIERS = (
    Key("Alt", "AltLeft", 18, "\ue00a", 0xFFE9),
    Key("Control", "ControlLeft", 17, "\ue009", 0xFFE3),
    Key("Meta", "MetaLeft", 91, "\ue03d", 0xFFE7),
    Key("Shift", "ShiftLeft", 16, "\ue008", 0xFFE1),
)
_OTHERS = (
    Key("Backspace", "Backspace", 8, "\ue003", 0xFF08),
    Key("Tab", "Tab", 9, "\ue004", 0xFF09),
    Key("Enter", "Enter", 13, "\ue006", 0xFF0D),
    Key("Escape", "Escape", 27, "\ue00c", 0xFF1B),
    Key("PageUp", "PageUp", 33, "\ue00e", 0xFF55),
    Key("PageDown", "PageDown", 34, "\ue00f", 0xFF56),
    Key("End", "End", 35, "\ue010", 0xFF57),
    Key("Home", "Home", 36, "\ue011", 0xFF50),
    Key("ArrowLeft", "ArrowLeft", 37, "\ue012", 0xFF51),
    Key("ArrowUp", "ArrowUp", 38, "\ue013", 0xFF52),
    Key("ArrowRight", "ArrowRight", 39, "\ue014", 0xFF53),
    Key("ArrowDown", "ArrowDown", 40, "\ue015", 0xFF54),
    Key("Delete", "Delete", 46, "\ue017", 0xFFFF),
    *(Key(f"F{n + 1}", f"F{n + 1}", 112 + n, chr(0xE031 + n), 0xFFBE + n) for n in range(12)),
)
_NAMED = {each.name.lower(): each for each in (*MODIFIERS, *_OTHERS)}
_ALIASES = {
    "ctrl": "control",
    "cmd": "meta",
    "esc": "escape",
    "space": " ",
    "\n": "enter",
    "\t": "tab",
}


def key_of(name: str) -> Key:
    """Of one character, or of a name."""
    name = _ALIASES.get(name.lower(), name)
    if len(name) == 1:
        point, is_plain = ord(name), name.isascii() and name.isalnum()
        code = f"{'Digit' if name.isdigit() else 'Key'}{name.upper()}" if is_plain else ""
        number = ord(name.upper()) if is_plain or name == " " else 0
        keysym = point if point < 0x100 else 0x1000000 + point
        return Key(name, "Space" if name == " " else code, number, name, keysym)
    if key := _NAMED.get(name.lower()):
        return key
    raise ValueError("give a character or a key, such as Enter, Escape, ArrowDown or Control+k")


def keys_of(chord: str) -> tuple[Key, ...]:
    """Such as "Shift+Tab". They go down in this order, and up in the other."""
    keys = tuple(map(key_of, re.split(r"\+(?=.)", chord)))
    if not set(keys[:-1]).issubset(MODIFIERS):
        raise ValueError("only Alt, Control, Meta and Shift can be held")
    return keys
