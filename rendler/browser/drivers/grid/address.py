"""A Grid's URL, and the browser that it asks for."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from rendler.common.errors import InputError

_CAPABILITIES = ("browserName", "browserVersion", "platformName")
_BY_LABEL = {
    "chrome": "chrome",
    "chromium": "chrome",
    "edge": "MicrosoftEdge",
    "firefox": "firefox",
    "safari": "safari",
}


def grid_url(label: str, given: str) -> str:
    """With the browser's name in it, if the label is one. No error message quotes the URL."""
    try:
        url = urlsplit(given)
        is_sound = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError(f"The Grid of --browser {label} needs a URL such as http://grid:4444.")
    if "@" in url.netloc:
        raise InputError(
            f"The URL of --browser {label} would be stored with its password. "
            "Put the user and password in ~/.netrc."
        )
    requested = dict(parse_qsl(url.query))
    if not set(requested) <= set(_CAPABILITIES):
        raise InputError(
            f"The URL of --browser {label} can ask only for {', '.join(_CAPABILITIES)}."
        )
    if name := _BY_LABEL.get(label.lower()):
        requested.setdefault("browserName", name)
    return url._replace(path=url.path.rstrip("/"), query=urlencode(requested), fragment="").geturl()


def split(url: str) -> tuple[str, dict[str, str]]:
    """Where to send commands, and the capabilities to ask for."""
    base, _, query = url.partition("?")
    return base, dict(parse_qsl(query))
