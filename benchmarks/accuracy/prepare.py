"""Fetching the sites and seeding their cases, each only once."""

import itertools
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

from msgspec.structs import replace

from benchmarks.accuracy.cases import cases_file, save_cases
from benchmarks.accuracy.seeding import seed_site
from benchmarks.accuracy.sites import SITES, Site, fetch


def prepare() -> None:
    for site in SITES:
        fetch(site)
    subprocess.run(isolated("seed"), check=True)


def isolated(*arguments: str) -> list[str]:
    """This program's command where there is only loopback, since the sites name outside hosts."""
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    shell = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    program = [sys.executable, "-m", "benchmarks.accuracy", "--isolated", *arguments]
    return ["unshare", "--net", *user, *shell, *program]


def seed() -> None:
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(_seed, [site for site in SITES if not cases_file(site.name).exists()]))


def _seed(site: Site) -> None:
    # Each site takes up the kinds where the one before left off, which spreads them evenly.
    turn = sum(each.pages for each in SITES[: SITES.index(site)])
    seeded = seed_site(site.name, site.root, site.shuffled_pages(), turn=turn)
    cases = [replace(each, held_out=site.held_out) for each in itertools.islice(seeded, site.pages)]
    seeded.close()
    save_cases(site.name, cases)
    print(f"{site.name}: {len(cases)} cases", flush=True)
