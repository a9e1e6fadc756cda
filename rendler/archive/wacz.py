"""Writing a WACZ (https://specs.webrecorder.net/wacz/1.1.1/) as a stream."""

import contextlib
import hashlib
import json
import sqlite3
import struct
import time as clock
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from rendler import __version__
from rendler.archive import writing
from rendler.archive.atomic import writing_atomically
from rendler.archive.cdxj import cdxj_line, request_body, request_key, surt
from rendler.archive.writing import new_record_id, sha256, warc_date, warc_record
from rendler.net.recording import Exchange
from rendler.net.upstream import header_value

_Fields = dict[str, str]
_WARC = "data.warc.gz"
_SOFTWARE = f"Rendler {__version__}"
# What has to be sorted or looked up waits on disk, so that memory stays flat.
_SCRATCH = """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE lines (line TEXT); CREATE TABLE pages (line TEXT);
    CREATE TABLE originals (payload TEXT PRIMARY KEY, id, url, date) WITHOUT ROWID;"""


class _Member:
    """One file in the ZIP, which is measured as it is written."""

    def __init__(self, archive: zipfile.ZipFile, path: str) -> None:
        entry = zipfile.ZipInfo(path, clock.gmtime()[:6])  # stored, so that it can be read in place
        entry.external_attr = 0o644 << 16
        # The size is not known yet, so the header has room for ZIP64, and the directory may not.
        # ReplayWeb.page reads a header's length only if the directory has an extra field too.
        entry.extra = struct.pack("<HHBI", 0x5455, 5, 1, int(clock.time()))  # Info-ZIP's timestamp
        self.file = archive.open(entry, "w", force_zip64=True)
        self._path, self._digest, self.size = path, hashlib.sha256(), 0

    def write(self, data: bytes) -> None:
        self.file.write(data)
        self._digest.update(data)
        self.size += len(data)

    def finish(self) -> dict[str, object]:
        self.file.close()
        name, digest = self._path.rpartition("/")[2], f"sha256:{self._digest.hexdigest()}"
        return {"name": name, "path": self._path, "hash": digest, "bytes": self.size}


@contextlib.contextmanager
def writing_wacz(target: Path, title: str) -> Iterator["WaczWriter"]:
    """For one thread. The file appears when the block succeeds."""
    with (
        writing_atomically(target) as temporary,
        contextlib.closing(sqlite3.connect(temporary.with_name("scratch"))) as scratch,
        zipfile.ZipFile(temporary, "w") as archive,
    ):
        scratch.executescript(_SCRATCH)
        with (warc := _Member(archive, f"archive/{_WARC}")).file:
            warc.write(_warcinfo())
            yield (writer := WaczWriter(archive, warc, scratch))
        writer.finish(title)


class WaczWriter:
    def __init__(self, zip_: zipfile.ZipFile, warc: _Member, scratch: sqlite3.Connection) -> None:
        self._zip, self._warc, self._scratch = zip_, warc, scratch

    def add_exchange(self, exchange: Exchange, page_id: str = "") -> None:
        time, sent, status, headers, body = exchange
        url, method = sent.url.partition("#")[0], sent.method
        fields = _fields(url, time, page_id, "application/http; msgtype=response", body)
        payload = f"{fields['WARC-Payload-Digest']} {header_value(headers, 'content-encoding')}"
        head = writing.response_head(status, headers, body)
        sent_type, entry = header_value(sent.headers, "content-type"), {"status": str(status)}
        key = request_key(method, url, sent_type, sent.body)
        if method != "GET":
            entry |= {"method": method, "requestBody": request_body(sent_type, sent.body)}
        query = "SELECT id, url, date FROM originals WHERE payload = ?"
        # ReplayWeb.page cuts a revisit's request short, and would take one POST for another.
        if method == "GET" and (original := self._scratch.execute(query, (payload,)).fetchone()):
            names = ("WARC-Refers-To", "WARC-Refers-To-Target-URI", "WARC-Refers-To-Date")
            fields |= zip(names, original, strict=True)
            fields["WARC-Profile"] = writing.REVISIT_PROFILE
            self._add("revisit", fields, head, key, time, entry | {"mime": "warc/revisit"})
        else:
            mime = header_value(headers, "content-type").partition(";")[0].strip() or "unk"
            self._add("response", fields, head + body, key, time, entry | {"mime": mime})
            # Replayers find an original by a GET of its URL, and pass over errors and redirects.
            if body and method == "GET" and status == 200:
                known = (payload, fields["WARC-Record-ID"], url, fields["WARC-Date"])
                self._scratch.execute("INSERT INTO originals VALUES (?, ?, ?, ?)", known)
        request = _fields(url, time, page_id, "application/http; msgtype=request", sent.body)
        request["WARC-Concurrent-To"] = fields["WARC-Record-ID"]
        head = writing.request_head(method, url, sent.headers, sent.body)
        self._warc.write(warc_record("request", request, head + sent.body))

    def add_resource(
        self, *, uri: str, time: float, media_type: str, data: bytes, page_id: str
    ) -> str:
        """Gives the record's WARC-Record-ID."""
        fields = _fields(uri, time, page_id, media_type, data)
        self._add("resource", fields, data, surt(uri), time, {"mime": media_type, "status": "200"})
        return fields["WARC-Record-ID"]

    def add_page(
        self, *, page_id: str, url: str, time: float, title: str, status: int | None, depth: int
    ) -> None:
        page = {"id": page_id, "url": url, "ts": warc_date(time), "title": title, "depth": depth}
        line = json.dumps(page | ({"status": status} if status else {})) + "\n"
        self._scratch.execute("INSERT INTO pages VALUES (?)", (line,))

    def _add(
        self, kind: str, fields: _Fields, block: bytes, key: str, time: float, entry: _Fields
    ) -> None:
        record = warc_record(kind, fields, block)
        entry = {"url": fields["WARC-Target-URI"], **entry, "digest": fields["WARC-Payload-Digest"]}
        entry |= {"length": str(len(record)), "offset": str(self._warc.size), "filename": _WARC}
        self._scratch.execute("INSERT INTO lines VALUES (?)", (cdxj_line(key, time, entry),))
        self._warc.write(record)

    def finish(self, title: str) -> None:
        header = json.dumps({"format": "json-pages-1.0", "id": "pages", "title": "All Pages"})
        self._scratch.execute("INSERT INTO pages (rowid, line) VALUES (0, ?)", (header + "\n",))
        lines = self._scratch.execute("SELECT line FROM lines ORDER BY line")
        pages = self._scratch.execute("SELECT line FROM pages ORDER BY rowid")
        package = {
            "profile": "data-package",
            "wacz_version": "1.1.1",
            "title": title,
            "created": warc_date(clock.time()),
            "software": _SOFTWARE,
            "resources": [
                self._warc.finish(),
                # pywb passes over an index whose name ends in .cdxj.
                self._write("indexes/index.cdx", (line for (line,) in lines)),
                self._write("pages/pages.jsonl", (line for (line,) in pages)),
            ],
        }
        written = self._write("datapackage.json", [json.dumps(package, indent=2)])
        digest = {"path": written["path"], "hash": written["hash"]}
        self._write("datapackage-digest.json", [json.dumps(digest)])

    def _write(self, path: str, lines: Iterable[str]) -> dict[str, object]:
        member = _Member(self._zip, path)
        with member.file:
            for line in lines:
                member.write(line.encode())
        return member.finish()


def _warcinfo() -> bytes:
    fields = {
        "WARC-Record-ID": new_record_id(),
        "WARC-Date": warc_date(clock.time()),
        "WARC-Filename": _WARC,
        "Content-Type": "application/warc-fields",
    }
    block = f"software: {_SOFTWARE}\r\nformat: WARC File Format 1.1\r\n".encode()
    return warc_record("warcinfo", fields, block)


def _fields(uri: str, time: float, page_id: str, media_type: str, data: bytes) -> _Fields:
    return {
        "WARC-Record-ID": new_record_id(),
        "WARC-Date": warc_date(time),
        "WARC-Target-URI": uri,
        **({"WARC-Page-ID": page_id} if page_id else {}),
        "WARC-Payload-Digest": sha256(data),
        "Content-Type": media_type,
    }
