"""--check: whether a run should fail a build."""

from collections import Counter
from dataclasses import dataclass

from rendler.common.wording import count
from rendler.model.approvals import UNCHECKED, Approvals
from rendler.model.blame import with_views
from rendler.model.causes import message_of
from rendler.model.findings import Verdict
from rendler.model.plan import Limit, Plan
from rendler.model.states import MAX_STATES
from rendler.report.cuts import cuts_of, patterns_cut
from rendler.report.sources import can_pass
from rendler.report.standing import Standing, Standings, State
from rendler.store.review import Review
from rendler.store.run import Run
from rendler.store.summaries import Summary

_NAMED = 20
_BROKEN, _UNCHECKED, _REJECTED = "broken", "unchecked", "rejected"


@dataclass(frozen=True)
class Check:
    failing: str  # how many pages fail it, as a sentence; empty if none does
    objections: list[str]  # why else it does not pass, each with the option that mends that
    approved: int  # pages that would have failed it
    details: list[str]  # the first pages that fail, and why
    limits: list[str]  # the user's own, that have left pages out

    @property
    def failure(self) -> str | None:
        return " Also, ".join(filter(None, [self.failing, *self.objections])) or None


def check_run(run: Run, approvals: Approvals | None = None) -> Check:
    failing, approved, details, unnamed = Counter[str](), 0, list[str](), 0
    has_unchecked = False
    with Review(run.folder) as review:
        for summary, standing in Standings(run, review, approvals).all():
            verdict = summary.result.verdict
            if not standing.fails:
                approved += verdict.needs_approval
                continue
            kinds = {x.difference.kind for x in summary.problems if x not in standing.approved}
            is_unchecked = verdict is Verdict.UNCHECKED or kinds == {UNCHECKED}
            word = _UNCHECKED if is_unchecked else _BROKEN
            failing[_REJECTED if standing.state is State.REJECTED else word] += 1
            has_unchecked |= UNCHECKED in kinds
            if detail := _detail(summary, standing, run.plan):
                if len(details) < _NAMED:
                    details.append(detail)
                else:
                    unnamed += 1
    reasons = objections(run, has_failing=bool(failing))
    if has_unchecked and not can_pass(run.plan):
        reasons.insert(0, "nothing was compared. Give --against, or a second --browser.")
    details += [f"and {unnamed:,} more"] * bool(unnamed)
    limits = [f"{cut}." for limit, cut in cuts_of(run).items() if not _is_default(limit, run.plan)]
    return Check(_counted(failing) if failing else "", reasons, approved, details, limits)


def objections(run: Run, *, has_failing: bool) -> list[str]:
    """Why the run does not pass, beside any pages that fail it. Each can follow a colon."""
    if not run.is_finished:
        return ["the run is not finished."]
    plan, found = run.plan, []
    cuts = [each for each in run.cuts() if _is_default(each, plan)]
    if Limit.MAX_PAGES in cuts:
        found.append(
            f"the crawl was cut at the default of {plan.max_pages:,} pages{patterns_cut(run)}. "
            "Give --exclude or --max-pages."
        )
    if Limit.MAX_STATES in cuts:
        found.append(
            f"--explore was cut at the default of {MAX_STATES} states for a page"
            f"{patterns_cut(run, Limit.MAX_STATES)}. Give --max-states."
        )
    if pages := run.internal_errors():
        found.append(f"Rendler failed on {count(pages, 'page')}, which no approval covers.")
    if unread := plan.unread:
        more = f" And {count(len(unread) - 1, 'more note')} like this." * (len(unread) > 1)
        found.append(f"part of the input is left out. {unread[0]}{more}")
    if not has_failing and run.verdicts().keys() <= {Verdict.ERROR, Verdict.SKIPPED}:
        _, first = next(run.outcomes())
        done = "checked" if plan.is_lint else "compared"
        found.append(f"nothing was {done}. The first page is {first.verdict}: {first.reason}")
    return found


def _is_default(limit: Limit, plan: Plan) -> bool:
    """A limit that the user gave leaves pages out on purpose."""
    if limit is Limit.MAX_STATES:
        return plan.max_states is None
    return limit is Limit.MAX_PAGES and plan.max_pages_is_default


def _detail(summary: Summary, standing: Standing, plan: Plan) -> str | None:
    if standing.state is State.REJECTED:
        return f"{summary.name} was rejected {standing.source}."
    is_unreviewed = standing.state is State.UNREVIEWED
    if summary.result.verdict is Verdict.UNCHECKED and is_unreviewed:
        return f"{summary.name} was not checked: {summary.why}" if can_pass(plan) else None
    if not (still_open := [each for each in summary.listed if each not in standing.approved]):
        return f"{summary.name}: {summary.why}"
    new = still_open[0]
    same = (each for each in still_open if each.group == new.group)
    views = {view for each in same for view in each.views} if new.is_fault else new.views
    is_named = plan.can_outvote or new.is_fault
    what = with_views(new.difference.what, views if is_named else (), plan, is_fault=new.is_fault)
    lead = f"{summary.name}{'' if is_unreviewed else ' has what is not approved'}: {what}"
    cause = f" {message_of(new.cause)}" if new.cause else ""
    outgrown = " More has changed there since its approval." * (new in standing.outgrown)
    return f"{lead}{cause}{outgrown} (group {new.group})"


def _counted(failing: Counter[str]) -> str:
    said = [
        f"{count(pages, 'page')} {'is' if pages == 1 else 'are'} {word}"
        for word in (_BROKEN, _UNCHECKED, _REJECTED)
        if (pages := failing[word])
    ]
    return f"{' and '.join(said)}."
