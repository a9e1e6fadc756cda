"""Whether --explore finds anything in a site that is run against itself, again and again."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy.tables import table
from benchmarks.sites import serve
from benchmarks.states import runs

_VERDICTS = ("match", "skipped", "unchecked", "differ", "broken", "error")


def measure(folders: Sequence[Path], times: int) -> None:
    rows = []
    for folder in folders:
        subject, reference, verdicts = serve(folder), serve(folder), Counter[str]()
        options = [] if runs.is_storybook(folder) else runs.viewport_options()
        for number in range(times):
            for line in runs.explore(f"{folder.name}-{number}", subject, reference, *options):
                verdicts[line["verdict"]] += 1
                if line["verdict"] not in _VERDICTS[:2]:
                    found = [each["message"] for each in line["findings"] + line["faults"]]
                    print(
                        folder.name, number, line["state"], line["reason"], found, file=sys.stderr
                    )
        rows.append([folder.name, *(str(verdicts[each]) for each in _VERDICTS)])
    print(table(["Site", *_VERDICTS], rows))
