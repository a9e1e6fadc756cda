"""Reporting a web view's requests."""

import itertools
from collections.abc import Callable
from typing import Any

from rendler.browser.drivers.webkit import library
from rendler.browser.drivers.webkit.library import call, connect, number, text

# WEBKIT_NETWORK_ERROR_CANCELLED, and a load that a policy decision has ended.
_GIVEN_UP = {("WebKitNetworkError", 302), ("WebKitPolicyError", 102)}


class Loads:
    def __init__(self, emit: Callable[[str, dict[str, Any]], None]) -> None:
        self._emit = emit
        self._numbers = itertools.count()
        self._keys: dict[int, str] = {}  # a resource's address may be used again
        self._view = 0
        self._on_start = library.callback(self._started, 4)
        self._signals = {
            "sent-request": library.callback(self._sent, 4),
            "notify::response": library.callback(self._responded, 3),
            "failed": library.callback(self._failed, 3),
            "failed-with-tls-errors": library.callback(self._distrusted, 4),
            "finished": library.callback(lambda resource, _: self._end(resource), 2),
        }

    def watch(self, view: int) -> None:
        self._view, self._keys = view, {}
        if view:
            connect(view, "resource-load-started", self._on_start)

    def _started(self, view: int, resource: int, request: int, _: int) -> None:
        if view == self._view:
            for signal, function in self._signals.items():
                connect(resource, signal, function)
            self._begin(resource, request)

    def _begin(self, resource: int, request: int) -> None:
        key = self._keys[resource] = str(next(self._numbers))
        headers = call("webkit_uri_request_get_http_headers", request)
        params = {
            "key": key,
            "url": text("webkit_uri_request_get_uri", request),
            "accept": headers and text("soup_message_headers_get_one", headers, "Accept"),
            "is_document": resource == call("webkit_web_view_get_main_resource", self._view),
        }
        self._emit("started", params)

    def _sent(self, resource: int, request: int, redirect: int, _: int) -> None:
        if redirect and resource in self._keys:
            self._emit_response(resource, redirect)
            self._end(resource)
            self._begin(resource, request)

    def _responded(self, resource: int, *_: int) -> None:
        self._emit_response(resource, call("webkit_web_resource_get_response", resource))

    def _emit_response(self, resource: int, response: int) -> None:
        if key := self._keys.get(resource):
            status = number("webkit_uri_response_get_status_code", response)
            media_type = text("webkit_uri_response_get_mime_type", response)
            self._emit("responded", {"key": key, "status": status, "media_type": media_type})

    def _failed(self, resource: int, error: int, _: int) -> None:
        domain, code, message = library.error_at(error)
        self._end(resource, None if (domain, code) in _GIVEN_UP else message)

    def _distrusted(self, resource: int, *_: int) -> None:
        self._end(resource, "its certificate is not trusted")

    def _end(self, resource: int, error: str | None = None) -> None:
        if key := self._keys.pop(resource, None):
            self._emit("ended", {"key": key, "error": error})
