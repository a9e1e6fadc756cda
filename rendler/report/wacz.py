"""A recorded run as a WACZ: what each page loaded, and what it looked like."""

import gzip
import json
import uuid
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from rendler.archive.recorded import URN, Recorded
from rendler.archive.wacz import WaczWriter, writing_wacz
from rendler.common.errors import InputError
from rendler.model.captures import Capture, Resource
from rendler.model.pages import PageRecord
from rendler.model.views import Side, View
from rendler.net.recording import Exchange
from rendler.net.upstream import Request
from rendler.store.run import Run
from rendler.store.traffic import Traffic

# Browsertrix's names, where they differ.
_TYPES = {"frame": "document"}


def write_wacz(run: Run, target: Path) -> None:
    if run.plan.is_qa:
        raise InputError(f"{run.folder} checks an archive. `rendler run --record` makes a new one.")
    if not run.plan.render.record:
        raise InputError(f"{run.folder} kept no traffic. Make the run with --record.")
    with writing_wacz(target, ", ".join(run.plan.seeds) or run.folder.resolve().name) as wacz:
        pages = [_PageWriter(run, wacz, record).write() for record in run.finished()]
        if not any(pages):
            raise InputError(f"{run.folder} has captured no page, so there is nothing to archive.")


class _PageWriter:
    def __init__(self, run: Run, wacz: WaczWriter, record: PageRecord) -> None:
        self._run, self._wacz, self._record = run, wacz, record
        self._url, self._id, self._time = record.page.url, str(uuid.uuid4()), 0.0

    def write(self) -> bool:
        record, plan = self._record, self._run.plan
        seen: dict[str, Resource] = {}
        for hop in () if record.captures else record.crawls[Side.SUBJECT].hops:
            request, body = Request("GET", hop.url, [], b""), hop.body.encode("latin-1", "replace")
            self._wacz.add_exchange(Exchange(hop.time, request, hop.status, [*hop.headers], body))
        for view in plan.subject_views:
            capture = record.captures.get(view.label)
            if capture and capture.traffic and capture.image and not capture.error:
                self._write_capture(view, capture, Traffic.load(capture.traffic, self._run.blobs))
                seen = {each.url: each for each in capture.resources} | seen
        if not self._time:
            return False
        status = record.crawls[Side.SUBJECT].status
        info = {
            "pageid": self._id,
            "url": self._url,
            "ts": datetime.fromtimestamp(self._time, UTC).isoformat().replace("+00:00", "Z"),
            "tsStatus": status,
            "urls": {url: _entry(each) for url, each in seen.items()},
        }
        self._add("urn:pageinfo:", "application/json", json.dumps(info).encode())
        self._wacz.add_page(
            page_id=self._id,
            url=self._url,
            time=self._time,
            title=record.title(plan.views),
            status=status,
            depth=record.page.depth,
        )
        return True

    def _write_capture(self, view: View, capture: Capture, traffic: Traffic) -> None:
        blobs, options = self._run.blobs, self._run.plan.render.in_view(view)
        assert capture.image
        assert capture.text
        assert capture.vdom
        if not traffic.entries:
            return
        # Each view got responses of its own, which its replay must get again.
        page_id = f"{self._id}/{self._run.plan.views.index(view)}" if self._time else self._id
        self._time = self._time or traffic.entries[0].time
        for each in traffic.exchanges(blobs):
            self._wacz.add_exchange(each, page_id)
        plain = "text/plain; charset=utf-8"
        recorded = Recorded(
            engine=view.browser.engine,
            browser=capture.browser,
            fonts=capture.fonts,
            viewport=view.viewport,
            time=traffic.entries[0].time,
            page_id=page_id,
            seed=traffic.seed,
            clock=options.clock,
            delay=options.delay,
            mask=options.mask,
            hide=options.hide,
            image=self._add("urn:fullPage:", "image/png", blobs.get(capture.image)),
            text=self._add("urn:text:", plain, blobs.get(capture.text)),
            vdom=self._add("urn:vdom:", plain, gzip.decompress(blobs.get(capture.vdom))),
            masks=capture.masks,
            widgets=capture.widgets,
            cut=capture.cut,
            color_scheme=options.color_scheme,
            locale=options.locale,
        )
        self._add(URN, "application/json", msgspec.json.encode(recorded))

    def _add(self, urn: str, media_type: str, data: bytes) -> str:
        return self._wacz.add_resource(
            uri=urn + self._url, time=self._time, media_type=media_type, data=data, page_id=self._id
        )


def _entry(resource: Resource) -> dict[str, object]:
    entry = {"status": resource.status or 0, "type": _TYPES.get(resource.type, resource.type)}
    return entry | ({"error": resource.error} if resource.error else {})
