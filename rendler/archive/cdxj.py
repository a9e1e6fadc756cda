"""Lines of a CDXJ index (https://specs.webrecorder.net/cdxj/0.1.0/), keyed as replayers expect."""

import base64
import contextlib
import email.parser
import json
import re
import string
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote, unquote_plus, unquote_to_bytes, urlencode, urlsplit

_MAX_BODY_QUERY = 4096
_UNESCAPED = string.punctuation.replace("#", "").replace("%", "")
_SESSION = re.compile(r"(?:jsessionid|phpsessid|sid)=[0-9a-z]{32}(?:&|$)")


def cdxj_line(key: str, time: float, fields: dict[str, str]) -> str:
    """With milliseconds, since ReplayWeb.page keeps one record for each URL and time."""
    stamp = f"{datetime.fromtimestamp(time, UTC):%Y%m%d%H%M%S%f}"[:17]
    return f"{key} {stamp} {json.dumps(fields)}\n"


def surt(url: str) -> str:
    """The Sort-friendly URI Reordering Transform: `com,example)/path?a=1&b=2`."""
    if not url.startswith(("http://", "https://")):
        return _escaped(url)
    parts = urlsplit(url.strip())
    host = re.sub(r"^www\d*\.", "", (parts.hostname or "").strip("."))
    port = f":{parts.port}" if parts.port else ""
    path = "/" + "/".join(filter(None, _escaped(parts.path).split("/")))
    arguments = _SESSION.sub("", _escaped(parts.query), count=1).split("&")
    query = "&".join(sorted(arguments, key=lambda each: each.split("=", 1)))
    return f"{','.join(reversed(host.split('.')))}{port}){path}{'?' if query else ''}{query}"


def _escaped(text: str) -> str:
    data = text.encode()
    while (plainer := unquote_to_bytes(data)) != data:
        data = plainer
    return quote(data, safe=_UNESCAPED).lower()


def request_key(method: str, url: str, content_type: str, body: bytes) -> str:
    """Another method than GET, and its body, become part of the query."""
    if method == "GET":
        return surt(url)
    query = _body_query(content_type, body) if body and method in ("POST", "PUT") else ""
    arguments = filter(None, [f"__wb_method={method}", query[:_MAX_BODY_QUERY]])
    return surt(url + ("&" if "?" in url else "?") + "&".join(arguments))


def request_body(content_type: str, body: bytes) -> str:
    """For the field `requestBody`, by which ReplayWeb.page tells a URL's POSTs apart.

    It asks with a query much like pywb's, but takes the body for UTF-8 and drops empty values.
    """
    text, media_type = body.decode(errors="replace"), content_type.partition(";")[0]
    if media_type == "application/x-www-form-urlencoded":
        return text
    if media_type in ("application/json", "text/plain"):
        with contextlib.suppress(ValueError, RecursionError):
            return urlencode(list(_numbered(x for x in _leaves("", json.loads(text)) if x[1])))
        return ""
    if media_type == "multipart/form-data":
        return urlencode(dict(_form_data(content_type, body)))
    is_latin = max(text, default="") <= "\xff"
    return (
        f"__wb_post_data={base64.b64encode(text.encode('latin-1') if is_latin else b'').decode()}"
    )


def _body_query(content_type: str, body: bytes) -> str:
    try:
        if content_type.startswith("application/x-www-form-urlencoded"):
            return unquote_plus(body.decode())
        if content_type.startswith(("application/json", "text/plain")):
            return urlencode(list(_numbered(x for x in _leaves("", json.loads(body)) if x[0])))
        if content_type.startswith("multipart/") and (fields := _form_data(content_type, body)):
            return urlencode(fields)
    except (ValueError, RecursionError):
        if content_type.startswith("application/json"):
            return ""
    return f"__wb_post_data={base64.b64encode(body).decode()}"


def _leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Each value under its nearest key, written as JavaScript would."""
    if isinstance(value, dict | list):
        for pair in value.items() if isinstance(value, dict) else ((name, each) for each in value):
            yield from _leaves(*pair)
    else:
        plain = int(value) if isinstance(value, float) and value.is_integer() else value
        yield name, plain if isinstance(plain, str) else json.dumps(plain)


def _numbered(pairs: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    seen: Counter[str] = Counter()
    for name, value in pairs:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}.{seen[name]}_", value


def _form_data(content_type: str, body: bytes) -> list[tuple[str, object]]:
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    parts = list(email.parser.BytesParser().parsebytes(head + body).walk())[1:]
    return [
        (str(part.get_param("name", "", "content-disposition")), part.get_payload(decode=True))
        for part in parts
    ]
