"""Whether a record still fits its digests (WARC 1.1, 5.8 and 5.9)."""

import base64
import contextlib
import hashlib
from collections.abc import Callable, Iterable, Iterator

from rendler.archive import bodies
from rendler.archive.blocks import take
from rendler.archive.limits import MAX_HEAD
from rendler.archive.messages import Head

_ALGORITHMS = ("md5", "sha1", "sha256", "sha512")


class Digest:
    """One that a record or a data package states, such as `sha1:…`, and the bytes fed to it."""

    def __init__(self, stated: str) -> None:
        algorithm, _, self._value = stated.partition(":")
        self._algorithm = algorithm.lower().replace("-", "")
        self.is_known = self._algorithm in _ALGORITHMS and bool(self._value)
        self._hash = hashlib.new(self._algorithm if self.is_known else "md5", usedforsecurity=False)

    def update(self, data: bytes) -> None:
        if self.is_known:
            self._hash.update(data)

    @property
    def fits(self) -> bool:
        """Writers use base 16, 32 and 64. One of an unknown algorithm proves nothing."""
        raw, value = self._hash.digest(), self._value.rstrip("=")
        is_plain = value.upper() in (raw.hex().upper(), base64.b32encode(raw).decode().rstrip("="))
        in_base64 = base64.urlsafe_b64encode(raw).decode().rstrip("=")
        return (
            is_plain or value.replace("+", "-").replace("/", "_") == in_base64 or not self.is_known
        )


def fits(stated: str, stream: Iterable[bytes]) -> bool:
    digest = Digest(stated)
    for data in stream if digest.is_known else ():
        digest.update(data)
    return digest.fits


def payload_fits(stated: str, head: Head, payload: Callable[[], Iterator[bytes]]) -> bool:
    """Crawlers take it of the bytes as they came, without chunks, or also without the coding."""
    if fits(stated, payload()) or fits(stated, bodies.unchunked(payload(), head)):
        return True
    is_coded = head.get("content-encoding") not in ("", "identity")
    if is_coded and fits(stated, bodies.decode(payload(), head)):
        return True
    # Where a crawler has undone what its headers still declare, the digest's bytes are gone.
    stored, plain = (take(x, MAX_HEAD)[:1024] for x in (payload(), bodies.decode(payload(), head)))
    return is_coded and stored == plain


def digest_name(stated: str) -> str | None:
    """One spelling for a digest: SHA-1 in base 32, as is usual, and others in hex."""
    value = stated.rpartition(":")[2].rstrip("=").upper()
    with contextlib.suppress(ValueError):
        if len(value) == 40:
            return base64.b32encode(bytes.fromhex(value)).decode()
        if len(value) == 52:
            return base64.b32decode(value + "====").hex().upper()
    return value or None
