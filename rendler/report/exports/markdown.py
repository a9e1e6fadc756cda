"""--format markdown: the verdict and the worst problems, for a comment on a pull request.

Whatever may hold a page's text is in a code span. Escaping would not do: GitHub and GitLab find
mentions, references and links in the rendered text, and leave only code alone.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from rendler.common.wording import count, printable, shorten
from rendler.model.approvals import ERROR
from rendler.model.blame import with_views
from rendler.model.causes import message_of
from rendler.model.findings import Verdict
from rendler.report import naming, sources
from rendler.report.catalog import Catalog, PageGroup
from rendler.report.check import check_run
from rendler.report.standing import State
from rendler.store.files import replacing
from rendler.store.review import Review
from rendler.store.run import Run

MARK = "<!-- Rendler -->"
MOST_BYTES = 60_000  # GitHub takes 65,536 characters, and a workflow may add to them.
_PROBLEMS, _NAMED_PAGES = 20, 3
_SENTENCE, _NAME = 400, 100  # characters


def code(text: str, length: int = _SENTENCE) -> str:
    """One line in a code span: https://spec.commonmark.org/0.31.2/#code-spans"""
    text = shorten(printable(text), length)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def heading(verdict: str, *, passes: bool) -> str:
    return f"### {'✅' if passes else '❌'} Rendler: {verdict}"


def write_markdown(run: Run, target: Path) -> None:
    with replacing(target) as draft:
        draft.write_text(f"{MARK}\n{markdown_of(run)}", encoding="utf-8")


def markdown_of(run: Run) -> str:
    with Review(run.folder) as review:
        (catalog := Catalog(run)).refresh(run, review)
    text, groups = "\n\n".join(_verdict(run, catalog)) + "\n\n", _worst_first(catalog)
    for shown, group in enumerate(groups):
        item = _item(run, catalog, group)
        if shown == _PROBLEMS or len((text + item).encode()) > MOST_BYTES - 100:
            return text + f"And {count(len(groups) - shown, 'more problem')}.\n"
        text += item
    return text.rstrip() + "\n"


def _verdict(run: Run, catalog: Catalog) -> Iterator[str]:
    check, counts = check_run(run), catalog.verdict_counts()
    verdict = "the check fails" if check.failure else "the check passes"
    yield heading(f"{verdict}. {check.failing}".strip(), passes=not check.failure)
    yield from (code(each[0].upper() + each[1:], 2 * _SENTENCE) for each in check.objections)
    tally = ", ".join(f"{counts[x]:,} {x}" for x in sources.verdicts_of(run.plan) if counts[x])
    approved = f" What is wrong on {count(check.approved, 'page')} is approved."
    yield f"**{count(counts.total(), 'page')}:** {tally}." + approved * bool(check.approved)
    yield "\\\n".join(map(code, [sources.how_seen(run.plan), *check.limits]))
    if rejected := catalog.rows_in(State.REJECTED):
        yield f"Rejected: {_names(run, catalog, rejected)}"


def _worst_first(catalog: Catalog) -> list[PageGroup]:
    """Errors, then findings and faults, then what is unchecked. What is approved comes last."""
    reasons = catalog.commonest_reasons(len(catalog.reasons))
    groups = [
        *(x for x in reasons if x.worst.difference.kind == ERROR),
        *catalog.worst_groups(len(catalog.groups)),
        *(x for x in reasons if x.worst.difference.kind == Verdict.UNCHECKED),
    ]
    return sorted(groups, key=lambda each: len(each.approved) == len(each.rows))


def _item(run: Run, catalog: Catalog, group: PageGroup) -> str:
    problem, pages = group.worst, len(group.rows)
    kind, approved = problem.difference.kind, len(group.approved)
    facts = [f"**{kind}** on {_names(run, catalog, group.rows)}", f"group {code(problem.group)}"]
    if approved:
        facts.append("approved" + f" on {approved:,} of them" * (approved < pages))
    what = with_views(problem.difference.what, group.views, run.plan, is_fault=problem.is_fault)
    lines = [" · ".join(facts), code(what)]
    if group.cause:
        lines.append(code(message_of(group.cause)))
    if kind == ERROR and (linking := run.linking_to(run.page(group.example).url, 1)):
        lines.append(f"Linked from {code(naming.for_reading(linking[0], naming.site_of(run)))}")
    return "- " + "\\\n  ".join(lines) + "\n\n"


def _names(run: Run, catalog: Catalog, rows: list[int]) -> str:
    first, site = sorted(catalog.pages_in(rows))[:_NAMED_PAGES], naming.site_of(run)
    names = ", ".join(code(naming.for_reading(run.page(each), site), _NAME) for each in first)
    return names + f" and {len(rows) - len(first):,} more" * (len(rows) > len(first))
