"""The bearer tokens that the endpoint accepts.

Mesos and Dask mostly talk in plain text, so a token that they carried could be overheard. Instead
an executor generates its own, and sends only its digest that way.
"""

import threading

from rendler_executors.cluster.protocol import token_digest


class Tokens:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._digests: set[str] = set()
        self._changed = threading.Condition()

    def admit(self, digest: str) -> None:
        with self._changed:
            self._digests.add(digest)
            self._changed.notify_all()

    def accepts(self, token: str, wait_seconds: float = 0) -> bool:
        digest = token_digest(token)
        with self._changed:
            return self._changed.wait_for(lambda: digest in self._digests, wait_seconds)
