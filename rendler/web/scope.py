"""Which URLs belong to a run, and which URL of the reference stands for which of the subject."""

import functools
import re
from collections.abc import Iterable

from msgspec import Struct

from rendler.web import urls

_Move = tuple[str, str | None]  # from a folder to another, or to itself
_Moves = dict[str, list[_Move]]  # by the first one's host, since a run may have thousands


class Mirror(Struct, frozen=True, dict=True):
    """Pairs of folder URLs, (subject, reference), that hold the same pages."""

    bases: tuple[tuple[str, str], ...] = ()

    def to_reference(self, url: str) -> str:
        return _move(url, self._to_reference) if self.bases else url

    def to_subject(self, url: str) -> str:
        return _move(url, self._to_subject) if self.bases else url

    @functools.cached_property
    def _to_reference(self) -> _Moves:
        return _by_host(self.bases)

    @functools.cached_property
    def _to_subject(self) -> _Moves:
        # The subject may lie inside the reference's folder: its own URLs then stay as they are.
        own = [(subject, None) for subject, _ in self.bases]
        return _by_host([*own, *((reference, subject) for subject, reference in self.bases)])


def _by_host(moves: Iterable[_Move]) -> _Moves:
    """The deepest folders first."""
    by_host: _Moves = {}
    for move in sorted(moves, key=lambda move: -len(move[0].partition("://")[2])):
        by_host.setdefault(_host(move[0]), []).append(move)
    return by_host


def _host(url: str) -> str:
    """A browser may end up at a URL that has none, such as about:blank."""
    return url.partition("://")[2].partition("/")[0]


def _move(url: str, moves: _Moves) -> str:
    """Apply the move whose source is the deepest folder that holds the URL."""
    for base, target in moves.get(_host(url), ()):
        if (rest := urls.relative(url, base)) is not None:
            return url if target is None else target + rest
    return url


class Scope(Struct, frozen=True, dict=True):
    """The seeds' folders or, where there are `include` patterns, what those match."""

    folders: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    mirror: Mirror = Mirror()

    def contains(self, url: str) -> bool:
        url = self.mirror.to_subject(urls.without_session(url))
        if any(re.search(pattern, url) for pattern in self.exclude):
            return False
        if self.include:
            return any(self._includes(pattern, url) for pattern in self.include)
        folders = self._folders.get(_host(url), ())
        return any(urls.relative(url, folder) is not None for folder, _ in folders)

    @functools.cached_property
    def _folders(self) -> _Moves:
        return _by_host((folder, None) for folder in self.folders)

    def _includes(self, pattern: str, url: str) -> bool:
        if not re.search(pattern, url):
            return False
        host = urls.host(url)
        if host in self._folders:
            return True
        # `/blog/` must not let the crawl loose on the web: another host has to be named.
        return not re.search(pattern, url.replace(host, "-", 1))
