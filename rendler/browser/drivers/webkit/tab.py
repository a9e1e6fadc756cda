"""The commands of the WebKit host. Each calls `respond` once, when it is done."""

import ctypes
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from rendler.browser.drivers.webkit import events, library, setup
from rendler.browser.drivers.webkit.library import GLibError, call, connect, number
from rendler.browser.drivers.webkit.loads import Loads

Json = dict[str, Any]
Respond = Callable[[Json | GLibError], None]
_RESPONSE = 2  # WEBKIT_POLICY_DECISION_TYPE_RESPONSE
_BEFORE_UNLOAD = 3  # WEBKIT_SCRIPT_DIALOG_BEFORE_UNLOAD_CONFIRM
_COMMITTED = 2  # WEBKIT_LOAD_COMMITTED
_RGB24 = 1  # CAIRO_FORMAT_RGB24
_ENUM = 0xFFFFFFFF  # An enum fills only half of its word.


class _Call(NamedTuple):
    name: str
    read: Callable[[int], Json]
    respond: Respond


class Tab:
    def __init__(self, send: Callable[[Json], None]) -> None:
        self._send = send
        self._loads = Loads(self._emit)
        self._context = self._view = self._window = 0
        self._numbers = itertools.count(1)
        self._awaited: dict[int, _Call] = {}
        self._scripts: set[int] = set()  # the awaited calls that evaluate JavaScript
        self._idle_frames: dict[str, tuple[int, int]] = {}  # with their JavaScript context
        self._busy_frames: dict[str, Respond] = {}
        self._on_done = library.callback(self._end, 3)
        self._on_message = library.callback(self._on_frame_message, 4)
        self._on_download = library.callback(lambda *x: call("webkit_download_cancel", x[1]), 3)
        self._signals = {
            "script-dialog": library.callback(_dismiss, 3),
            "decide-policy": library.callback(_refuse_downloads, 4),
            "authenticate": library.callback(_give_no_password, 3),
            "print": library.callback(lambda *_: True, 3),
            "load-changed": library.callback(self._load_changed, 3),
            "load-failed": library.callback(lambda *_: True, 5),  # so no error page is made
            "load-failed-with-tls-errors": library.callback(lambda *_: True, 5),
            "web-process-terminated": library.callback(self._crashed, 3),
        }

    def version(self, respond: Respond) -> None:
        respond({"version": library.version()})

    def open(
        self, respond: Respond, context: Json, view: Json, content: Json, size: tuple[int, int]
    ) -> None:
        self._context = setup.new_context(**context)
        connect(self._context, "download-started", self._on_download)
        self._view = setup.new_view(self._context, **view)
        manager = setup.add_content(self._view, **content)
        connect(manager, f"script-message-with-reply-received::{setup.WORLD}", self._on_message)
        for signal, function in self._signals.items():
            connect(self._view, signal, function)
        self._loads.watch(self._view)
        self._window = setup.new_window(self._view, *size)
        respond({})

    def resize(self, respond: Respond, width: int, height: int) -> None:
        call("gtk_widget_set_size_request", self._view, width, height)
        call("gtk_window_resize", self._window, width, height)
        respond({})

    def close(self, respond: Respond) -> None:
        view, self._view = self._view, 0
        self._loads.watch(0)
        for reply, _ in self._idle_frames.values():
            call("webkit_script_message_reply_unref", reply)
        self._idle_frames, self._busy_frames = {}, {}
        call("webkit_web_view_terminate_web_process", view)  # It may be stuck in a script.
        call("gtk_widget_destroy", self._window)
        call("g_object_unref", self._context)
        respond({})

    def navigate(self, respond: Respond, url: str) -> None:
        call("webkit_web_view_load_uri", self._view, url)
        respond({})

    def evaluate(
        self, respond: Respond, expression: str, isolated: bool, frame: str | None
    ) -> None:
        def read(value: int) -> Json:
            result = {"value": library.string_of(value)}
            call("g_object_unref", value)
            return result

        if frame:
            self._ask_frame(respond, frame, expression)
            return
        body, world = f"return '' + await ({expression}\n)", setup.WORLD if isolated else None
        name = "webkit_web_view_call_async_javascript_function"
        self._scripts.add(self._begin(respond, read, name, self._view, body, -1, None, world, None))

    def screen(self, respond: Respond, width: int, height: int, path: str) -> None:
        """Writes the compositor's last frame, as rows of blue, green, red and a spare byte.

        WebKit's own snapshot is drawn without the compositor, so without 3D and backdrop filters.
        """
        surface = call("cairo_image_surface_create", _RGB24, width, height)
        canvas = call("cairo_create", surface)
        call("gtk_widget_draw", self._view, canvas)
        call("cairo_destroy", canvas)
        call("cairo_surface_flush", surface)
        pixels = ctypes.c_char * (4 * width * height)
        Path(path).write_bytes(pixels.from_address(call("cairo_image_surface_get_data", surface)))
        call("cairo_surface_destroy", surface)
        respond({})

    def pointer(self, respond: Respond, kind: str, x: int, y: int) -> None:
        events.send_pointer(self._view, kind, x, y)
        respond({})

    def key(self, respond: Respond, keysym: int, is_down: bool, held: list[str]) -> None:
        events.send_key(self._view, keysym, held, is_down=is_down)
        respond({})

    def add_cookie(self, respond: Respond, **fields: Any) -> None:
        cookie, jar = setup.new_cookie(fields), setup.jar_of(self._context)
        self._begin(respond, lambda _: {}, "webkit_cookie_manager_add_cookie", jar, cookie)
        call("soup_cookie_free", cookie)

    def cookies(self, respond: Respond) -> None:
        def read(first: int) -> Json:
            return {"cookies": [setup.fields_of(each) for each in library.items(first)]}

        jar = setup.jar_of(self._context)
        self._begin(respond, read, "webkit_cookie_manager_get_all_cookies", jar)

    def _begin(self, respond: Respond, read: Callable[[int], Json], name: str, *given: Any) -> int:
        self._awaited[key := next(self._numbers)] = _Call(name, read, respond)
        call(name, *given, None, self._on_done, key)
        return key

    def _end(self, source: int, result: int, key: int) -> None:
        self._scripts.discard(key)
        if pending := self._awaited.pop(key, None):
            try:
                value = library.finish(f"{pending.name}_finish", source, result)
                pending.respond(pending.read(value))
            except GLibError as error:
                pending.respond(error)

    def _load_changed(self, view: int, stage: int, _: int) -> None:
        """WebKit would fail a former document's promises only when it collects its garbage."""
        while view == self._view and stage & _ENUM == _COMMITTED and self._scripts:
            self._awaited.pop(self._scripts.pop()).respond(GLibError("The document was replaced."))

    def _ask_frame(self, respond: Respond, name: str, expression: str) -> None:
        reply, context = self._idle_frames.pop(name)
        self._busy_frames[name] = respond
        value = call("jsc_value_new_string", context, expression)
        call("webkit_script_message_reply_return_value", reply, value)
        call("webkit_script_message_reply_unref", reply)
        call("g_object_unref", value)

    def _on_frame_message(self, _manager: int, value: int, reply: int, _: int) -> bool:
        """See scripts/webkit/frames.js."""
        name, outcome, result = library.string_of(value).split(" ", 2)
        call("webkit_script_message_reply_ref", reply)
        self._idle_frames[name] = reply, call("g_object_ref", call("jsc_value_get_context", value))
        if respond := self._busy_frames.pop(name, None):
            respond({"value": result} if outcome == "gave" else GLibError(result))
        else:
            self._emit("frame", {"name": name})
        return True

    def _emit(self, event: str, params: Json) -> None:
        self._send({"method": event, "params": params})

    def _crashed(self, view: int, *_: int) -> None:
        if view == self._view:
            self._emit("crashed", {})


def _dismiss(_view: int, dialog: int, _: int) -> bool:
    if number("webkit_script_dialog_get_dialog_type", dialog) == _BEFORE_UNLOAD:
        call("webkit_script_dialog_confirm_set_confirmed", dialog, True)
    return True


def _give_no_password(_view: int, request: int, _: int) -> bool:
    call("webkit_authentication_request_authenticate", request, None)
    return True


def _refuse_downloads(_view: int, decision: int, kind: int, _: int) -> bool:
    if kind & _ENUM != _RESPONSE:
        return False
    shows = number("webkit_response_policy_decision_is_mime_type_supported", decision)
    call(f"webkit_policy_decision_{'use' if shows else 'ignore'}", decision)
    return True
