"""Which URLs belong to a run, and which URL of the reference stands for which of the subject."""

import re

from msgspec import Struct

from rendler import urls


class Mirror(Struct, frozen=True):
    """Pairs of folder URLs, (subject, reference), that hold the same pages."""

    bases: tuple[tuple[str, str], ...] = ()

    def to_reference(self, url: str) -> str:
        return _move(url, self.bases)

    def to_subject(self, url: str) -> str:
        # The subject may lie inside the reference's folder: its own URLs then stay as they are.
        own = tuple((subject, None) for subject, _ in self.bases)
        return _move(url, own + tuple((reference, subject) for subject, reference in self.bases))


def _move(url: str, moves: tuple[tuple[str, str | None], ...]) -> str:
    """Apply the move whose source is the deepest folder that holds the URL."""
    fitting = [(rest, to) for base, to in moves if (rest := urls.relative(url, base)) is not None]
    if not fitting:
        return url
    rest, target = min(fitting, key=lambda move: len(move[0]))
    return url if target is None else target + rest


class Scope(Struct, frozen=True):
    """The seeds' folders or, where there are `include` patterns, what those match."""

    folders: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    mirror: Mirror = Mirror()

    def contains(self, url: str) -> bool:
        url = self.mirror.to_subject(url)
        if any(re.search(pattern, url) for pattern in self.exclude):
            return False
        if self.include:
            return any(self._includes(pattern, url) for pattern in self.include)
        return any(urls.relative(url, folder) is not None for folder in self.folders)

    def _includes(self, pattern: str, url: str) -> bool:
        if not re.search(pattern, url):
            return False
        host = urls.host(url)
        if any(host == urls.host(folder) for folder in self.folders):
            return True
        # `/blog/` must not let the crawl loose on the web: another host has to be named.
        return not re.search(pattern, url.replace(host, "-", 1))
