"""The pages that a site shows in place of its own to what it takes for a bot."""

import re

_LONGEST = 1000  # characters; a longer page only speaks of them
_PHRASES = re.compile(
    r"^just a moment\W*$|checking (if the site connection is secure|your browser)"
    r"|(verif|confirm|prov|mak)\w* (sure )?(that )?you(\W?re| are)\s(a human|human|not a (ro)?bot)"
    r"|are you (a human|human|a robot)|unusual traffic from your|pardon our interruption"
    r"|attention required! \| cloudflare|enable javascript and cookies to continue"
    r"|incapsula incident id|ddos protection by|complete the (security check|captcha)"
    r"|please enable js and disable any ad blocker|^access denied$.*reference #"
    r"|^access to this page has been denied|the requested url was rejected.*support id",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_TITLE = re.compile(rb"<title[^>]{0,100}>([^<]{0,200})", re.IGNORECASE)


def is_challenge(title: str, text: str) -> bool:
    return len(text) <= _LONGEST and bool(_PHRASES.search(f"{title}\n{text}"))


def is_titled_as_one(markup: bytes) -> bool:
    """For a page that no browser has shown."""
    title = _TITLE.search(markup)
    return bool(title and is_challenge(title[1].decode(errors="replace").strip(), ""))
