"""How well `rendler qa` tells sound replays from damaged ones, on 200 real pages.

    python -m benchmarks.accuracy prepare
    python -m benchmarks.replay OUT [whole] [cut] [views]

Run it where there is only loopback: see docs/performance.md. It records the pages first, unless
OUT has them.
"""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from benchmarks.accuracy.sites import SITES
from benchmarks.replay.warcs import records_of, view_records
from benchmarks.sites import serve

PAGES = 200
CUTS_PER_TYPE = 10
PAGES_PER_CUT = 3
Line = dict[str, Any]


def rendler(*arguments: object) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "rendler_scheduler", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - began


def lines_of(run: Path) -> list[Line]:
    return list(map(json.loads, (run / "result.jsonl").read_text().splitlines()))


def qa(archive: Path, out: Path, *options: str) -> tuple[list[Line], float]:
    shutil.rmtree(out, ignore_errors=True)
    seconds = rendler("qa", archive, "--out", out, *options)
    return lines_of(out), seconds


def record(out: Path) -> None:
    sites = [
        [base + quote(name) for name in site.shuffled_pages()]
        for site, base in ((site, serve(site.root)) for site in SITES)
    ]
    urls = filter(None, itertools.chain(*itertools.zip_longest(*sites)))
    (out / "pages.txt").write_text("".join(f"{url}\n" for url in itertools.islice(urls, PAGES)))
    options = "--browser", "chromium", "--record", "--ignore-robots"
    seconds = rendler("run", "--urls", out / "pages.txt", "--out", out / "recorded", *options)
    rendler("export", out / "recorded", "--format", "wacz", "--output", out / "site.wacz")
    print(f"Recorded in {seconds:.0f} s: {(out / 'site.wacz').stat().st_size / 1e6:.0f} MB")
    (out / "recording.txt").write_text(str(seconds))


def whole(out: Path) -> None:
    lines, seconds = qa(out / "site.wacz", out / "whole")
    ratio = seconds / float((out / "recording.txt").read_text())
    print(f"Whole: {dict(Counter(line['verdict'] for line in lines))}")
    print(f"  {len(lines) / seconds:.2f} pages a second; {ratio:.2f} times the recording's time")


def cut(out: Path) -> None:
    users: dict[tuple[str, str], list[str]] = {}
    for line in lines_of(out / "recorded"):
        for each in (each for capture in line["captures"] for each in capture["resources"]):
            if each["status"] == 200:
                users.setdefault((each["type"], each["url"]), []).append(line["url"])
    records, chance = list(records_of(out / "site.wacz")), random.Random(1)
    for kind in ("stylesheet", "image", "font", "script"):
        urls, tally = [url for each, url in users if each == kind], Counter[str]()
        for url in chance.sample(urls, min(CUTS_PER_TYPE, len(urls))):
            pages = users[kind, url][:PAGES_PER_CUT]
            ids = {each.page_id for each in records if each.uri in pages and each.page_id}
            kept = (x for x in records if x.uri != url and (x.page_id in ids or x.is_original))
            (out / "cut.warc.gz").write_bytes(b"".join(each.data for each in kept))
            patterns = [f"--include=^{re.escape(page)}$" for page in pages]
            for line in qa(out / "cut.warc.gz", out / "cut", *patterns)[0]:
                tally.update(_outcomes(line, url))
        print(f"Without one {kind}: {dict(tally)}")


def _outcomes(line: Line, url: str) -> list[str]:
    """A page is visibly damaged if pixelmatch finds a pixel that the crawl's picture has not."""
    comparison = next(iter(line["comparisons"]), {"findings": [], "scores": {"screenshot": 0}})
    is_damaged = comparison["scores"]["screenshot"] < 1
    is_named = any(url in each["message"] for each in comparison["findings"])
    if is_damaged and not is_named:
        print(f"  missed: {url} on {line['url']}, {line['verdict']}")
    return ["pages", *["damaged"] * is_damaged, *["named"] * (is_damaged and is_named)]


def views(out: Path) -> None:
    if not (archive := out / "views.warc.gz").exists():
        traffic = [x.data for x in records_of(out / "site.wacz") if not x.is_rendlers]
        archive.write_bytes(b"".join([*traffic, *view_records(out / "site.wacz", out)]))
    lines, _ = qa(archive, out / "views")
    print(f"Against another browser's views: {dict(Counter(line['verdict'] for line in lines))}")


def main(folder: str, *parts: str) -> None:
    (out := Path(folder)).mkdir(parents=True, exist_ok=True)
    if not (out / "site.wacz").exists():
        record(out)
    for part in (whole, cut, views):
        if part.__name__ in parts or not parts:
            part(out)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
