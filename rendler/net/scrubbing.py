"""A page's recorded traffic, less its cookies and credentials."""

import re
from collections.abc import Iterator, Sequence

from rendler.auth.login import Login
from rendler.auth.redaction import Redactor
from rendler.net.recording import MAX_BODY_BYTES, Exchange
from rendler.net.upstream import Headers, Request, decoded

_SECRET_HEADER = re.compile(r"(?i).*(authorization|cookie2?|token|api-?key|secret)")
# These say what a message is, so a token in one is replaced, and the header stays.
_STANDARD_HEADER = re.compile(
    r"(?i)(accept|access-control|content|cross-origin|sec)(-.*)?|cache-control|date|host|link"
    r"|location|origin|referer|refresh|transfer-encoding|user-agent|vary"
)
_OF_THE_BODY = ("content-encoding", "content-length", "content-md5", "content-digest", "digest")


def without_secrets(
    exchanges: Sequence[Exchange], login: Login | None, redactor: Redactor
) -> Iterator[Exchange]:
    """Behind a login, what the site hands out during the visit lets someone in too."""
    if login and login.is_for_a_site and exchanges:
        issued = (value for each in exchanges for value in _credentials(each))
        redactor = redactor.extended(issued)
    for each in exchanges:
        sent, sent_body = _message(each.request.headers, each.request.body, redactor)
        headers, body = _message(each.headers, each.body, redactor)
        request = Request(each.request.method, redactor.hide(each.request.url), sent, sent_body)
        yield each._replace(request=request, headers=headers, body=body)


def _credentials(exchange: Exchange) -> Iterator[tuple[str, str]]:
    for name, value in (*exchange.request.headers, *exchange.headers):
        if name.lower().startswith("set-cookie"):
            key, _, given = value.partition(";")[0].partition("=")
            yield key, given.strip()
        elif _SECRET_HEADER.fullmatch(name) and name.lower() != "cookie":
            yield name, value


def _message(headers: Headers, body: bytes, redactor: Redactor) -> tuple[Headers, bytes]:
    kept = [
        (name, redactor.hide(value))
        for name, value in headers
        if not _SECRET_HEADER.fullmatch(name)
        and (_STANDARD_HEADER.fullmatch(name) or not redactor.is_in(value))
    ]
    # Without Content-Length, so that a body which was cut short is searched too.
    codings = [each for each in headers if each[0].lower() == "content-encoding"]
    plain = (redactor.has_tokens and decoded(codings, body, MAX_BODY_BYTES)) or body
    if (hidden := redactor.hide_bytes(plain)) == plain:
        return kept, body
    kept = [each for each in kept if each[0].lower() not in _OF_THE_BODY]
    return [*kept, ("Content-Length", str(len(hidden)))], hidden
