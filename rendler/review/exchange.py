"""A request as the review's handlers see it, and their errors and redirects."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from starlette.exceptions import HTTPException

from rendler.net.serving import Response


def not_found(reason: str) -> HTTPException:
    return HTTPException(HTTPStatus.NOT_FOUND, reason)


def bad_request(reason: str) -> HTTPException:
    return HTTPException(HTTPStatus.BAD_REQUEST, reason)


def conflict(reason: str) -> HTTPException:
    return HTTPException(HTTPStatus.CONFLICT, reason)


@dataclass(frozen=True)
class Request:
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


def redirect(address: str) -> Response:
    """An address on any other server becomes `/`."""
    is_own = address.startswith("/") and address[1:2] not in ("/", "\\")
    location = address if is_own and address.isascii() and address.isprintable() else "/"
    return Response("", HTTPStatus.SEE_OTHER, {"Location": location})
