"""What a reviewed run adds to an approvals file, and what it withdraws from it."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import asdict, replace

from rendler.model.approvals import Approval, Approvals, Difference
from rendler.model.findings import Verdict
from rendler.report import naming
from rendler.report.looks import are_alike, look_of
from rendler.report.standing import Standings, State
from rendler.store.review import Review
from rendler.store.run import Run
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
        self._numbers: dict[tuple[tuple[str, ...], str], list[int]] = {}
        for number, table in enumerate(file.approved):
            key = table.key
            for page in table.pages:
                self._numbers.setdefault((key, page), []).append(number)

    def places_of(self, entry: _Entry) -> list[_Place]:
        names, key = {entry.url}, entry.approval.key
        if not entry.url.startswith("/"):
            names = naming.names_of(entry.url, self._site, self._file.site)
        return [
            (number, name)
            for name in names
            for number in self._numbers.get((key, name), ())
            if are_alike(self._file.approved[number].look, entry.approval.look)
        ]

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
            if not places:
                rest = urls.relative(entry.url, self._site) if has_moved and self._site else None
                name = self._name(entry.url) if rest is None else urls.path(self._file.site) + rest
                yield entry.approval, name

    def _name(self, url: str) -> str:
        return url if url.startswith("/") else naming.name_of(url, self._site or self._file.site)


def merge(run: Run, file: Approvals) -> Merge:
    site, given = naming.site_of(run), run.plan.approvals
    approved, rejected, compared = _decisions(run, site)
    # Of the run's own file, only what this run shows to be mended or rejected is left out.
    index, views = _Index(given, site), {"", *(view.label for view in run.plan.views)}
    mended = {
        (number, page)
        for number, table in enumerate(given.approved)
        for page in table.pages
        if table.view in views and page in compared
    }
    outdated = (mended - index.all_places(approved)) | index.all_places(rejected)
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


def _decisions(run: Run, site: str) -> tuple[list[_Entry], list[_Entry], set[str]]:
    """What is approved, what is rejected, and the run's own file's names of compared pages."""
    approved, rejected, compared = list[_Entry](), list[_Entry](), set[str]()
    given, looks = run.plan.approvals, dict[Difference, list[str]]()
    with Review(run.folder) as review:
        for summary, standing in Standings(run, review).all():
            if given.approved and summary.result.verdict not in _NOT_COMPARED:
                compared |= naming.names_of(summary.url, site, given.site)
            is_rejected = standing.state is State.REJECTED
            for problem in summary.problems if is_rejected else standing.approved:
                look = look_of(run, summary.page, problem)
                # One banner on a thousand pages is one table, though no two are rounded alike.
                known = looks.setdefault(problem.difference, [])
                if (alike := next((x for x in known if are_alike(x, look)), None)) is not None:
                    look = alike
                elif look:
                    known.append(look)
                approval = Approval(**asdict(problem.difference), look=look, pages=())
                entries = approved if problem in standing.approved else rejected
                entries.append(_Entry(approval, summary.url))
    return approved, rejected, compared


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
        key=lambda each: (each.pages[0], each.key, each.look),
    )
