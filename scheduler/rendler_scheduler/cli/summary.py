"""What a run ends with: the counts, the worst pages, and what was left out."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from rendler.compare.resources import failure
from rendler.model import Verdict
from rendler.plan import Limit
from rendler.report.dumps import Dump
from rendler.report.overview import Entry, Overview
from rendler.store.run import Run
from rendler.wording import count, duration, percent, printable

STYLES = {
    Verdict.MATCH: "green",
    Verdict.DIFFER: "bold red",
    Verdict.ERROR: "bold magenta",
    Verdict.UNCHECKED: "blue",
    Verdict.SKIPPED: "dim",
}
_PAGES_PER_VERDICT = 6
_RESOURCES = 5
_REASONS = 3
_FAILED_DUMPS = 20


def tally(verdicts: Counter[Verdict]) -> Text:
    return Text(", ").join(
        Text(f"{verdicts[each]:,} {each}", style)
        for each, style in STYLES.items()
        if verdicts[each]
    )


def print_dump_summary(dumps: Sequence[Dump], pages: int) -> None:
    """On standard error, since the dumps may be on standard output."""
    console, failed = Console(stderr=True, soft_wrap=True), [each for each in dumps if each.error]
    console.print(Text(f"Dumped {len(dumps) - len(failed):,} of {count(pages, 'page')}.", "bold"))
    for each in failed[:_FAILED_DUMPS]:
        console.print(Text("  " + printable(f"{each.url}: {each.error}")))
    if more := failed[_FAILED_DUMPS:]:
        console.print(f"  and {len(more):,} more")


def print_summary(run: Run, overview: Overview, seconds: float | None) -> None:
    console = Console(soft_wrap=True)
    done, known = len(overview.entries), run.page_count()
    pages = count(done, "page") if done == known else f"{done:,} of {count(known, 'page')}"
    took = f" in {duration(seconds)}" if seconds else ""
    headline = Text(f"{pages}{took}{': ' * bool(done)}", "bold")
    sections = [
        [Text() + headline + tally(overview.verdicts), *_cuts(run)],
        _section("Worst pages", _worst_pages(overview)),
        _section("Resources that failed to load", _resources(overview)),
        _section("Not compared", _not_compared(overview)),
    ]
    console.print()
    for lines in filter(None, sections):
        console.print(Text("\n").join(lines), end="\n\n")


def _section(heading: str, lines: Iterator[Text]) -> list[Text]:
    body = [Text("  ") + line for line in lines]
    return [Text(heading, "bold"), *body] if body else []


def _cuts(run: Run) -> Iterator[Text]:
    for limit in run.cuts():
        value = run.plan.max_pages if limit is Limit.MAX_PAGES else run.plan.max_depth
        yield Text(f"There are more pages: the limit {limit} {value} cut the run short.", "yellow")


def _worst_pages(overview: Overview) -> Iterator[Text]:
    problems = overview.problems()
    for verdict in (Verdict.DIFFER, Verdict.ERROR):
        entries = [entry for entry in problems if entry.verdict is verdict]
        for entry in entries[:_PAGES_PER_VERDICT]:
            versus = f" against {overview.name(entry.paired_with)}" if entry.paired_with else ""
            name = (printable(overview.name(entry.url) + versus), "bold")
            note = (printable(_note(entry, overview)), "dim")
            yield Text.assemble((f"{verdict:<6}", STYLES[verdict]), "  ", name, "  ", note)
            yield Text(f"        {printable(entry.why)}")
        if len(entries) > _PAGES_PER_VERDICT:
            yield Text(f"        and {len(entries) - _PAGES_PER_VERDICT:,} more", "dim")


def _note(entry: Entry, overview: Overview) -> str:
    screenshot, text = entry.scores.screenshot, entry.scores.text
    if screenshot is not None and text is not None:
        return f"pixels {percent(screenshot)}, text {percent(text)}"
    if not entry.referrers:
        return ""
    first = overview.name(overview.entries[entry.referrers[0]].url)
    others = entry.referrer_count - 1
    return f"linked from {first}" + (f" and {count(others, 'other page')}" if others else "")


def _resources(overview: Overview) -> Iterator[Text]:
    for resource, pages in overview.failed_resources.most_common(_RESOURCES):
        name = overview.name(resource.url)
        yield Text(printable(f"{name}: {failure(resource)}, on {count(pages, 'page')}"))
    if len(overview.failed_resources) > _RESOURCES:
        yield Text(f"and {len(overview.failed_resources) - _RESOURCES:,} more", "dim")


def _not_compared(overview: Overview) -> Iterator[Text]:
    reasons = Counter(
        "It redirects." if entry.why.startswith("It redirects") else entry.why
        for entry in overview.entries.values()
        if entry.verdict in (Verdict.UNCHECKED, Verdict.SKIPPED)
    )
    for reason, pages in reasons.most_common(_REASONS):
        yield Text(f"{count(pages, 'URL')}: {printable(reason)}")
    if others := sum(pages for _, pages in reasons.most_common()[_REASONS:]):
        yield Text(f"and {others:,} more", "dim")
