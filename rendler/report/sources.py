"""What a report calls the things that a run compared."""

from rendler.model.findings import Verdict
from rendler.model.plan import Plan
from rendler.model.views import LINT_WIDTHS, Side, Viewport
from rendler.web import urls

_LINT_WIDTHS = f"from {LINT_WIDTHS[0]} to {LINT_WIDTHS[-1]} px"


def can_pass(plan: Plan) -> bool:
    """Whether a page can be sound. With one browser and no reference, `run` has no such verdict."""
    return plan.is_lint or bool(plan.pairs()) or all(view.viewport.device for view in plan.views)


def verdicts_of(plan: Plan) -> list[Verdict]:
    """Those that a report counts, in its order."""
    ordered = dict.fromkeys([Verdict.DIFFER, Verdict.BROKEN, *Verdict])
    return [x for x in ordered if not (plan.is_lint and x in (Verdict.DIFFER, Verdict.MATCH))]


def views_of(plan: Plan) -> str:
    """What follows "in"."""
    names = (
        f"{x.label.replace(f' {x.viewport}', '')}, {_LINT_WIDTHS}"
        if plan.is_lint and x.viewport == Viewport()
        else x.label
        for x in plan.subject_views
    )
    return ("; " if plan.is_lint else ", ").join(names)


def how_seen(plan: Plan) -> str:
    if plan.is_of_screenshots:
        return f"Screenshots, against {reference_of(plan)}"
    seen = f"{'Checked' if plan.is_lint else 'Seen'} in {views_of(plan)}"
    return f"{seen}, against {reference_of(plan)}" if Side.REFERENCE in plan.sides else seen


def archive_of(plan: Plan, side: Side) -> str:
    first, *more = plan.archives[side].paths
    return first.rpartition("/")[2] + f" and {len(more):,} more" * bool(more)


def reference_of(plan: Plan) -> str:
    if plan.against_crawl:
        return "what the crawl stored"
    if plan.earlier_run:
        return f"the earlier run {plan.earlier_run.rpartition('/')[2]}"
    if Side.REFERENCE in plan.archives:
        return f"the archive {archive_of(plan, Side.REFERENCE)}"
    if bases := plan.scope.mirror.bases:
        folder = plan.folders.get(urls.host(bases[0][1]))
        return f"the folder {folder.rpartition('/')[2]}" if folder else bases[0][1]
    return "the live web" if plan.is_qa else "the first of each pair"
