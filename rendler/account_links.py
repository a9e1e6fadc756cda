"""Telling by their words which links lead to a login, and which a login must not follow."""

import re
from urllib.parse import unquote

from rendler import urls

DESTRUCTIVE = "It looks as if it logs out or deletes (see --follow-destructive)."
LOG_OUT = r"(log|sign)[-_ ]?(out|off)|abmelden|ausloggen|d[eé]connexion|cerrar[-_ ]sesi[oó]n"
_LOGS_OUT = re.compile(rf"\b({LOG_OUT})\b")
_HARMS = re.compile(
    r"\b(delete|destroy|remove|purge|trash|unsubscribe|revoke|deactivate|disconnect|löschen)\b"
)
_LOG_IN = re.compile(r"(?i)[/.]((wp-)?log[-_]?[io]n|sign[-_]?in|sso|authorize|saml2?)([/.?#;]|$)")
_MOST_WORDS = 3  # More make the title of an article, and not a command.


def is_command_to_harm(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    phrase = " ".join(words)
    return len(words) <= _MOST_WORDS and bool(_LOGS_OUT.search(phrase) or _HARMS.search(phrase))


def looks_destructive(url: str) -> bool:
    return any(is_command_to_harm(unquote(x)) for x in re.split(r"[/?&=#;.]", urls.path(url)))


def looks_like_login(url: str) -> bool:
    return _LOG_IN.search(url.partition("?")[0]) is not None
