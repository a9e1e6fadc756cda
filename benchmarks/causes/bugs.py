"""The share of the pages with a browser's bug whose cause is named."""

import sys
from collections.abc import Sequence

from benchmarks.accuracy.tables import share, table
from benchmarks.browsers import bug_pages
from benchmarks.browsers.sites import cache_folder
from benchmarks.browsers.trials import BROWSERS
from benchmarks.causes import runs


def measure(batches: Sequence[int]) -> None:
    """The causes are listed, since only a reader can tell whether a likely one is right."""
    causes = []
    for batch in batches:
        pages = bug_pages.urls(bug_pages.FOLDER / str(batch))[::2]
        folder = cache_folder() / "runs" / "causes" / f"bugs-{batch}"
        for line in runs.run(folder, "--urls", pages, ",".join(BROWSERS)):
            if line["findings"]:
                causes.append(cause := line["findings"][0]["cause"] or {})
                print(line["url"].rpartition("/")[2], cause.get("message", ""), file=sys.stderr)
    figures = share(list(map(bool, causes))), share([bool(x.get("confirmed")) for x in causes])
    print(
        table(
            ["Bugs found", "The worst finding has a cause", "Confirmed"],
            [[str(len(causes)), *figures]],
        )
    )
