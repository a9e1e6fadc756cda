"""Calling WebKitGTK, and through it GTK, GLib, cairo and libsoup (https://webkitgtk.org/reference/)."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

NAME = "libwebkit2gtk-4.1.so.0"
Argument = Any  # a number, a text, None, or a value of ctypes


class GLibError(Exception):
    pass


class _Error(ctypes.Structure):
    _fields_ = (("domain", ctypes.c_uint32), ("code", ctypes.c_int), ("message", ctypes.c_char_p))


@functools.cache
def _function(name: str, gives: Any) -> Any:
    function = _library()[name]
    function.restype = gives
    return function


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(NAME)


def _call(name: str, gives: Any, arguments: tuple[Argument, ...]) -> Any:
    def convert(value: Argument) -> Argument:
        if isinstance(value, str):
            return value.encode(errors="replace")
        return ctypes.c_void_p(value) if isinstance(value, int) else value

    return _function(name, gives)(*map(convert, arguments))


def call(name: str, *arguments: Argument) -> int:
    """For a function that gives a pointer, or nothing."""
    return int(_call(name, ctypes.c_void_p, arguments) or 0)


def number(name: str, *arguments: Argument) -> int:
    return int(_call(name, ctypes.c_int, arguments))


def text(name: str, *arguments: Argument) -> str:
    """For a function that keeps the text which it gives."""
    return (_call(name, ctypes.c_char_p, arguments) or b"").decode(errors="replace")


def string_of(value: int) -> str:
    """A JavaScript value as a string."""
    copy = call("jsc_value_to_string", value)
    string = ctypes.string_at(copy).decode(errors="replace")
    call("g_free", copy)
    return string


def finish(name: str, source: int, result: int) -> int:
    """The result of an asynchronous call."""
    error = ctypes.c_void_p()
    value = call(name, source, result, ctypes.byref(error))
    if error.value:
        message = error_at(error.value)[2]
        call("g_error_free", error.value)
        raise GLibError(message)
    return value


def error_at(address: int) -> tuple[str, int, str]:
    """A GError's domain, code and message."""
    error = _Error.from_address(address)
    domain = text("g_quark_to_string", error.domain)
    return domain, error.code, error.message.decode(errors="replace")


def items(first: int) -> list[int]:
    """Of a GList."""
    return [call("g_list_nth_data", first, at) for at in range(number("g_list_length", first))]


def callback(handler: Callable[..., object], count: int) -> Any:
    """A C function of `count` words. It is valid for as long as it is kept."""
    kind = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * count)
    return kind(lambda *words: bool(handler(*(word or 0 for word in words))))


def connect(instance: int, signal: str, function: Any) -> None:
    call("g_signal_connect_data", instance, signal, function, None, None, 0)


def version() -> str:
    parts = ("major", "minor", "micro")
    return ".".join(str(number(f"webkit_get_{part}_version")) for part in parts)
