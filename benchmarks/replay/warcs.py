"""Taking a recorded WACZ apart, and giving its pages the pictures of another crawler."""

import contextlib
import io
import os
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from PIL import Image
from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import BufferWARCWriter

from rendler.archive.index import ArchivedPage
from rendler.archive.indexing import build_index
from rendler.archive.replay import Archives, Replayer
from rendler.browser.capture.renderer import Renderer
from rendler.browser.drivers import fonts
from rendler.model.captures import Visit
from rendler.model.plan import ArchiveFiles, RenderOptions
from rendler.model.views import Browser, BrowserType, Viewport
from rendler.net.proxy import Proxy
from rendler.net.upstream import Nowhere

VIEW = Viewport(1920, 1080)
_INDEX = "views.sqlite"


class Record(NamedTuple):
    uri: str
    page_id: str | None
    is_original: bool  # a revisit may need it
    data: bytes  # its gzip member

    @property
    def is_rendlers(self) -> bool:
        return self.uri.startswith("urn:") and not self.uri.startswith("urn:pageinfo:")


def records_of(wacz: Path) -> Iterator[Record]:
    with zipfile.ZipFile(wacz) as members:
        data = members.read("archive/data.warc.gz")
    for record in (reader := ArchiveIterator(io.BytesIO(data))):
        field = record.rec_headers.get
        is_original = record.rec_type == "response"
        start, length = reader.get_record_offset(), reader.get_record_length()
        uri = field("WARC-Target-URI") or ""
        yield Record(uri, field("WARC-Page-ID"), is_original, data[start : start + length])


def view_records(wacz: Path, out: Path) -> list[bytes]:
    """Each page's first screen in Firefox, with the system's own fonts and hinting."""
    build_index([wacz], out / _INDEX)
    workers = os.cpu_count() or 1
    with ProcessPoolExecutor(workers) as pool:
        shares = [pool.submit(_views, wacz, out, each, workers) for each in range(workers)]
        return [record for share in shares for record in share.result()]


def _views(wacz: Path, out: Path, first: int, step: int) -> list[bytes]:
    archives = Archives(out, [ArchiveFiles((str(wacz),), _INDEX)])
    proxy = Proxy(Nowhere(), opens_https=True)
    renderer, records = Renderer(Browser("firefox", BrowserType.FIREFOX), proxy), []
    with mock.patch.object(fonts, "ENVIRONMENT", {}), contextlib.closing(renderer):
        for page in list(archives.index(_INDEX).pages())[first::step]:
            time = datetime.fromisoformat(page.timestamp).timestamp()
            proxy.upstream = Replayer(archives.ask, Visit(_INDEX, time, page.page_id))
            rendering = renderer.render(page.url, VIEW, RenderOptions(clock=time))
            records.append(_view_record(page, rendering.png))
    return records


def _view_record(page: ArchivedPage, png: bytes) -> bytes:
    view, writer = io.BytesIO(), BufferWARCWriter(warc_version="1.1")
    Image.open(io.BytesIO(png)).crop((0, 0, VIEW.width, VIEW.height)).save(view, "png")
    writer.write_record(
        writer.create_warc_record(
            f"urn:view:{page.url}",
            "resource",
            io.BytesIO(view.getvalue()),
            warc_content_type="image/png",
            warc_headers_dict={"WARC-Date": page.timestamp, "WARC-Page-ID": page.page_id},
        )
    )
    return bytes(writer.get_contents())
