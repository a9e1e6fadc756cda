"""How fast a large gzipped WARC is indexed, and in how much memory.

    python -m benchmarks.archive_index [--megabytes 5000]

The WARC is a made-up crawl: every response has its own URL and a request record, and sizes are
spread as in MIX. Its text is the standard library's source. The floor is inflating the first
200 MB with Python's zlib and parsing nothing.
"""

import argparse
import base64
import hashlib
import math
import multiprocessing
import random
import sysconfig
import tempfile
import time
import uuid
import zlib
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from zlib_ng import zlib_ng

from rendler.archive.index import Index
from rendler.archive.indexing import build_index

# Media type, share of the responses, median size in bytes. Sizes are log-normal.
MIX = (
    ("text/html", 0.15, 40_000),
    ("text/css", 0.08, 15_000),
    ("text/javascript", 0.20, 25_000),
    ("application/json", 0.07, 1_500),
    ("image/gif", 0.05, 43),
    ("image/jpeg", 0.32, 25_000),
    ("font/woff2", 0.03, 25_000),
    ("video/mp4", 0.002, 2_000_000),
    ("revisit", 0.098, 0),
)
PAYLOADS = 2000
FLOOR_BYTES = 200_000_000
START = 1_700_000_000
REQUEST = b"GET / HTTP/1.1\r\nHost: example.test\r\nUser-Agent: %s\r\n\r\n" % (b"Mozilla " * 20)


def deflated(data: bytes, end: int = zlib.Z_FINISH) -> bytes:
    packer = zlib_ng.compressobj(wbits=-15)
    return packer.compress(data) + packer.flush(end)


class Payload:
    """It is deflated once, and then spliced into many records."""

    def __init__(self, media_type: str, data: bytes) -> None:
        self.media_type, self.size = media_type, len(data)
        self.digest = base64.b32encode(hashlib.sha1(data).digest()).decode()
        self.deflated = deflated(data + b"\r\n\r\n")
        self.crc = zlib.crc32(data + b"\r\n\r\n")

    def member(self, kind: str, fields: str, http_head: bytes) -> bytes:
        head = (
            f"WARC/1.1\r\nWARC-Type: {kind}\r\n{fields}"
            f"Content-Length: {len(http_head) + self.size}\r\n\r\n"
        ).encode() + http_head
        crc = zlib_ng.crc32_combine(zlib.crc32(head), self.crc, self.size + 4)
        trailer = crc.to_bytes(4, "little") + (len(head) + self.size + 4).to_bytes(4, "little")
        start = b"\x1f\x8b\x08\0\0\0\0\0\0\xff" + deflated(head, zlib.Z_SYNC_FLUSH)
        return start + self.deflated + trailer


def payloads(dice: random.Random) -> list[Payload]:
    sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    text = b"".join(path.read_bytes() for path in sources)
    made = []
    for media_type, share, median in MIX:
        for _ in range(round(share * PAYLOADS)):
            size = median and round(dice.lognormvariate(math.log(median), 1.1))
            if media_type.startswith(("text/", "application/")):
                data = b"<title>A page</title>" + text[dice.randrange(len(text) // 2) :][:size]
            else:
                data = dice.randbytes(size)
            made.append(Payload(media_type, data))
    return made


def write_warc(path: Path, size: int) -> int:
    """Gives the number of responses."""
    dice = random.Random(1)
    pool, empty = payloads(dice), Payload("", b"")
    number, original = 0, ""
    with path.open("wb") as file:
        while file.tell() < size:
            number += 1
            payload = dice.choice(pool)
            is_revisit = payload.media_type == "revisit"
            digest = original if is_revisit else payload.digest
            original = digest
            name = f"<urn:uuid:{uuid.UUID(int=dice.getrandbits(128))}>"
            shared = (
                f"WARC-Target-URI: https://host{number % 50}.test/a/b/{number}?v={number % 7}\r\n"
                f"WARC-Date: {datetime.fromtimestamp(START + number, UTC):%Y-%m-%dT%H:%M:%SZ}\r\n"
                "WARC-IP-Address: 192.0.2.1\r\nContent-Type: application/http\r\n"
            )
            others = "".join(f"X-Header-{n}: {dice.getrandbits(64):x}\r\n" for n in range(12))
            head = f"HTTP/1.1 200 OK\r\nContent-Type: {payload.media_type}\r\n{others}\r\n".encode()
            own = f"WARC-Record-ID: {name}\r\nWARC-Payload-Digest: sha1:{digest}\r\n"
            file.write(payload.member("revisit" if is_revisit else "response", own + shared, head))
            own = f"WARC-Record-ID: <urn:uuid:{uuid.uuid4()}>\r\nWARC-Concurrent-To: {name}\r\n"
            file.write(empty.member("request", own + shared, REQUEST))
    return number


def floor(path: Path) -> float:
    """In MB per second of CPU time."""
    began, inflater = time.process_time(), zlib.decompressobj(31)
    with path.open("rb") as file:
        while file.tell() < FLOOR_BYTES and (data := file.read(1 << 15)):
            while data:
                inflater = zlib.decompressobj(31) if inflater.eof else inflater
                inflater.decompress(data)
                data = inflater.unused_data
        return file.tell() / 1e6 / (time.process_time() - began)


def measure(path: Path, target: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak MB. It runs in a new process, for the memory's sake."""
    began, cpu = time.perf_counter(), time.process_time()
    build_index([path], target)
    times = time.perf_counter() - began, time.process_time() - cpu
    # Unlike getrusage, this does not count what the parent held before exec.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return *times, int(peak) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--megabytes", type=int, default=5000)
    wanted = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as folder:
        path, target = Path(folder, "crawl.warc.gz"), Path(folder, "index.sqlite")
        responses = write_warc(path, wanted * 1_000_000)
        size = path.stat().st_size / 1e6
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, cpu, peak = process.submit(measure, path, target).result()
        with Index(target, [path]) as index:
            pages, notes = sum(1 for _ in index.pages()), index.notes()
        plain = floor(path)
        print(f"WARC         {size:,.0f} MB, {responses:,} responses, {pages:,} pages")
        print(f"Indexing     {size / seconds:.0f} MB/s; {size / cpu:.0f} MB/s of CPU time")
        print(
            f"Floor        {plain:.0f} MB/s of CPU time; indexing takes {plain * cpu / size:.2f}x"
        )
        print(f"Peak memory  {peak:.0f} MB")
        print(f"Index        {target.stat().st_size / 1e6:.1f} MB", *notes, sep="\n")


if __name__ == "__main__":
    main()
