"""What a report calls the things that a run compared."""

from rendler.model.plan import Plan
from rendler.model.views import Side
from rendler.web import urls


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
