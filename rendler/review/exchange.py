"""A request and its answer, apart from the socket."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus

HTML, TEXT, JSON = "text/html; charset=utf-8", "text/plain; charset=utf-8", "application/json"


class HttpError(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def not_found(reason: str) -> HttpError:
    return HttpError(HTTPStatus.NOT_FOUND, reason)


def bad_request(reason: str) -> HttpError:
    return HttpError(HTTPStatus.BAD_REQUEST, reason)


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    fields: Mapping[str, str]  # of the query and the form
    cookies: Mapping[str, str]

    def number(self, name: str, default: int | None = None) -> int:
        text = self.fields.get(name, "")
        if not text and default is not None:
            return default
        if not (text.isascii() and text.isdigit() and len(text) <= 12):
            raise bad_request(f"{name} must be a whole number.")
        return int(text)


@dataclass(frozen=True)
class Response:
    body: str | bytes
    media_type: str = HTML
    status: HTTPStatus = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)


def redirect(address: str, headers: Mapping[str, str] | None = None) -> Response:
    """Only ever to this server."""
    is_own = address.startswith("/") and address[1:2] not in ("/", "\\")
    location = address if is_own and address.isascii() and address.isprintable() else "/"
    return Response("", TEXT, HTTPStatus.SEE_OTHER, {"Location": location, **(headers or {})})
