"""What lets a run into a site, or through its proxy. It is in memory and tasks, never stored."""

import base64
from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from rendler.web import urls

_T = TypeVar("_T")
_JSON_KEYS = ("name", "value", "domain", "path", "secure", "httpOnly", "sameSite")


class Cookie(Struct, frozen=True):
    name: str
    value: str
    domain: str  # with a leading dot, its subdomains too
    path: str = "/"
    secure: bool = False
    http_only: bool = False
    same_site: str | None = None  # Strict, Lax or None

    def __repr__(self) -> str:
        return f"Cookie({self.name})"

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Cookie":
        """As WebDriver and Chromium both write one."""
        values: list[Any] = list(map(fields.get, _JSON_KEYS))
        return cls(*values)

    def to_json(self) -> dict[str, Any]:
        values = astuple(replace(self, same_site=self.valid_same_site))
        return {key: x for key, x in zip(_JSON_KEYS, values, strict=True) if x is not None}

    @property
    def valid_same_site(self) -> str | None:
        """Some tools say None where a cookie named nothing. Browsers take that only if secure."""
        return self.same_site if self.secure or self.same_site != "None" else None

    def is_for(self, url: str) -> bool:
        """RFC 6265, 5.4. Browsers take loopback for secure."""
        name, path = urls.hostname(url), urls.path(url).partition("#")[0].partition("?")[0]
        is_shared = self.domain.startswith(".") and f".{name}".endswith(self.domain)
        return (
            (name == self.domain or is_shared)
            and (path == self.path or path.startswith(self.path.removesuffix("/") + "/"))
            and (not self.secure or url.startswith("https:") or urls.is_loopback(url))
        )


# An IndexedDB database as JSON. scripts/read-storage.js writes it, and preload/storage.js reads it.
Database = dict[str, Any]


class Login(Struct, frozen=True):
    origins: tuple[str, ...] = ()  # those that get the headers
    headers: tuple[tuple[str, str], ...] = ()
    cookies: tuple[Cookie, ...] = ()
    storage: dict[str, dict[str, str]] = {}  # localStorage, by origin
    session_storage: dict[str, dict[str, str]] = {}
    databases: dict[str, list[Database]] = {}
    proxy_authorization: str | None = None  # the header for the proxy of --proxy
    allows_login_pages: bool = False  # so they are no sign that it is lost
    misses_the_site: bool = False  # it has cookies or storage, but none for a site of the run

    def __repr__(self) -> str:
        return "Login()"

    @property
    def storage_origins(self) -> set[str]:
        return {*self.storage, *self.session_storage, *self.databases}

    @property
    def has_session(self) -> bool:
        """Whether it has anything that goes into the browser."""
        return bool(self.cookies or self.storage_origins)

    @property
    def is_for_a_site(self) -> bool:
        """It may only be for the proxy."""
        return self.has_session or bool(self.headers)

    def with_storage_of(self, other: "Login") -> "Login":
        """The other's replaces its own, origin by origin."""
        return replace(
            self,
            storage=self.storage | other.storage,
            session_storage=self.session_storage | other.session_storage,
            databases=self.databases | other.databases,
        )

    def headers_for(self, url: str) -> tuple[tuple[str, str], ...]:
        """What is for an http site is for its https too, but not the other way round."""
        origin = urls.origin(url)
        is_ours = origin in self.origins or origin.replace("https:", "http:", 1) in self.origins
        return self.headers if is_ours else ()

    def cookies_for(self, url: str) -> dict[str, str]:
        fitting = (each for each in self.cookies if each.is_for(url))
        return {each.name: each.value for each in sorted(fitting, key=lambda x: len(x.path))}

    def is_for(self, url: str) -> bool:
        return bool(self.headers_for(url) or self.cookies_for(url)) or (
            urls.origin(url) in self.storage_origins
        )

    def should_pass_login_pages(self, url: str) -> bool:
        return self.is_for(url) and not self.allows_login_pages

    def part_for(self, url: str) -> "Login":
        """What it has for the URL's origin, on any path."""
        origin = urls.origin(url)
        return Login(
            headers=self.headers_for(url),
            cookies=tuple(each for each in self.cookies if each.is_for(origin[:-1] + each.path)),
            storage=_only(origin, self.storage),
            session_storage=_only(origin, self.session_storage),
            databases=_only(origin, self.databases),
        )

    def has_session_for(self, url: str) -> bool:
        return self.part_for(url).has_session


def _only(origin: str, by_origin: dict[str, _T]) -> dict[str, _T]:
    return {origin: by_origin[origin]} if origin in by_origin else {}


def basic_authorization(credentials: str) -> str:
    """RFC 7617: the header's value for USER:PASSWORD."""
    return f"Basic {base64.b64encode(credentials.encode(errors='surrogateescape')).decode()}"


class LoginNeeds(Struct, frozen=True):
    """What a run remembers of its login, to ask for it again."""

    options: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    site: str = ""  # against which a script's URLs are resolved
    allows_login_pages: bool = False
    sites: tuple[str, ...] = ()  # the origins that the user has named, on either side
    empty_variable: str | None = None  # it was set to hold a login, but holds nothing
