"""Running `rendler lint` on a list of pages."""

import shutil
import subprocess
import sys
from collections.abc import Sequence

from benchmarks.browsers.sites import cache_folder
from rendler.model.faults import faults_of
from rendler.model.findings import Finding
from rendler.store.run import Run


def lint(urls: Sequence[str], name: str) -> list[list[Finding]]:
    """The faults of each page that count. The run takes the place of an earlier one."""
    folder = cache_folder() / "runs" / f"lint-{name}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    (listed := folder.with_suffix(".txt")).write_text("".join(f"{url}\n" for url in urls))
    options = [
        "--urls",
        str(listed),
        "--out",
        str(folder),
        "--ignore-robots",
        "--allow-login-pages",
    ]
    command = [sys.executable, "-m", "rendler_scheduler", "lint", *options]
    subprocess.run(command, check=True, stdout=sys.stderr)
    with Run(folder) as run:
        return [[x.finding for x in faults_of(each, run.plan).counted] for each in run.finished()]
