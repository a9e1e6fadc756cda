"""The names of files in HTML, CSS and JavaScript, which a build changes from release to release."""

import re
import string

_MOST_NAMES = 2000  # in one response
_LONGEST_URL = 300
_ENDING = re.compile(
    rb"(\.(?:m?js|css|json|wasm|woff2?|[ot]tf|eot|ico|png|jpe?g|gif|svg|webp|avif)(?:\.map)?)"
    rb"(?:\?[\w.=-]+)?(?![^\"'`)\s#>\\])"
)
_IN_A_NAME = (string.ascii_letters + string.digits + "_.@~-").encode()
# Anything else may be code, such as `f(options.css)`.
_BEFORE_A_NAME = (b"/", b'"', b"'", b"`", b"url(", b"src=", b"href=", b"URL=")
# Strings that a page may draw, although they are no part of its visible text.
_BEFORE_A_LABEL = re.compile(
    rb"((placeholder|alt|label|title|data-(?![\w-]*(src|href|url|bg|background))[\w-]+)\W{1,3}"
    rb"|content\s*:\s*)\Z"
)
_VERSION = re.compile(
    r"(?<![^._-])(?:[0-9a-f]{6,}|v\d[\d.]*|(?=[\w-]{0,7}(?:\d|[A-Z][\w-]{0,6}[A-Z]))[\w-]{8})(?=\.)"
    r"|(?:(?<=\?)|(?<=\?v=)|(?<=\?ver=)|(?<=\?version=)|(?<=\?digest=)|(?<=\?[ht]=))"
    r"(?=.*\d|[a-f]{6})[\w.-]+\Z"
)


def take_out_names(body: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The body with a number in the place of each name, and the names by their numbers.

    A name is the last segment of a URL's path, with its query.
    """
    numbers: dict[bytes, int] = {}
    pieces, done = [], 0
    for ending in _ENDING.finditer(body):
        before = body[max(done, ending.start() - _LONGEST_URL) : ending.start()]
        outside = before.rstrip(_IN_A_NAME)
        quote = max(map(outside.rfind, b"\"'`"))
        is_label = quote > 0 and _BEFORE_A_LABEL.search(outside, max(0, quote - 60), quote)
        if outside.endswith(_BEFORE_A_NAME) and not is_label:
            start = ending.start() - len(before) + len(outside)
            number = numbers.setdefault(body[start : ending.end()], len(numbers))
            pieces += [body[done:start], b"\0%d%s" % (number, ending[1])]
            done = ending.end()
    if len(numbers) > _MOST_NAMES:
        return body, ()
    return b"".join([*pieces, body[done:]]), tuple(name.decode() for name in numbers)


def name_in(url: str) -> str:
    path, mark, query = url.partition("?")
    return path.rpartition("/")[2] + mark + query


def versions_in(name: str) -> list[str]:
    """Hashes and the like: `B3x_k2aQ` in `index-B3x_k2aQ.js`, and `12` in `site.css?v=12`."""
    return _VERSION.findall(name)


def differ_in_version(one: str, other: str) -> bool:
    """And in nothing else."""
    return _VERSION.sub("*", one) == _VERSION.sub("*", other)
