"""Small archives, made without Rendler's own writer.

    write_warc(tmp_path / "a.warc.gz", response("http://a.test/", "<p>Hi"), post(url, "a=1", "ok"))

Each maker gives a list of records, as bytes.
"""

import base64
import contextlib
import gzip
import hashlib
import json
import uuid
import zipfile
from datetime import UTC, datetime

import pytest

from rendler.archive.index import Index
from rendler.archive.indexing import build_index
from tests.support.command import ROOT

TIME = 1_700_000_000
SAMPLES = ROOT.parent / "shared/data/archives"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"it needs archives in {SAMPLES}")


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def date(time):
    return datetime.fromtimestamp(time, UTC).isoformat().replace("+00:00", "Z")


def digest(body):
    return "sha1:" + base64.b32encode(hashlib.sha1(as_bytes(body)).digest()).decode()


def record(kind, uri, block, *, time=TIME, page_id=None, fields=None):
    """`fields` adds WARC headers, or with None takes them away."""
    block = as_bytes(block)
    fields = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<urn:uuid:{uuid.uuid4()}>",
        "WARC-Date": date(time),
        "WARC-Target-URI": uri,
        "WARC-Page-ID": page_id,
        "Content-Type": f"application/http; msgtype={kind.replace('revisit', 'response')}",
        "Content-Length": len(block),
    } | (fields or {})
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items() if value is not None)
    return [f"WARC/1.1\r\n{lines}\r\n".encode() + block + b"\r\n\r\n"]


def http_head(status=200, media_type="text/html; charset=utf-8", headers=None):
    fields = ({"Content-Type": media_type} if media_type else {}) | (headers or {})
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode()


def response(
    url, body="", media_type="text/html; charset=utf-8", *, status=200, headers=None, **options
):
    options["fields"] = {"WARC-Payload-Digest": digest(body)} | options.get("fields", {})
    block = http_head(status, media_type, headers) + as_bytes(body)
    return record("response", url, block, **options)


def redirect(url, location, status=301, **options):
    return response(url, status=status, headers={"Location": location}, **options)


def revisit(
    url, body, media_type="text/html; charset=utf-8", *, status=200, headers=None, **options
):
    """`body` is the original's payload, of which only the digest is written."""
    options["fields"] = {"WARC-Payload-Digest": digest(body)} | options.get("fields", {})
    return record("revisit", url, http_head(status, media_type, headers), **options)


def request(url, body=b"", method="POST", **options):
    head = f"{method} / HTTP/1.1\r\nContent-Length: {len(as_bytes(body))}\r\n\r\n"
    return record("request", url, head.encode() + as_bytes(body), **options)


def post(url, sent, answer, media_type="text/plain; charset=utf-8", **options):
    name = f"<urn:uuid:{uuid.uuid4()}>"
    answered = response(url, answer, media_type, fields={"WARC-Record-ID": name}, **options)
    return answered + request(url, sent, fields={"WARC-Concurrent-To": name}, **options)


def resource(uri, data, media_type="application/octet-stream", **options):
    """Such as `resource(f"urn:view:{url}", png, "image/png")`."""
    options["fields"] = {"Content-Type": media_type} | options.get("fields", {})
    return record("resource", uri, data, **options)


def pageinfo(url, loaded, *, page_id=None, time=TIME):
    """`loaded` maps URLs to Browsertrix's entries, such as {"status": 200, "type": "image"}."""
    info = {"pageid": page_id, "url": url, "ts": date(time), "urls": loaded}
    return resource(f"urn:pageinfo:{url}", json.dumps(info), "application/json", time=time)


def warc_bytes(*records, gzipped=True):
    each = [one for made in records for one in made]
    return b"".join(gzip.compress(one, mtime=0) if gzipped else one for one in each)


def write_warc(path, *records):
    """It is gzipped, record by record, if the name ends in .gz."""
    path.write_bytes(warc_bytes(*records, gzipped=path.suffix == ".gz"))
    return path


def write_zip(path, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def pages_file(pages):
    """Each page is a URL, or a dictionary as in the file."""
    entries = [{"url": page} if isinstance(page, str) else page for page in pages]
    lines = [{"format": "json-pages-1.0"}, *({"ts": date(TIME)} | each for each in entries)]
    return "".join(json.dumps(line) + "\n" for line in lines)


def write_wacz(path, *records, pages=(), compression=zipfile.ZIP_STORED):
    members = {"archive/data.warc.gz": warc_bytes(*records), "pages/pages.jsonl": pages_file(pages)}
    return write_zip(path, members, compression)


def open_index(folder, *files):
    target = folder / f"{uuid.uuid4().hex}.sqlite"
    build_index(files, target)
    return Index(target, files)


def answer_to(index, url, method="GET", sent=b"", *, at=TIME, page_id=None):
    """The body of the index's answer, or None."""
    answer = index.lookup(method, url, as_bytes(sent), at=at, page_id=page_id)
    return answer and b"".join(answer.body)


@contextlib.contextmanager
def indexed(folder, *records):
    """The index of one new WARC."""
    with open_index(folder, write_warc(folder / f"{uuid.uuid4().hex}.warc.gz", *records)) as index:
        yield index
