"""The candidates between two releases: all edits of their styles that can reach the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rendler.causes import css
from rendler.causes.alignment import stretches
from rendler.causes.css import Declaration
from rendler.causes.css_diff import CssDiff
from rendler.causes.edits import CssEdit, Draft, Edit, Edits, MarkupEdit, Verb, declarations_of
from rendler.causes.markup_diff import markup_edits
from rendler.causes.page import StyledPage
from rendler.causes.renames import names_in, renamed, renames
from rendler.causes.tab import TrialTab
from rendler.web import urls

_VARIABLE = re.compile(r"--[\w-]+")


@dataclass(frozen=True)
class Release:
    draft: Draft
    old: Sequence[Declaration]  # of the reference's sheets that have changed
    css: list[CssEdit]
    markup: list[MarkupEdit]


def compare_releases(old: StyledPage, new: StyledPage) -> Release:
    old_texts, new_texts = _changed_sheets(old, new)
    olds: Sequence[Declaration] = [each for text in old_texts for each in css.parse(text)]
    sheets: dict[int, Sequence[Declaration]] = {n: css.parse(x) for n, x in new_texts.items()}
    names = renames(olds, [each for sheet in sheets.values() for each in sheet])
    olds = renamed(olds, names)
    diff = CssDiff(olds, sheets, spare=len(new.sheets))
    classes = {css.unescaped(a): css.unescaped(b) for a, b in names.items()}
    markup = markup_edits(old.elements, new.elements, classes)
    return Release(diff.draft, olds, list(diff.edits()), markup)


def _changed_sheets(old: StyledPage, new: StyledPage) -> tuple[list[str], dict[int, str]]:
    """A file that one side could not read is left out on both, or all of it would seem new."""
    unread = {urls.path(x.url) for x in (*old.sheets, *new.sheets) if x.url and x.text is None}
    olds, news = (
        [
            (number, each.text.replace(urls.origin(side.url), urls.origin(new.url)))
            for number, each in enumerate(side.sheets)
            if each.text and not (each.url and urls.path(each.url) in unread)
        ]
        for side in (old, new)
    )
    found = stretches((text for _, text in olds), (text for _, text in news))
    gaps = [each for each in found if not each.is_equal]
    return (
        [text for gap in gaps for _, text in olds[gap.old]],
        {number: text for gap in gaps for number, text in news[gap.new]},
    )


def candidates(release: Release, tab: TrialTab) -> Edits:
    """Markup comes first: a utility's rule comes and goes with its class, so it is no cause."""
    ranks = tab.ranks({each.blocks for each in declarations_of(release.css)})
    applying: list[Edit] = []
    idle: dict[str, list[Declaration]] = {}  # by the classes that they wait for
    for edit in release.css:
        if any(each.blocks in ranks for each in declarations_of([edit])):
            applying.append(edit)
        elif not edit.removes or edit.block or edit.old_block:
            for each in edit.restores:
                for name in {x for block in each.blocks for x in names_in(block)}:
                    idle.setdefault(css.unescaped(name), []).append(each)
    variables = [x for edit in applying if edit.verb is Verb.REMOVED for x in edit.restores]

    def with_its_rules(edit: MarkupEdit) -> MarkupEdit:
        """A build drops the rules of a class that nothing has, and the variables that they use."""
        rules = idle.get(edit.old or "", []) if edit.attribute == "class" else []
        used = {name for each in rules for name in _VARIABLE.findall(each.value)}
        return replace(edit, restores=(*rules, *(each for each in variables if each.name in used)))

    return (*map(with_its_rules, release.markup), *applying)
