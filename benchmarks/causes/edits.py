"""How often a seeded edit of a real stylesheet is named."""

import random
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.accuracy.tables import share, table
from benchmarks.browsers.sites import Site, cache_folder
from benchmarks.causes import runs
from benchmarks.causes.seeding import EditedSite, Seeded, chromium, seed

_HEAD = ["Edits seen", "Worst finding has the line", "And confirmed", "Wrongly confirmed"]


class Score(NamedTuple):
    has_line: bool
    is_confirmed: bool
    is_wrongly_confirmed: bool  # any finding's cause
    is_one_problem: bool


def measure(sites: Sequence[Site], per_site: int) -> None:
    scores = [score for site in sites for score in _scores(site, per_site)]
    columns = [share(column) for column in zip(*scores, strict=True)]
    print(table([*_HEAD, "One problem"], [[str(len(scores)), *columns]]))


def _scores(site: Site, edits: int) -> Iterator[Score]:
    """Each edit is made for one page, and run on all. One that Rendler lets pass has no score."""
    with (
        EditedSite(site.root) as old,
        EditedSite(site.root) as new,
    ):
        for number in range(edits):
            name, page = f"{site.name}-{number}", site.pages[number % len(site.pages)]
            with chromium() as renderer:
                seeded = seed(new, page, renderer, random.Random(name))
            if seeded is None:
                print(f"{name}: no edit could be seeded", file=sys.stderr)
                continue
            pairs = (f"{old.url}{each} {new.url}{each}" for each in site.pages)
            found = runs.counted(
                runs.run(cache_folder() / "runs" / "causes" / name, "--pairs", pairs)
            )
            if not found:
                print(f"{name}: no finding", file=sys.stderr)
                continue
            yield (score := _score(seeded, found))
            if score != Score(True, True, False, True):
                edit = " ".join(seeded.text[seeded.start : seeded.end].split())[:100]
                cause = (found[0]["cause"] or {}).get("message")
                print(f"{name}: {score}, {seeded.verb} {edit}. {cause}", file=sys.stderr)


def _score(seeded: Seeded, found: list[runs.Line]) -> Score:
    def is_right(cause: runs.Line | None) -> bool:
        if not (cause and cause["line"]):
            return False
        path = urlsplit(cause["url"]).path
        return seeded.is_at(path, cause["line"], cause["column"], cause["property"])

    confirmed = [x for each in found if (x := each["cause"]) and x["confirmed"]]
    worst = found[0]["cause"]
    return Score(
        is_right(worst),
        is_right(worst) and worst["confirmed"],
        not all(map(is_right, confirmed)),
        len({each["group"] for each in found}) == 1,
    )
