"""What the list says of a page, for all browsers or for the chosen one."""

from typing import NamedTuple

from rendler.model.approvals import ERROR
from rendler.model.causes import message_of
from rendler.store.summaries import Result, Summary


class Row(NamedTuple):
    summary: Summary
    result: Result
    why: str
    cause: str
    others: list[str]  # the views whose problems it leaves out, though a decision covers them


def row_of(summary: Summary, view: str) -> Row:
    if (result := summary.views.get(view)) is None:
        return Row(summary, summary.result, summary.why, summary.cause, [])
    others = [x for x, each in summary.views.items() if x != view and each.verdict.needs_approval]
    # A reason may be the whole page's. An error names its view only among its values.
    own = [
        each
        for each in summary.listed
        if view in each.views or (not each.views and each.difference.kind == result.verdict)
    ]
    worst = max(
        own,
        key=lambda x: (
            x.difference.kind == ERROR,
            x.severity,
            any(each.subject == view for each in x.difference.changes),
        ),
        default=None,
    )
    if worst is None:
        return Row(summary, result, "", "", others)
    cause = message_of(worst.cause) if worst.cause else ""
    return Row(summary, result, worst.difference.what, cause, others)
