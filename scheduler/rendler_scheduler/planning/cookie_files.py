"""Cookies as curl and browsers' extensions save them, and Playwright's storage state.

No error quotes the file, which is all secrets.
"""

import re
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from rendler.auth.login import Cookie, Login
from rendler.common.errors import InputError
from rendler.common.limits import MAX_COOKIES_BYTES
from rendler.common.saved_text import read_text
from rendler.web import urls
from rendler_scheduler.planning.saved_databases import SavedDatabase, databases_of

_HTTP_ONLY = "#HttpOnly_"
# https://curl.se/docs/http-cookies.html
_LINE = re.compile(
    r"(\S+)\t(TRUE|FALSE)\t(/.*)\t(TRUE|FALSE)\t(-?\d+(?:\.\d+)?(?:e\+?\d+)?|)\t(\S*)(?:\t(.*))?",
    re.IGNORECASE,
)
_SAME_SITE = {"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}


class _Item(Struct):
    name: str
    value: str


class _Saved(_Item, rename="camel"):
    domain: str
    path: str = "/"
    expires: float | None = None
    expiration_date: float | None = None  # as extensions call it
    secure: bool = False
    http_only: bool = False
    same_site: str | None = None


class _Origin(Struct, rename="camel"):
    origin: str
    local_storage: list[_Item] = []
    session_storage: list[_Item] = []  # Playwright does not save it, but a script can add it.
    databases: list[SavedDatabase] = msgspec.field(default=[], name="indexedDB")


class _State(Struct):
    cookies: list[_Saved]
    origins: list[_Origin] = []


def read_cookies(path: Path) -> Login:
    text = read_text(path, MAX_COOKIES_BYTES)
    state = _json(path, text) if re.match(r"\s*[{[]", text) else _State([*_netscape(path, text)])
    cookies = tuple(_cookie(path, each) for each in state.cookies if not _has_expired(each))
    origins = {urls.origin(url): x for x in state.origins if (url := urls.canonical(x.origin))}
    databases = {name: databases_of(path, each.databases) for name, each in origins.items()}
    login = Login(
        cookies=cookies,
        storage=_items({name: each.local_storage for name, each in origins.items()}),
        session_storage=_items({name: each.session_storage for name, each in origins.items()}),
        databases={name: each for name, each in databases.items() if each},
    )
    if not login.has_session:
        problem = "only cookies that have expired" if state.cookies else "no cookies"
        raise InputError(f"{path} holds {problem}. Log in, and save them again.")
    return login


def _items(by_origin: dict[str, list[_Item]]) -> dict[str, dict[str, str]]:
    return {name: {x.name: x.value for x in items} for name, items in by_origin.items() if items}


def _json(path: Path, text: str) -> _State:
    try:
        if text.lstrip().startswith("["):
            return _State(msgspec.json.decode(text, type=list[_Saved], strict=False))
        return msgspec.json.decode(text, type=_State, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not Playwright's storage state: {error}.") from None


def _netscape(path: Path, text: str) -> Iterator[_Saved]:
    for number, raw in enumerate(text.splitlines(), start=1):
        line = raw.strip().removeprefix(_HTTP_ONLY)
        if not line or line.startswith("#"):
            continue
        # Editors and terminals turn tabs into spaces.
        fields = line.split("\t") if "\t" in line else line.split(maxsplit=6)
        if not (found := _LINE.fullmatch("\t".join(map(str.strip, fields)))):
            raise InputError(
                f"{path}, line {number}, is not a cookie in the Netscape format: domain, TRUE or "
                "FALSE, path, TRUE or FALSE, expiry, name and value, with tabs between."
            )
        domain, shared, folder, secure, expires, name, value = found.groups("")
        yield _Saved(
            name,
            value,
            "." * (shared.upper() == "TRUE") + domain.lstrip("."),
            folder,
            float(expires or 0),
            secure=secure.upper() == "TRUE",
            http_only=raw.strip().startswith(_HTTP_ONLY),
        )


def _has_expired(saved: _Saved) -> bool:
    return 0 < (saved.expires or saved.expiration_date or 0) < time.time()


def _cookie(path: Path, saved: _Saved) -> Cookie:
    url = urls.canonical(f"http://{saved.domain.lstrip('.')}/")
    if url is None or not f"{saved.name}{saved.value}".isprintable():
        raise InputError(f"{path}: a cookie for {saved.domain!a} has no valid domain or value.")
    name = urls.hostname(url)
    has_subdomains = saved.domain.startswith(".") and not re.fullmatch(r"[\d.]+|\[.*", name)
    return Cookie(
        saved.name,
        saved.value,
        "." * has_subdomains + name,
        saved.path,
        saved.secure,
        saved.http_only,
        _SAME_SITE.get((saved.same_site or "").lower()),
    )
