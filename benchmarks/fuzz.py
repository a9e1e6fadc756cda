"""Mutates Rendler's own recordings and dumps, and reads them as `rendler qa` would.

    python -m benchmarks.fuzz [--rounds 2000] [--seed 0] [WACZ...]

A reader may refuse its input with its own error. Any other exception is a failure, and so is a
round that takes too long or too much memory. Without a WACZ, a small one is written first.
"""

import argparse
import contextlib
import gzip
import io
import itertools
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest import mock

import msgspec
from msgspec.structs import replace

from rendler import vdom
from rendler.archive import cdxj, references
from rendler.archive.files import find_files
from rendler.archive.index import Index
from rendler.archive.indexing import build_index
from rendler.archive.wacz import writing_wacz
from rendler.common.errors import InputError
from rendler.compare.captures import compare_captures
from rendler.model.captures import Capture
from rendler.net.recording import Exchange
from rendler.net.upstream import Request

CAPTURES = Path(__file__).parents[1] / "tests/library/compare/rules/captures"
_SITE, _TIME, _JSON = "http://a.test/", 1_700_000_000, "application/json"
_CLOCK = mock.Mock(time=lambda: _TIME, gmtime=lambda: time.gmtime(_TIME))
_MOST_SECONDS, _MOST_MEGABYTES = 10, 1000
_NUMBERS = (
    b"0",
    b"-1",
    b"1",
    b"65536",
    b"4294967295",
    b"9" * 19,
    b"9" * 5000,
    b"1e999",
    b"\xd9\xa3",
)
_TOKENS = (
    *(b"\r\n", b"\n", b"\0", b"\xff\xff\xff\xff", b'"', b"{", b"}", b"[" * 3000, b"%", b"\\ud800"),
    *(b"WARC/1.1\r\n", b"PK\3\4", b"PK\7\x08", b"\x1f\x8b\x08", b"null", b"http://[", b"\\"),
    *(b"Transfer-Encoding: chunked\r\n", b"Content-Encoding: br, gzip\r\n"),
    *(b"WARC-Segment-Number: 1\r\n", b"WARC-Segment-Number: 2\r\n", b"WARC-Type: continuation\r\n"),
    *(b"WARC-Type: revisit\r\n", b"Content-Range: bytes 0-4/10\r\n", b"Location: /\r\n"),
)


class _Stored(msgspec.Struct):
    capture: Capture
    blobs: dict[str, bytes]


def mutated(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        at, size = chance.randrange(len(data) + 1), chance.choice((1, 4, 40, 400))
        source, kind = chance.randrange(len(data) + 1), chance.randrange(8)
        if kind < 2 and (found := re.compile(rb"\d+").search(data, at)):
            data = data[: found.start()] + chance.choice(_NUMBERS) + data[found.end() :]
        elif kind == 2:
            at = data.find(b"\n", at) + 1 if chance.random() < 0.5 else at
            data = data[:at] + chance.choice(_TOKENS) + data[at:]
        elif kind == 3:
            data = data[:at] + data[at + size :]
        elif kind == 4:
            data = data[:at] + data[source : source + size] * chance.choice((1, 50)) + data[at:]
        elif kind == 5 and chance.random() < 0.3:
            data = data[:at]
        else:
            data = data[:at] + chance.randbytes(size := min(size, 4)) + data[at + size :]
    return data


def small_recording(path: Path) -> Path:
    ranges = [("Content-Range", f"bytes {x}/10") for x in ("0-4", "5-9")]
    traffic = [
        ("GET", "", b"", 200, [("Content-Type", "text/html")], b"<title>Tea</title><p>Hello"),
        (
            "GET",
            "s.css?v=1",
            b"",
            200,
            [("Content-Encoding", "gzip")],
            gzip.compress(b"p {}", mtime=0),
        ),
        ("GET", "copy", b"", 200, [("Content-Type", "text/html")], b"<title>Tea</title><p>Hello"),
        ("GET", "old", b"", 301, [("Location", "/")], b""),
        *(("GET", "film", b"", 206, [each], b"12345") for each in ranges),
        ("POST", "api", b'{"q": [1, {"a": "b"}], "at": 1700000000}', 200, [], b"{}"),
    ]
    with (
        mock.patch("uuid.uuid4", itertools.count().__next__),  # so that a seed repeats its round
        mock.patch("rendler.archive.wacz.clock", _CLOCK),
        writing_wacz(path, "Seed") as wacz,
    ):
        for method, rest, sent, status, headers, body in traffic:
            request = Request(method, _SITE + rest, [("Content-Type", _JSON)], sent)
            wacz.add_exchange(Exchange(_TIME, request, status, headers, body), "p")
        info = b'{"url": "http://a.test/", "urls": {"http://a.test/x": {"status": 200}}}'
        for urn, data in (("pageinfo", info), ("text", b"Hello"), ("view", b"\x89PNG")):
            uri = f"urn:{urn}:{_SITE}"
            wacz.add_resource(uri=uri, time=_TIME, media_type=_JSON, data=data, page_id="p")
        wacz.add_page(page_id="p", url=_SITE, time=_TIME, title="Tea", status=200, depth=0)
    return path


class Fuzzer:
    """Each method named in READERS is one round."""

    READERS = ("zip", "member", "warc", "cdxj", "vdom")

    def __init__(self, folder: Path, recordings: Sequence[Path] = ()) -> None:
        self._folder = folder
        self._recordings = [
            x.read_bytes() for x in recordings or [small_recording(folder / "seed")]
        ]
        self._captures = sorted(CAPTURES.glob("chromium-*.msgpack"))

    def round(self, reader: str, seed: int) -> None:
        with contextlib.suppress(InputError):
            getattr(self, f"_{reader}")(random.Random(f"{reader} {seed}"))

    def _members(self, chance: random.Random) -> dict[str, bytes]:
        with zipfile.ZipFile(io.BytesIO(chance.choice(self._recordings))) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def _zip(self, chance: random.Random) -> None:
        """Half of the rounds are on its end, where the directory lies."""
        data = chance.choice(self._recordings)
        start = chance.choice((0, max(len(data) - 500, 0)))
        self._read_archive("a.wacz", data[:start] + mutated(data[start:], chance))

    def _member(self, chance: random.Random) -> None:
        members, packed = self._members(chance), io.BytesIO()
        members[name] = mutated(members[name := chance.choice(list(members))], chance)
        with zipfile.ZipFile(packed, "w", chance.choice((0, zipfile.ZIP_DEFLATED))) as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        self._read_archive("a.wacz", packed.getvalue())

    def _warc(self, chance: random.Random) -> None:
        """Inside the gzip, whose checksum would otherwise keep it from the parser."""
        plain = mutated(gzip.decompress(self._members(chance)["archive/data.warc.gz"]), chance)
        records = re.split(rb"(?=WARC/1\.1\r\n)", plain)
        packed = b"".join(gzip.compress(each, 1) for each in records if each)
        self._read_archive(*chance.choice([("a.warc", plain), ("a.warc.gz", packed)]))

    def _read_archive(self, name: str, data: bytes) -> None:
        (path := self._folder / name).write_bytes(data)
        build_index(files := find_files([path]), self._folder / "index")
        with Index(self._folder / "index", files) as index:
            index.warnings()
            asked = [_SITE + x for x in ("s.css?v=2", "copy", "old", "film")]
            for page in index.pages():
                references.stored_viewports(stored := index.stored(page))
                asked += [page.url, *(each.url for each in stored.resources or ())]
            for method, url in (*(("GET", x) for x in asked[:40]), ("POST", f"{_SITE}api")):
                sent = b'{"q": [1, {"a": "b"}]}' * (method == "POST")
                found = index.lookup(method, url, sent, at=_TIME, wanted_range="bytes=5-")
                sum(map(len, found.body)) if found else index.explain_missing(url)

    def _cdxj(self, chance: random.Random) -> None:
        """Rendler reads no index, but makes the keys of one from what pages have sent."""
        parts = b'--b\r\nContent-Disposition: form-data; name="q"\r\n\r\n1\r\n--b--\r\n'
        kind, body = chance.choice(
            [
                (_JSON, b'{"q": [1, 2.5, {"a": null}], "b": "\\u00e9"}'),
                ("application/x-www-form-urlencoded", b"a=1&b=%C3%A9"),
                ("multipart/form-data; boundary=b", parts),
            ]
        )
        query = mutated(b"a%2520b/?z=1&sid=0123", chance).decode("latin-1")
        cdxj.request_body(kind, body := mutated(body, chance))
        key = cdxj.request_key("POST", _SITE + query, kind, body)
        assert not re.search(r"\s", key), key

    def _vdom(self, chance: random.Random) -> None:
        """An archive holds dumps too, so a damaged one also reaches the judge."""
        stored = msgspec.msgpack.decode(chance.choice(self._captures).read_bytes(), type=_Stored)
        capture, blobs = stored.capture, stored.blobs
        assert capture.vdom
        assert capture.image
        dump = gzip.decompress(blobs[capture.vdom])
        # Most bytes that are changed break the syntax, so two rounds in three change only a value.
        start, end = chance.choice(list(re.finditer(rb'(?<==")[^"]+|(?<==)\d+', dump))).span()
        start, end = (start, end) if chance.randrange(3) else (0, len(dump))
        blobs["dump"] = dump[:start] + mutated(dump[start:end], chance) + dump[end:]
        blobs["picture"] = blobs[capture.image] + b"\0"  # Equal pictures need no dumps.
        changed = replace(capture, vdom="dump", image="picture")
        compare_captures([changed], [capture], blobs.__getitem__)
        try:
            window = vdom.parse(blobs["dump"])
        except vdom.VdomError:
            return
        vdom.parse(vdom.dump(window))
        vdom.dump_json(window)
        window.node_at(10, 10)
        for node in window.select("*")[:50]:
            node.visible_box, node.selector(), node.xpath(), node.text_content


@contextlib.contextmanager
def _limited(on_failure: Callable[[], None]) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, _MOST_SECONDS)
    try:
        yield
    except Exception:  # noqa: BLE001
        on_failure()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=2000, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    options, failures = parser.parse_args(), Counter[str]()

    def note() -> None:
        place = "".join(traceback.format_exc(-2, chain=False).splitlines(keepends=True)[1:])
        if not failures[key := place.rpartition(": ")[0]]:
            print(f"{reader}, seed {seed}:\n{place[:900]}", file=sys.stderr)
        failures[key] += 1

    with tempfile.TemporaryDirectory() as folder:
        fuzzer = Fuzzer(Path(folder), options.recordings)
        for reader in Fuzzer.READERS:
            slowest = 0.0, 0
            for seed in range(options.seed, options.seed + options.rounds):
                began = time.process_time()
                with _limited(note):
                    fuzzer.round(reader, seed)
                slowest = max(slowest, (time.process_time() - began, seed))
            print(f"{reader}: {options.rounds:,} rounds; seed {slowest[1]} took {slowest[0]:.2f} s")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{failures.total():,} failures. Peak memory: {megabytes:,} MB")
    return int(bool(failures) or megabytes > _MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
