"""Mouse and key events for a web view, as GTK would get them from X (gdk/gdkevents.h)."""

import ctypes
import time
from collections.abc import Sequence
from ctypes import c_double, c_int, c_int8, c_uint, c_uint16, c_void_p

from rendler.browser.drivers.webkit.library import call, number

_POINTER_TYPES = {"move": 3, "press": 4, "release": 7}
_KEY_PRESS, _KEY_RELEASE = 8, 9
_MASKS = {"Shift": 1, "Control": 4, "Alt": 8, "Meta": 1 << 28}
_LEFT_BUTTON_MASK = 1 << 8
_HEAD = (("type", c_int), ("window", c_void_p), ("send_event", c_int8), ("time", c_uint))


class _PointerEvent(ctypes.Structure):
    """A GdkEventButton. A GdkEventMotion has `is_hint` in the button's place."""

    _fields_ = (
        *_HEAD,
        *(("x", c_double), ("y", c_double), ("axes", c_void_p), ("state", c_uint)),
        *(("button", c_uint), ("device", c_void_p), ("x_root", c_double), ("y_root", c_double)),
    )


class _KeyEvent(ctypes.Structure):
    _fields_ = (
        *_HEAD,
        *(("state", c_uint), ("keyval", c_uint), ("length", c_int), ("string", c_void_p)),
        ("hardware_keycode", c_uint16),
    )


def send_pointer(view: int, kind: str, x: int, y: int) -> None:
    event = _PointerEvent.from_address(call("gdk_event_new", _POINTER_TYPES[kind]))
    event.x, event.y, event.x_root, event.y_root = x, y, x, y
    event.button, event.state = kind != "move", _LEFT_BUTTON_MASK * (kind == "release")
    _send(view, event, "pointer")


def send_key(view: int, keysym: int, held: Sequence[str], *, is_down: bool) -> None:
    event = _KeyEvent.from_address(call("gdk_event_new", _KEY_PRESS if is_down else _KEY_RELEASE))
    event.keyval, event.state = keysym, sum(map(_MASKS.__getitem__, held))
    keymap = call("gdk_keymap_get_for_display", call("gdk_display_get_default"))
    keys, count = ctypes.POINTER(c_uint)(), c_int()
    if number(
        "gdk_keymap_get_entries_for_keyval", keymap, keysym, *map(ctypes.byref, (keys, count))
    ):
        event.hardware_keycode = keys[0]
        call("g_free", keys)
    _send(view, event, "keyboard")


def _send(view: int, event: _PointerEvent | _KeyEvent, device: str) -> None:
    address = ctypes.addressof(event)
    event.window = call("g_object_ref", call("gtk_widget_get_window", view))
    event.time = int(1000 * time.monotonic()) & 0xFFFFFFFF
    seat = call("gdk_display_get_default_seat", call("gdk_display_get_default"))
    call("gdk_event_set_device", address, call(f"gdk_seat_get_{device}", seat))
    call("gtk_widget_event", view, address)
    call("gdk_event_free", address)
