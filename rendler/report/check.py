"""--check: whether a run should fail a build."""

from rendler.model import Verdict
from rendler.plan import Limit
from rendler.store.run import Run
from rendler.wording import count


def check_failure(run: Run) -> str | None:
    """Why the run does not pass, with the option that mends it."""
    verdicts, plan = run.verdicts(), run.plan
    if problems := verdicts[Verdict.DIFFER] + verdicts[Verdict.ERROR]:
        return f"{count(problems, 'page')} {'is' if problems == 1 else 'are'} broken."
    if Limit.MAX_PAGES in run.cuts() and plan.max_pages_is_default:
        return f"the crawl was cut at the default of {plan.max_pages:,} pages. Give --max-pages."
    if verdicts[Verdict.MATCH]:
        return None
    if not plan.pairs():
        return "nothing was compared. Give --against, or a second --browser."
    first = next(run.finished()).outcome
    assert first
    return f"nothing was compared. The first page is {first.verdict}: {first.reason}"
