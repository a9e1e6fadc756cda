"""Which states the pages get: those of rendler.toml, and those that --explore finds.

They are made by rounds, once all pages are done. So no page that has failed gets any, their ids
do not depend on timing, and it is known which controls several pages share. Later rounds are for
the controls that an explored state has disclosed.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from rendler.model.findings import Verdict
from rendler.model.pages import Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.states import State
from rendler.web import urls
from rendler_scheduler.core.controls import Explored, explored_states

_Pair = tuple[str, str | None]  # a page's two URLs


class Round(NamedTuple):
    states: list[tuple[Page, State]]
    cut_urls: list[str]  # of the pages that --max-states leaves controls of


class _Source(NamedTuple):
    page: Page
    known_groups: tuple[str, ...]
    explored: list[Explored]


class States:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._sources: list[_Source] = []
        self._names: set[tuple[_Pair, str]] = set()
        self._keys: set[str] = set()
        self._explored = Counter[_Pair]()

    def count(self, page: Page, state: State) -> None:
        """The state has been made."""
        self._names.add((_pair(page), state.name))
        if state.is_explored:
            self._keys.add(state.key)
            self._explored[_pair(page)] += 1

    def note(self, record: PageRecord, verdict: Verdict) -> None:
        """A page or a state is finished."""
        plan, page = self._plan.for_page(record.page), record.page
        if not (plan.states or plan.render.explores) or verdict in (Verdict.ERROR, Verdict.SKIPPED):
            return
        if record.captures and not any(each.error for each in record.captures.values()):
            self._sources.append(_Source(page, _groups(record), explored_states(record, plan)))

    def next_round(self) -> Round:
        sources, self._sources = sorted(self._sources, key=lambda each: each.page.id), []
        chosen = [(source, state) for source in sources for state in self._named(source.page)]
        for source, state in chosen:
            self.count(source.page, state)
        found = [(source, each) for source in sources for each in source.explored]
        sharers = Counter(each.state.key for _, each in found)
        # A page's own controls go first, since one that it shares can be left to another page.
        found.sort(
            key=lambda x: (
                not x[1].is_stored,
                x[1].is_guess,
                sharers[x[1].state.key] > 1,
                x[1].is_repeat,
            )
        )
        for source, (state, *_) in found:
            pair = _pair(source.page)
            if state.key in self._keys or self._explored[pair] >= self._plan.most_states:
                continue
            while (pair, state.name) in self._names:
                state = replace(state, name=f"{state.name} (explored)")
            self.count(source.page, state)
            chosen.append((source, state))
        chosen.sort(key=lambda each: each[0].page.id)
        cut = {
            each.state.key: x.page
            for x, each in reversed(found)
            if not (each.is_guess or each.state.key in self._keys)
        }
        return Round(
            [(x.page, replace(state, known_groups=x.known_groups)) for x, state in chosen],
            [page.url for page in sorted(set(cut.values()), key=lambda each: each.id)],
        )

    def _named(self, page: Page) -> Iterator[State]:
        for each in () if page.state else self._plan.states:
            is_new = (_pair(page), each.state.name) not in self._names
            if is_new and each.state.settings != () and re.search(each.pages, urls.path(page.url)):
                yield each.state


def _pair(page: Page) -> _Pair:
    return page.url, page.reference_url


def _groups(record: PageRecord) -> tuple[str, ...]:
    findings = [each for x in record.comparisons.values() for each in x.findings]
    findings += (each for x in record.captures.values() for each in x.faults or ())
    inherited = record.page.state.known_groups if record.page.state else ()
    return tuple(sorted({*inherited, *(each.group for each in findings if each.group)}))
