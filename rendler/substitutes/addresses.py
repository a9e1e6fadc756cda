"""The pages whose URL says that they are meant to be a login or a "not found" page."""

import re
from urllib.parse import parse_qsl, unquote

from rendler.web import urls
from rendler.web.account_links import ACCOUNT, LOG_IN, looks_like_login

_LOGIN = re.compile(rf"\b((user|admin)?({LOG_IN})|auth|authenticate|sessions? new)\b")
_OTHER_FORM = re.compile(
    rf"\b({LOG_IN}|auth|authentication|sign ?up|register|registration|join"
    r"|passwor[dt]|lock ?screen|(un)?lock|forgot|recover|(log(ged)?|sign(ed)?) ?out)\b"
)
_ACCOUNT = re.compile(rf"{ACCOUNT}|my|me|user|admin")
_NOT_FOUND = re.compile(
    r"((errors?|pages?|http|status|custom|misc|extra|utility) ){0,2}"
    r"(404( (page )?not found)?|not ?found)( (error|page|alt|basic|cover|v|\d|[a-z]{2})){0,2}"
)
_SUFFIX = re.compile(r"(/index)?\.(s?x?html?|php|aspx?|jsp)$")
_ROUTING = ("action", "do", "mode", "p", "page", "r", "route", "title", "view")


def _segments(url: str) -> list[str]:
    """As words. A hash route and a parameter that chooses the page count too."""
    address, _, route = urls.path(url).partition("#")
    path, _, query = address.partition("?")
    chosen = [value for name, value in parse_qsl(query) if name in _ROUTING]
    parts = "/".join([_SUFFIX.sub("", unquote(path)), *chosen, route.partition("?")[0]])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", parts).lower()
    words = (re.findall(r"[^\W\d_]+|\d+", part) for part in spaced.split("/"))
    return [" ".join(each) for each in words if each] or [""]


def is_login(url: str) -> bool:
    *folders, name = _segments(url)
    last = f"{folders[-1]} {name}" if folders and name == "new" else name
    return looks_like_login(url) or bool(_LOGIN.search(last))


def is_for_credentials(url: str) -> bool:
    """A login, or a page that looks like one: to sign up, say, or to reset a password."""
    return is_login(url) or any(map(_OTHER_FORM.search, _segments(url)))


def is_account(url: str) -> bool:
    """Public sites show their login there to whoever is not logged in."""
    return any(map(_ACCOUNT.fullmatch, _segments(url)))


def is_not_found_page(url: str) -> bool:
    return bool(_NOT_FOUND.fullmatch(_segments(url)[-1]))


def leads_to_login(url: str, target: str) -> bool:
    """Such a redirect's target cannot stand for the page, since it is judged as a login page."""
    return any(test(target) and not test(url) for test in (is_login, is_for_credentials))


def leads_to_not_found(url: str, target: str) -> bool:
    return is_not_found_page(target) and not is_not_found_page(url)
