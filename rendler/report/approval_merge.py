"""What a reviewed run adds to an approvals file, and what it withdraws from it."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import asdict, replace

from rendler.model.approvals import UNCHECKED, Approval, Approvals, are_alike, is_covered, overlaps
from rendler.model.findings import Verdict
from rendler.model.states import with_state
from rendler.report import naming
from rendler.report.looks import look_of
from rendler.report.reviewed import Reviewed
from rendler.report.standing import State
from rendler.store.run import Run
from rendler.store.summaries import Problem, Summary
from rendler.web import urls

_NOT_COMPARED = (Verdict.ERROR, Verdict.UNCHECKED, Verdict.SKIPPED)
_Place = tuple[int, str]  # a table's number in a file, and one of its pages


class Merge(NamedTuple):
    site: str
    kept: list[Approval]  # the file's tables in their order, without the withdrawn pages
    added: list[Approval]


class _Entry(NamedTuple):
    """One difference on one page."""

    approval: Approval  # its pages do not count
    url: str  # or a path, from a file that names no site


class _Index:
    """Finds a file's approvals of what was seen on `site`."""

    def __init__(self, file: Approvals, site: str) -> None:
        self._file, self._site = file, site
        self._numbers: dict[str, list[int]] = {}
        for number, table in enumerate(file.approved):
            for page in table.pages:
                self._numbers.setdefault(page, []).append(number)

    def places_of(self, entry: _Entry) -> list[_Place]:
        names = {entry.url}
        if not entry.url.startswith("/"):
            names = naming.names_of(entry.url, self._site, self._file.site)
        places = ((number, name) for name in names for number in self._numbers.get(name, ()))
        return [x for x in places if overlaps(self._file.approved[x[0]], entry.approval)]

    def _has(self, entry: _Entry, places: list[_Place]) -> bool:
        tables = (self._file.approved[number] for number, _ in places)
        return is_covered(entry.approval, (x for x in tables if _is_as_exact(x, entry.approval)))

    def all_places(self, entries: Iterable[_Entry]) -> set[_Place]:
        return {place for entry in entries for place in self.places_of(entry)}

    def lacking(self, entries: list[_Entry]) -> Iterator[tuple[Approval, str]]:
        """Those that the file does not approve yet, with its name for their page."""
        found = [(entry, self.places_of(entry)) for entry in entries]
        # The file's pages fit under other paths, so the site has moved to another folder.
        has_moved = any(
            name not in (entry.url, self._name(entry.url))
            for entry, places in found
            for _, name in places
        )
        for entry, places in found:
            if not self._has(entry, places):
                rest = urls.relative(entry.url, self._site) if has_moved and self._site else None
                name = self._name(entry.url) if rest is None else urls.path(self._file.site) + rest
                yield entry.approval, name

    def _name(self, url: str) -> str:
        return url if url.startswith("/") else naming.name_of(url, self._site or self._file.site)


def merge(run: Run, pages: Iterable[Reviewed], file: Approvals) -> Merge:
    site, given = naming.site_of(run), run.plan.approvals
    approved, rejected, compared = _decisions(run, pages, site)
    # Of the run's own file, only what this run shows to be mended or rejected is left out.
    index, views = _Index(given, site), {"", *(view.label for view in run.plan.views)}
    mended = {
        (number, page)
        for number, table in enumerate(given.approved)
        for page in table.pages
        if table.view in views and with_state(page, table.state) in compared
    }
    # An approval with fingerprints takes the place of one without.
    exact = index.all_places(each for each in approved if each.approval.fingerprints)
    replaced = {place for place in exact if not given.approved[place[0]].fingerprints}
    outdated = (mended - index.all_places(approved)) | replaced | index.all_places(rejected)
    given = replace(given, approved=tuple(_without(given, outdated)))

    is_new = not (file.site or file.approved)
    if is_new:
        file = replace(given, site=(given.site if given.approved else "") or site)
    added = list(_Index(file, site).lacking(approved))
    kept = _without(file, _Index(file, site).all_places(rejected))
    if is_new:
        return Merge(file.site, [], _tables([*added, *_by_page(kept)]))
    origin = urls.origin(given.site)[:-1] if given.site else ""
    carried = [
        _Entry(x, origin * page.startswith("/") + page) for x, page in _by_page(given.approved)
    ]
    whole = replace(file, approved=(*kept, *_tables(added)))
    added += _Index(whole, given.site if site else "").lacking(carried)
    return Merge(file.site, kept, _tables(added))


def undecided(
    run: Run, pages: Iterable[Reviewed], file: Approvals, groups: Container[str]
) -> Iterator[tuple[str, list[Approval]]]:
    """What approving each of the groups would add to the file. All others go under ""."""
    entries, tables = dict[str, list[_Entry]](), dict[object, list[Approval]]()
    for summary, standing in ((each.summary, each.standing) for each in pages):
        if standing.awaits_decision:
            for problem in (x for x in summary.problems if x not in standing.approved):
                entry = _Entry(_approval(run, summary.page, problem, tables), summary.url)
                group = problem.group if problem.group in groups else ""
                entries.setdefault(group, []).append(entry)
    index = _Index(file, naming.site_of(run))
    return ((group, _tables(index.lacking(each))) for group, each in entries.items())


def _decisions(
    run: Run, pages: Iterable[Reviewed], site: str
) -> tuple[list[_Entry], list[_Entry], set[str]]:
    """What is approved, what is rejected, and the run's own file's names of compared pages."""
    approved, rejected, compared = list[_Entry](), list[_Entry](), set[str]()
    given, tables = run.plan.approvals, dict[object, list[Approval]]()
    for summary, standing in ((each.summary, each.standing) for each in pages):
        if given.approved and _was_checked(summary):
            names = naming.names_of(summary.url, site, given.site)
            compared.update(with_state(each, summary.state_name) for each in names)
        is_rejected = standing.state is State.REJECTED
        for problem in summary.problems if is_rejected else standing.approved:
            approval = _approval(run, summary.page, problem, tables)
            entries = approved if problem in standing.approved else rejected
            entries.append(_Entry(approval, summary.url))
    return approved, rejected, compared


def _was_checked(summary: Summary) -> bool:
    is_unchecked = any(each.difference.kind == UNCHECKED for each in summary.problems)
    return not is_unchecked and summary.result.verdict not in _NOT_COMPARED


def _approval(
    run: Run, page: int, problem: Problem, tables: dict[object, list[Approval]]
) -> Approval:
    """One banner on a thousand pages is one table, though no two are rounded alike."""
    seen = problem.difference
    if seen.fingerprints:
        new = Approval(**asdict(replace(seen, digest="")), pages=())
        key: object = seen.view, seen.state, *(each.split()[0] for each in seen.fingerprints)
    else:
        new = Approval(**asdict(seen), look=look_of(run, page, problem), pages=())
        key = replace(seen, what="")
    known = tables.setdefault(key, [])
    if old := next((x for x in known if _is_as_exact(x, new) and is_covered(new, [x])), None):
        return old
    known.append(new)
    return new


def _is_as_exact(table: Approval, new: Approval) -> bool:
    return bool(table.fingerprints) if new.fingerprints else are_alike(table.look, new.look)


def _without(file: Approvals, places: Container[_Place]) -> list[Approval]:
    return [
        replace(table, pages=tuple(page for page in table.pages if (number, page) not in places))
        for number, table in enumerate(file.approved)
    ]


def _by_page(tables: Iterable[Approval]) -> Iterator[tuple[Approval, str]]:
    return ((replace(table, pages=()), page) for table in tables for page in table.pages)


def _tables(entries: Iterable[tuple[Approval, str]]) -> list[Approval]:
    pages: dict[Approval, set[str]] = {}
    for approval, page in entries:
        pages.setdefault(approval, set()).add(page)
    return sorted(
        (replace(approval, pages=tuple(sorted(names))) for approval, names in pages.items()),
        key=lambda each: (
            each.pages[0],
            each.kind,
            each.what,
            each.view,
            each.element,
            each.fingerprints,
            each.look,
        ),
    )
