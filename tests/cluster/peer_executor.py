"""A crawl and render executor on pymesos, written from docs/executors.md alone.

It runs on Debian's own Python, and sends only the fields that a result must have. With the
argument `plain` it knows only plain tasks, and cannot fetch one.
"""

import hashlib
import html.parser
import json
import secrets
import ssl
import struct
import sys
import urllib.parse
import urllib.request
import zlib

from pymesos import Executor, MesosExecutorDriver, decode_data, encode_data

TOKEN = secrets.token_urlsafe(32)
IS_PLAIN = sys.argv[1:] == ["plain"]


def ask_endpoint(details, url, token, body=None, method="GET"):
    tls = None if IS_PLAIN else ssl.create_default_context(cadata=details["certificate"])
    request = urllib.request.Request(url, body, {"Authorization": f"Bearer {token}"}, method=method)
    with urllib.request.urlopen(request, context=tls) as answer:
        return answer.read()


def unpack(data):
    url, _, details = data.decode().partition("\n")
    return url, json.loads(details)


def crawl(url, details):
    links = []

    class Anchors(html.parser.HTMLParser):
        def handle_starttag(self, tag, attributes):
            links.extend(value for name, value in attributes if (tag, name) == ("a", "href"))

    headers = dict((details.get("login") or {}).get("headers", ()))
    with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as answer:
        Anchors().feed(answer.read().decode())
    return {"links": [urllib.parse.urljoin(url, link) for link in links]}


def render(url, details):
    def chunk(kind, data):
        return struct.pack(f">I{len(data) + 4}sI", len(data), kind + data, zlib.crc32(kind + data))

    grey = b"\0" + bytes([zlib.crc32(url.encode()) % 256]) * 16
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 16, 16, 8, 0, 0, 0, 0))
    png = (
        b"\x89PNG\r\n\x1a\n"
        + header
        + chunk(b"IDAT", zlib.compress(grey * 16))
        + chunk(b"IEND", b"")
    )
    digest = hashlib.sha256(png).hexdigest()
    address = f"{details['endpoint']}/blobs/{digest[:2]}/{digest}.png"
    ask_endpoint(details, address, details["token"], png, "PUT")
    return {"imageUrl": address}


class Peer(Executor):
    def launchTask(self, driver, task):  # noqa: N802
        task_id = task["task_id"]
        url, details = unpack(decode_data(task["data"]))
        if "token" not in details and not IS_PLAIN:
            digest = encode_data(hashlib.sha256(TOKEN.encode()).hexdigest().encode())
            driver.sendStatusUpdate({"task_id": task_id, "state": "TASK_STARTING", "data": digest})
            url, details = unpack(ask_endpoint(details, url, TOKEN))
        driver.sendStatusUpdate({"task_id": task_id, "state": "TASK_RUNNING"})
        work = crawl if task_id["value"].endswith("crwl") else render
        result = {"taskId": task_id["value"], "url": url, **work(url, details)}
        driver.sendFrameworkMessage(encode_data(json.dumps(result).encode()))
        driver.sendStatusUpdate({"task_id": task_id, "state": "TASK_FINISHED"})


if __name__ == "__main__":
    MesosExecutorDriver(Peer()).run()
