"""The pages of the sound sites, and the false alarms on them."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.accuracy.tables import share
from benchmarks.browsers.sites import SITES, Site
from benchmarks.browsers.trials import SUBJECTS, Trial
from benchmarks.sites import serve
from rendler.model.findings import Verdict

VIEWPORTS = ("desktop", "mobile")
HEAD = ("Browser", "No match", "False alarms", "Matches with minor findings")
# Model-labelled from the pictures: where a visitor would really call one browser's page broken.
_REAL = Path(__file__).with_name("really_broken.tsv")


def sites_of(batch: int) -> list[Site]:
    return [each for each in SITES if each.batch == batch]


def urls(batch: int) -> list[str]:
    """They are served until the process ends."""
    bases = [(serve(site.root), site) for site in sites_of(batch)]
    return [base + page.lstrip("/") for base, site in bases for page in site.pages]


def rows(batch: int, trials: Sequence[Trial]) -> Iterator[list[str]]:
    """A page counts once for each viewport."""
    false = set(_false_alarms(batch, trials))
    for browser in SUBJECTS:
        own = [each for each in trials if each.view.browser.label == browser]
        failed = [each.verdict is not Verdict.MATCH for each in own]
        minor = [each.has_minor for each in own if each.verdict is Verdict.MATCH]
        yield [browser, share(failed), share([each in false for each in own]), share(minor)]


def mistakes(batch: int, trials: Sequence[Trial]) -> Iterator[str]:
    pages = names(batch)
    for each in _false_alarms(batch, trials):
        yield f"{pages[each.page]}, {each.view.label}: {each.verdict}. {each.message}"


def names(batch: int) -> list[str]:
    return [site.name + page for site in sites_of(batch) for page in site.pages]


def _false_alarms(batch: int, trials: Sequence[Trial]) -> Iterator[Trial]:
    with _REAL.open(encoding="utf-8") as file:
        real = {(x["page"], x["view"]) for x in csv.DictReader(file, delimiter="\t")}
    pages = names(batch)
    failed = (each for each in trials if each.verdict is not Verdict.MATCH)
    return (each for each in failed if (pages[each.page], each.view.label) not in real)
