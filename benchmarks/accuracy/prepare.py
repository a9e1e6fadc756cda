"""Fetching the sites and seeding their cases, each only once."""

import itertools
import subprocess
from concurrent.futures import ProcessPoolExecutor

from msgspec.structs import replace

from benchmarks.accuracy.cases import cases_file, save_cases
from benchmarks.accuracy.seed_further import KINDS, seed_further
from benchmarks.accuracy.seeding import seed_site
from benchmarks.accuracy.sites import SITES, Site, fetch
from benchmarks.sites import isolated


def prepare() -> None:
    for site in SITES:
        fetch(site)
    subprocess.run(isolated("benchmarks.accuracy", "seed"), check=True)


def seed() -> None:
    with ProcessPoolExecutor(2) as pool:
        for which, seeder in (("first", _seed), ("further", _seed_further)):
            list(pool.map(seeder, [x for x in SITES if not cases_file(x.name, which).exists()]))


def _seed(site: Site) -> None:
    # Each site takes up the kinds where the one before left off, which spreads them evenly.
    turn = sum(each.pages for each in SITES[: SITES.index(site)])
    seeded = seed_site(site.name, site.root, site.shuffled_pages(), turn=turn)
    cases = [replace(each, held_out=site.held_out) for each in itertools.islice(seeded, site.pages)]
    seeded.close()
    save_cases(cases_file(site.name, "first"), cases)
    print(f"{site.name}: {len(cases)} cases", flush=True)


def _seed_further(site: Site) -> None:
    # The tuning sites share one case of each kind, and so do the held-out ones.
    peers = [each for each in SITES if each.held_out == site.held_out]
    kinds = KINDS[peers.index(site) :: len(peers)]
    seeded = seed_further(site.name, site.root, reversed(site.shuffled_pages()), kinds)
    cases = [replace(each, held_out=site.held_out) for each in seeded]
    save_cases(cases_file(site.name, "further"), cases)
    print(f"{site.name}: {len(cases)} further cases", flush=True)
