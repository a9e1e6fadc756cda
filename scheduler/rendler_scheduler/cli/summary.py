"""What a run ends with: the counts, the worst problems, and what was left out."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from rendler.common.wording import count, duration, listed, printable
from rendler.compare.rules.resources import failure
from rendler.model.captures import Match
from rendler.model.causes import message_of
from rendler.model.findings import Verdict
from rendler.model.reasons import Why
from rendler.report.cuts import cuts_of
from rendler.report.dumps import Dump
from rendler.report.overview import Entry, Overview
from rendler.report.reuse import savings_of
from rendler.store.run import Run
from rendler_scheduler.planning.single_page_apps import unrouted_app

STYLES = {
    Verdict.MATCH: "green",
    Verdict.CLEAN: "cyan",
    Verdict.DIFFER: "bold red",
    Verdict.BROKEN: "bold dark_orange3",
    Verdict.ERROR: "bold magenta",
    Verdict.UNCHECKED: "bold blue",
    Verdict.SKIPPED: "dim",
}
_GROUPS, _ERRORS = 10, 6
_RESOURCES = 5
_REASONS = 3
_NOTES = 20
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
    pages = overview.counts() if done == known else f"{done:,} of {count(known, 'page')}"
    took = f" in {duration(seconds)}" if seconds else ""
    headline = Text(f"{pages}{took}{': ' * bool(done)}", "bold")
    # A link to a page may lie beyond a limit.
    pages_crawled = run.pages() if run.plan.seeds and not run.has_cut_pages() else ()
    unlinked = [each.url for each in pages_crawled if run.plan.is_unlinked(each)]
    destructive = [each.url for each in overview.entries.values() if _is_destructive(each)]
    sections = [
        [Text() + headline + tally(overview.verdicts), *_cuts(run), *_unused_states(run, overview)],
        list(_savings(run)),
        _section(_problems_heading(overview), _problems(overview)),
        _section("Errors", _errors(overview)),
        list(_spa_hint(overview)),
        _section("Not checked", _unchecked(overview)),
        list(_minor(overview)),
        _section("Missing from the archive, by the pages that it damages", _missing(run, overview)),
        _section("Answered by a loose match", _loose_matches(overview)),
        _section("Resources that failed to load", _resources(overview, in_crawl=False)),
        _section(
            "Failed in the crawl already, so no fault of the replay",
            _resources(overview, in_crawl=True),
        ),
        _section("Masked, since it changes between loads", _noise(overview)),
        _section("No link from the seeds reaches", _names(unlinked, overview)),
        _section("Not followed, since they look destructive", _names(destructive, overview)),
        _section("Skipped", _skipped(overview)),
    ]
    console.print()
    for lines in filter(None, sections):
        console.print(Text("\n").join(lines), end="\n\n")


def _section(heading: str, lines: Iterator[Text]) -> list[Text]:
    body = [Text("  ") + line for line in lines]
    return [Text(heading, "bold"), *body] if body else []


def _and_more(number: int) -> list[Text]:
    return [Text(f"and {number:,} more", "dim")] if number > 0 else []


def _cuts(run: Run) -> Iterator[Text]:
    notes = (*run.plan.notes, *run.plan.warnings)
    yield from (Text(printable(each), "yellow") for each in notes[:_NOTES])
    if more := notes[_NOTES:]:
        yield Text(f"And {count(len(more), 'more note')} like these.", "yellow")
    for limit, cut in cuts_of(run).items():
        yield Text(printable(f"There are more {limit.leaves_out}: the limit {cut}."), "yellow")


def _unused_states(run: Run, overview: Overview) -> Iterator[Text]:
    made = {entry.state for entry in overview.entries.values()}
    for each in run.plan.states if run.is_finished else ():
        if each.state.name not in made:
            why = "no page that loaded fits its `pages`"
            if each.state.settings == ():
                why = f"the run has no viewport {listed(each.viewports)}"
            yield Text(
                printable(f"The state “{each.state.name}” was not captured: {why}."), "yellow"
            )


def _savings(run: Run) -> Iterator[Text]:
    if not run.plan.reusing_side:
        return
    savings = savings_of(run)
    rendered, unchanged = savings.rendered.total(), count(savings.reused, "unchanged page")
    if not savings.reused:
        heading = f"Reused no capture, and rendered {count(rendered, 'page')}"
    elif run.plan.earlier_run:
        heading = f"Reused the captures of {unchanged}"
        heading += f", and rendered {rendered:,}" if rendered else ""
    else:
        heading = f"Rendered {unchanged} once"
        heading += f", and {rendered:,} on both sides" if rendered else ""
    if not run.plan.changed_only:
        yield from [Text(heading, "dim")] * bool(savings.reused)
        return
    yield Text(heading, "bold")
    for reason, pages in savings.rendered.most_common(_RESOURCES):
        rendered -= pages
        yield Text("  " + printable(f"{count(pages, 'page')}: {reason}"))
    if rendered:
        yield Text(f"  and {rendered:,} more", "dim")


def _problems_heading(overview: Overview) -> str:
    pages = sum(entry.group is not None for entry in overview.entries.values())
    return f"{count(len(overview.groups), 'problem')} on {count(pages, 'page')}, the worst first"


def _problems(overview: Overview) -> Iterator[Text]:
    groups = overview.groups[:_GROUPS]
    width = max([10, *(len(each.worst.kind) for each in groups)])
    indent = " " * (width + 1)
    for group in groups:
        finding, (first, *_) = group.worst, group.first_pages
        style = STYLES[Verdict.BROKEN if finding.widths else Verdict.DIFFER]
        kind = (finding.kind.ljust(width), style)
        yield Text.assemble(kind, " ", printable(group.in_words(overview.plan)))
        if group.cause:
            link = group.cause.support and group.cause.support.link
            cause = (printable(message_of(group.cause)), "cyan")
            yield Text.assemble(indent, cause, (f" {printable(link)}" if link else "", "dim"))
        others = f" and {count(group.pages - 1, 'other page')}" * (group.pages > 1)
        where = (printable(_name(overview.entries[first], overview) + others), "bold")
        selector = (printable(_tail(finding.selector or "")), "dim")
        yield Text.assemble(indent, where, "  " * bool(finding.selector), selector)
    yield from _and_more(len(overview.groups) - _GROUPS)


def _tail(selector: str) -> str:
    steps = selector.split(" > ")
    return selector if len(steps) <= 3 else " > ".join(["…", *steps[-2:]])


def _errors(overview: Overview) -> Iterator[Text]:
    entries = [entry for entry in overview.problems() if entry.verdict is Verdict.ERROR]
    for entry in entries[:_ERRORS]:
        name = (printable(_name(entry, overview)), STYLES[Verdict.ERROR])
        yield Text.assemble(name, "  ", (printable(_referrers(entry, overview)), "dim"))
        yield Text(f"  {printable(entry.why)}")
    yield from _and_more(len(entries) - _ERRORS)


def _spa_hint(overview: Overview) -> Iterator[Text]:
    absent = (
        each.url
        for each in overview.entries.values()
        if each.verdict is Verdict.ERROR and each.reason and each.reason.value("status") == "404"
    )
    if folder := unrouted_app(overview.plan, absent):
        hint = f"{folder} looks like a single-page app. To check its routes, add --spa."
        yield Text(printable(hint), "yellow")


def _unchecked(overview: Overview) -> Iterator[Text]:
    by_reason: dict[str, list[Entry]] = {}
    for entry in overview.entries.values():
        if entry.unchecked or entry.verdict is Verdict.UNCHECKED:
            by_reason.setdefault(entry.unchecked, []).append(entry)
    groups = sorted(by_reason.values(), key=len, reverse=True)
    for first, *others in groups[:_ERRORS]:
        where = _name(first, overview) + f" and {count(len(others), 'other page')}" * bool(others)
        yield Text(printable(where), STYLES[Verdict.UNCHECKED])
        yield Text(f"  {printable(first.unchecked)}")
    yield from _and_more(sum(map(len, groups[_ERRORS:])))


def _minor(overview: Overview) -> Iterator[Text]:
    if pages := overview.pages_with_minor:
        where = f"Minor findings on {count(pages, 'page')}"
        yield Text(f"{where} do not count. The review and `rendler explain` show them.", "dim")


def _names(urls: Sequence[str], overview: Overview) -> Iterator[Text]:
    yield from (Text(printable(overview.name(url))) for url in urls[:_ERRORS])
    yield from _and_more(len(urls) - _ERRORS)


def _is_destructive(entry: Entry) -> bool:
    return bool(entry.reason and entry.reason.involves(Why.DESTRUCTIVE))


def _noise(overview: Overview) -> Iterator[Text]:
    for name, pages in overview.noise.most_common(_REASONS):
        yield Text(printable(f"{name}, on {count(pages, 'page')}"))
    yield from _and_more(len(overview.noise) - _REASONS)


def _name(entry: Entry, overview: Overview) -> str:
    versus = f" against {overview.name(entry.paired_with)}" if entry.paired_with else ""
    return overview.name_of(entry) + versus


def _referrers(entry: Entry, overview: Overview) -> str:
    if not entry.referrers:
        return ""
    first = overview.name(overview.entries[entry.referrers[0]].url)
    others = entry.referrer_count - 1
    return f"linked from {first}" + (f" and {count(others, 'other page')}" if others else "")


def _missing(run: Run, overview: Overview) -> Iterator[Text]:
    missing, folder = overview.missing.ranked(), shlex.quote(str(run.folder))
    for url, pages, is_damaging in missing[:_RESOURCES]:
        damage = count(len(pages), "page") if is_damaging else "none seen"
        yield Text(f"{damage:>12}  {printable(url)}")
    if missing:
        export = f"rendler export {folder} --format missing-urls --output seeds.txt"
        yield Text(printable(f"{count(len(missing), 'URL')} to crawl again: {export}"), "dim")


def _loose_matches(overview: Overview) -> Iterator[Text]:
    loose = sorted(overview.loose_matches.most_common(), key=lambda x: not x[0].is_beyond_readers)
    for each, pages in loose[:_RESOURCES]:
        served = (
            f" from {overview.name(each.served)}" if each.served and each.served != each.url else ""
        )
        line = printable(f"{overview.name(each.url)}{served}, on {count(pages, 'page')}")
        yield Text.assemble(
            line, (". ReplayWeb.page misses it." * each.is_beyond_readers, "yellow")
        )
    yield from _and_more(len(loose) - _RESOURCES)


def _resources(overview: Overview, *, in_crawl: bool) -> Iterator[Text]:
    failed = [
        (each, pages)
        for each, pages in overview.failed_resources.most_common()
        if each.failed_in_crawl == in_crawl and not each.is_lacking
    ]
    for resource, pages in failed[:_RESOURCES]:
        is_unknown = resource.match is Match.MISSING
        why = "" if is_unknown else f": {failure(resource)}"
        yield Text(printable(f"{overview.name(resource.url)}{why}, on {count(pages, 'page')}"))
    yield from _and_more(len(failed) - _RESOURCES)


def _skipped(overview: Overview) -> Iterator[Text]:
    reasons = Counter(
        (
            "state" if entry.state else "URL",
            "It redirects." if entry.reason and entry.reason.is_redirect else entry.why,
        )
        for entry in overview.entries.values()
        if entry.verdict is Verdict.SKIPPED and not _is_destructive(entry)
    )
    for (noun, reason), pages in reasons.most_common(_REASONS):
        yield Text(f"{count(pages, noun)}: {printable(reason)}")
    yield from _and_more(sum(pages for _, pages in reasons.most_common()[_REASONS:]))
