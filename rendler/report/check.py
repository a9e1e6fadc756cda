"""--check: whether a run should fail a build."""

from collections import Counter
from dataclasses import dataclass

from rendler.approvals import Approvals
from rendler.model import Verdict
from rendler.plan import Limit
from rendler.report.standing import Standings, State
from rendler.store.review import Review
from rendler.store.run import Run
from rendler.wording import count

_NAMED = 10


@dataclass(frozen=True)
class Check:
    failure: str | None  # why the run does not pass, with the option that mends it
    approved: int  # pages that would have failed it
    details: list[str]  # the first pages that fail in spite of a review, or because of it


def check_run(run: Run, approvals: Approvals | None = None) -> Check:
    failing, approved, details = Counter[State](), 0, list[str]()
    with Review(run.folder) as review:
        for summary, standing in Standings(run, review, approvals).all():
            if not standing.fails:
                approved += summary.result.verdict.is_problem
                continue
            failing[standing.state] += 1
            if standing.state is State.REJECTED:
                details.append(f"{summary.url} was rejected {standing.source}.")
            elif standing.state is not State.UNREVIEWED:
                new = next(each for each in summary.problems if each not in standing.approved)
                details.append(f"{summary.url} has what is not approved: {new.difference.what}")
    failure = _broken(failing) if failing else objection(run)
    return Check(failure, approved, details[:_NAMED])


def objection(run: Run) -> str | None:
    """Why the run does not pass although no page fails it."""
    verdicts, plan = run.verdicts(), run.plan
    if Limit.MAX_PAGES in run.cuts() and plan.max_pages_is_default:
        return f"the crawl was cut at the default of {plan.max_pages:,} pages. Give --max-pages."
    if verdicts[Verdict.MATCH] or verdicts[Verdict.DIFFER]:
        return None
    if not plan.pairs():
        return "nothing was compared. Give --against, or a second --browser."
    first = next(run.finished()).outcome
    assert first
    return f"nothing was compared. The first page is {first.verdict}: {first.reason}"


def _broken(failing: Counter[State]) -> str:
    rejected = failing[State.REJECTED]
    parts = ((failing.total() - rejected, "broken"), (rejected, "rejected"))
    said = [f"{count(n, 'page')} {'is' if n == 1 else 'are'} {word}" for n, word in parts if n]
    return f"{' and '.join(said)}."
