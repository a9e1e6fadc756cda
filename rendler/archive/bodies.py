"""From a payload as it was stored to the body that it stands for.

Crawlers undo chunking and content codings and leave the headers as they were, or the reverse.
So headers are taken as hints, and the payload's first bytes decide.
"""

import contextlib
import itertools
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import brotlicffi  # type: ignore[import-untyped]
from zlib_ng import zlib_ng

from rendler.archive import limits
from rendler.archive.blocks import take
from rendler.archive.inflating import GZIP_MAGIC, ZlibError
from rendler.archive.messages import Head
from rendler.archive.sources import PIECE

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_SAMPLE = 64 * 1024
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]{0,200})?\r?\n")
_CHUNK_END = re.compile(rb"\r?\n")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_WEB_TYPE = re.compile(r"^(text|image|font)/|javascript|json|xml")
_TEXT_TYPE = re.compile(r"html|css|javascript|json|xml")
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

Stream = Iterator[bytes]
Decoder = Callable[[Iterable[bytes]], Stream]


class _CutOffError(Exception):
    pass


_ERRORS = (ZlibError, brotlicffi.error, zstd.ZstdError, _CutOffError)


def decode(payload: Stream, head: Head, url: str = "", limit: int | None = None) -> Stream:
    body = unchunked(payload, head)
    codings = re.findall(r"gzip|deflate|br|zstd", head.get("content-encoding").lower())
    packed_file = url.partition("?")[0].endswith("gz")
    for layer in range(min(len(codings), limits.MAX_CODINGS) or 1):
        sample, body = _peek(body)
        if codings:
            decoder = _decoder(sample, codings[-1 - layer])
        else:
            decoder = None if packed_file else _undeclared_decoder(sample, head.media_type)
        if decoder is None:
            break
        body = _bounded(decoder(body), limit or limits.MAX_DECODED)
    return body


def unchunked(payload: Stream, head: Head) -> Stream:
    sample, payload = _peek(payload)
    declared = "chunked" in head.get("transfer-encoding").lower()
    return _unchunk(payload) if _is_chunked(sample, declared) else payload


def _peek(stream: Stream) -> tuple[bytes, Stream]:
    sample = take(stream, _SAMPLE)
    return sample, itertools.chain([sample] if sample else [], stream)


def _is_chunked(sample: bytes, declared: bool) -> bool:
    position, is_all = 0, len(sample) < _SAMPLE
    while line := _CHUNK_SIZE.match(sample, position):
        if not (size := int(line[1], 16)):
            rest = sample[line.end() :]
            return rest in (b"\r\n", b"\n") or bool(position and (declared or b":" in rest))
        if line.end() + size + 2 > len(sample):
            return declared and position > 0 if is_all else declared or size < 1 << 24
        if not (end := _CHUNK_END.match(sample, line.end() + size)):
            return False
        position = end.end()
    return position > 0 and len(sample) - position < 20 and (declared or not is_all)


def _unchunk(stream: Stream) -> Stream:
    data, at = b"", 0
    while True:
        if len(data) - at < 256:
            data, at = data[at:] + take(stream, 256), 0
        end = _CHUNK_END.match(data, at)
        line = _CHUNK_SIZE.match(data, end.end() if end else at)
        if not (line and (size := int(line[1], 16))):
            return
        at = line.end()
        while size:
            if at == len(data):
                data, at = next(stream, b""), 0
            if not (piece := data[at : at + size]):
                return
            at, size = at + len(piece), size - len(piece)
            yield piece


def _decoder(sample: bytes, coding: str) -> Decoder | None:
    if sample.startswith(GZIP_MAGIC):
        return partial(_inflate, 31)
    if sample.startswith(_ZSTD_MAGIC):
        return _unzstd
    # "deflate" should have zlib's wrapper, and often has none (RFC 9110, 8.4.1.2).
    deflates: list[Decoder] = [partial(_inflate, 15), partial(_inflate, -15)]
    decoders = [*deflates, _unbrotli] if coding == "deflate" else [_unbrotli, deflates[0]]
    return next((decoder for decoder in decoders if _fits(decoder, sample)), None)


def _undeclared_decoder(sample: bytes, media_type: str) -> Decoder | None:
    if sample.startswith(GZIP_MAGIC) and _WEB_TYPE.search(media_type):
        return _decoder(sample, "gzip")
    is_garbled = _TEXT_TYPE.search(media_type) and _BINARY.search(sample, 0, 256)
    return _decoder(sample, "br") if is_garbled else None


def _fits(decoder: Decoder, sample: bytes) -> bool:
    """Brotli and raw deflate have no signature, and some plain text passes for their start."""
    given = 0
    try:
        for data in decoder([sample]):
            if (given := given + len(data)) >= PIECE:
                break
    except _CutOffError:
        return given > 0 and _BINARY.search(sample) is not None and len(sample) >= _SAMPLE
    except _ERRORS:
        return False
    return given > 0 or len(sample) <= 8


def _inflate(window_bits: int, stream: Iterable[bytes]) -> Stream:
    inflater = zlib_ng.decompressobj(window_bits)
    for data in stream:
        while not inflater.eof and (piece := inflater.decompress(data, PIECE)):
            data = inflater.unconsumed_tail
            yield piece
        if window_bits < 0 and len(inflater.unused_data) > 8:
            raise ZlibError("Other data can look like a short deflate stream")
        if inflater.eof:
            return
    raise _CutOffError


def _unbrotli(stream: Iterable[bytes]) -> Stream:
    decoder = brotlicffi.Decompressor()
    for data in stream:
        while not decoder.is_finished() and (piece := decoder.process(data, PIECE)):
            data = b""
            yield piece
        if decoder.is_finished():
            return
    raise _CutOffError


def _unzstd(stream: Iterable[bytes]) -> Stream:
    decoder = zstd.ZstdDecompressor()
    for data in stream:
        while data or not (decoder.needs_input or decoder.eof):
            yield decoder.decompress(data, PIECE)
            data = decoder.unused_data
            if decoder.eof:  # Another frame may follow.
                decoder = zstd.ZstdDecompressor()


def _bounded(stream: Stream, left: int) -> Stream:
    """A body ends where it is damaged, as it does in a browser."""
    with contextlib.suppress(*_ERRORS):
        for data in stream:
            yield data[:left]
            if (left := left - len(data)) <= 0:
                return
