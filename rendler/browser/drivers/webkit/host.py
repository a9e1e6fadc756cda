"""A browser of one tab around WebKitGTK, as a program. Commands come on standard input.

WebKit's own driver offers no script that runs before the page's, no isolated world and no requests.
The library has them all.
"""

import ctypes
import json
import os
import socket
import sys
from typing import Any

from rendler.browser.drivers.webkit import library, setup
from rendler.browser.drivers.webkit.library import GLibError, call
from rendler.browser.drivers.webkit.screen import start_screen
from rendler.browser.drivers.webkit.tab import Json, Tab

_READABLE_OR_CLOSED = 1 | 16  # G_IO_IN, G_IO_HUP


class Host:
    def __init__(self, channel: socket.socket) -> None:
        self._channel, self._unread = channel, b""
        self._tab = Tab(self._send)

    def serve(self) -> None:
        reader = library.callback(self._read, 3)
        call("g_unix_fd_add", self._channel.fileno(), _READABLE_OR_CLOSED, reader, None)
        call("gtk_main")

    def _read(self, *_: int) -> bool:
        if not (data := self._channel.recv(1 << 20)):
            call("gtk_main_quit")
        *whole, self._unread = (self._unread + data).split(b"\0")
        for message in map(json.loads, whole):
            self._execute(message["id"], message["method"], message["params"])
        return True

    def _execute(self, number: int, method: str, params: Json) -> None:
        def respond(result: Json | GLibError) -> None:
            if isinstance(result, GLibError):
                self._send({"id": number, "error": {"message": str(result)}})
            else:
                self._send({"id": number, "result": result})

        getattr(self._tab, method)(respond, **params)

    def _send(self, message: dict[str, Any]) -> None:
        self._channel.sendall(json.dumps(message, ensure_ascii=False).encode() + b"\0")


def main() -> None:
    # An exception in a callback would only be printed, and its command never answered.
    sys.unraisablehook = lambda failure: (print(repr(failure.exc_value), flush=True), os._exit(1))
    channel = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if why := setup.why_unusable():
        sys.exit(why)
    start_screen()
    call("gtk_init", ctypes.byref(ctypes.c_int()), None)
    Host(channel).serve()


if __name__ == "__main__":
    main()
