"""URLs, parsed as browsers parse them (https://url.spec.whatwg.org/).

A *canonical* URL is absolute, http or https, and has no fragment other than a hash route.
The functions that take a URL apart expect a canonical one.
"""

import ipaddress
import math
import re
import string
from collections.abc import Callable, Collection, Iterable

import ada_url

MAX_LENGTH = 8000
_CUT = "…"  # which no canonical URL holds
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_SCHEMELESS = re.compile(
    r"(localhost|[\w-]+(\.[\w-]+)+\.?|\[[0-9a-f:]+\]|[\w-]+(?=:\d))(:\d+)?([/?#].*)?", re.IGNORECASE
)

_TRACKING = re.compile(
    r"(utm_\w+|(pk|mtm)_(campaign|source|medium|content|kwd|keyword|cid)|mc_[ce]id|_ga|_gl|_hsenc"
    r"|_hsmi|__hs(tc|sc|fp)|(g|d|fb|tt|tw|y)clid|msclkid|[gw]braid|gad_source|igshid"
    r"|mkt_tok|srsltid)(=|$)",
    re.IGNORECASE,
)

_SESSION = (
    r"(jw?sessionid|phpsess(ion)?id|aspsessionid[a-z]*|asp\.net_sessionid|cfid|cftoken|cgisessid"
    r"|oscsid|zenid|xtcsid|modsid|force_sid|bv_sessionid|bv_engineid|sap-contextid)="
)
_SESSION_PARAMETER = re.compile(_SESSION, re.IGNORECASE)
# These also name stories, sections and a conference's sessions, so a name alone proves nothing.
_MAYBE_SESSIONS = frozenset({"s", "sid", "sess", "sessid", "session", "sessionid", "session_id"})
_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-z])([a-z\d]{16,}|[\da-f-]{36})", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(
    rf";({_SESSION}|sess(ion)?_?id=|sid=(?=\w{{16}}))[^/;]*"
    # ASP.NET's cookieless state: (S(id)), with A, F or X beside it, and at first (id).
    r"|/\((([ASFX]\([\w-]+\))+|[a-z0-5]{24})\)(?=/)",
    re.IGNORECASE,
)


def canonical(text: str, base: str | None = None, longest: float = MAX_LENGTH) -> str | None:
    """The one spelling of a link, or None if it leads to no web page."""
    try:
        href = ada_url.normalize_url(text) if base is None else ada_url.join_url(base, text)
    except ValueError:
        return None
    if not href.startswith(("http://", "https://")) or len(href) > longest:
        return None
    address, _, fragment = href.partition("#")
    if "@" in (authority := host(address)):
        address = address.replace(authority, authority.rpartition("@")[2], 1)
    if "%" in address:
        address = _ESCAPE.sub(_normal_escape, address)
    is_route = fragment.startswith(("/", "!")) and fragment.strip("/!")
    return f"{address}#{fragment}" if is_route else address


def _normal_escape(escape: re.Match[str]) -> str:
    # RFC 3986, 6.2.2: these spellings name the same resource.
    character = chr(int(escape[1], 16))
    return character if character in _UNRESERVED else escape[0].upper()


def canonical_links(hrefs: Iterable[str], base: str | None = None) -> tuple[str, ...]:
    """Each web link once, in the order of first appearance."""
    links = (canonical(href, base) for href in dict.fromkeys(hrefs))
    return tuple(dict.fromkeys(link for link in links if link))


def page_links(hrefs: Iterable[str], base: str | None = None) -> tuple[str, ...]:
    """As `canonical_links`, but one that is too long is cut short, so that it can be reported."""
    links = (canonical(href, base, math.inf) for href in dict.fromkeys(hrefs))
    return tuple(dict.fromkeys(_bounded(x) for x in links if x and len(host(x)) < MAX_LENGTH))


def _bounded(url: str) -> str:
    if len(url) <= MAX_LENGTH:
        return url
    return origin(url) + re.split(r"[?#]", path(url))[0][1:200] + _CUT


def was_too_long(url: str) -> bool:
    return url.endswith(_CUT)


def untracked(url: str) -> str:
    """Without what only says who a visitor is, or where they came from."""
    return _without_parameters(without_session(url), _TRACKING.match)


def without_session(url: str, names: Collection[str] = ()) -> str:
    """Without the session ids that are known by their form, and tokens under these `names`."""
    if ";" in url or "(" in url:
        address = re.split(r"[?#]", url, maxsplit=1)[0]
        url = _SESSION_IN_PATH.sub("", address) + url[len(address) :]
    return _without_parameters(url, lambda x: _SESSION_PARAMETER.match(x) or _token(x) in names)


def session_parameters(links: Collection[str], page: str) -> set[str]:
    """The parameters with an ambiguous name that hold a session id in this page's links.

    Such an id is in most links but not in the page's own URL, and no two links differ in it alone.
    """
    queries = (link.partition("#")[0].partition("?")[2] for link in links if "?" in link)
    if not (found := {name for query in queries for x in query.split("&") if (name := _token(x))}):
        return set()
    own = [link for link in links if host(link) == host(page)]

    def is_session(name: str) -> bool:
        targets = [bare for link in own if (bare := without_session(link, [name])) != link]
        is_common = 2 * len(targets) > len(own) and len(set(targets)) == len(targets)
        return is_common and without_session(page, [name]) == page

    return set(filter(is_session, found))


def destination(url: str, redirect: str) -> str:
    """Where a redirect leads, without the session that it may have begun."""
    return url if without_session(redirect, _MAYBE_SESSIONS) == url else without_session(redirect)


def _token(parameter: str) -> str | None:
    """The parameter's name, if it may be a session id."""
    name, _, value = parameter.partition("=")
    return name.lower() if name.lower() in _MAYBE_SESSIONS and _TOKEN.fullmatch(value) else None


def _without_parameters(url: str, is_dropped: Callable[[str], object]) -> str:
    if "?" not in url:
        return url
    address, mark, route = url.partition("#")
    address, _, query = address.partition("?")
    parameters = query.split("&")
    kept = [each for each in parameters if not is_dropped(each)]
    if kept == parameters:
        return url
    return address + "?" * bool(kept) + "&".join(kept) + mark + route


def from_user(text: str) -> str | None:
    """A URL as a person types it. Without a scheme, a public name gets https, any other http."""
    text = text.strip()
    if re.match(r"https?://", text, re.IGNORECASE):
        return canonical(text)
    if not _SCHEMELESS.fullmatch(text) or (url := canonical(f"http://{text}")) is None:
        return None
    name = hostname(url)
    public = name == host(url) and _address(name) is None and not is_loopback(url)
    return canonical(f"https://{text}") if public or re.match(r"[^/]*:443\b", text) else url


def has_password(text: str) -> bool:
    return re.match(r"(\w+://)?[^/?#\s]*:[^/?#\s]*@", text.strip()) is not None


def host(url: str) -> str:
    """The host with its port."""
    return url.split("/", 3)[2]


def hostname(url: str) -> str:
    return re.sub(r":\d+$", "", host(url))


def origin(url: str) -> str:
    """Scheme, host and port, with a closing slash."""
    return url[: url.index("/", len("https://")) + 1]


def path(url: str) -> str:
    """All that follows the host, query included."""
    return url[len(origin(url)) - 1 :]


def folder(url: str) -> str:
    address = re.split(r"[?#]", url, maxsplit=1)[0]
    return address[: address.rindex("/") + 1]


def folders(urls: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(folder, urls)))


def relative(url: str, base: str) -> str | None:
    """What follows the folder `base` in `url`, over http or https; None if it lies elsewhere."""
    address, prefix = url.partition("://")[2], base.partition("://")[2]
    return address[len(prefix) :] if address.startswith(prefix) else None


def is_loopback(url: str) -> bool:
    name = hostname(url)
    address = _address(name)
    return address.is_loopback if address else f".{name}".endswith(".localhost")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return None
