"""Sentences on what a limit, such as --max-pages, kept out of a run."""

from urllib.parse import unquote

from rendler.common.wording import shorten
from rendler.model.plan import Limit
from rendler.report import naming
from rendler.store.run import Run

_NAMED = 5


def cuts_of(run: Run) -> dict[Limit, str]:
    """A clause for each limit that was reached."""
    values = {
        Limit.MAX_PAGES: run.plan.max_pages,
        Limit.DEPTH: run.plan.max_depth,
        Limit.MAX_STATES: run.plan.most_states,
    }
    return {x: f"{x} {values[x]} cut the run short{patterns_cut(run, x)}" for x in run.cuts()}


def patterns_cut(run: Run, limit: Limit = Limit.MAX_PAGES) -> str:
    """The end of a clause on the limit, where it is known which URL patterns that cut."""
    patterns, site = run.cut_patterns(limit), naming.site_of(run)
    names = [shorten(unquote(naming.name_of(each, site)), 200) for each in patterns[:_NAMED]]
    more = f" and {len(patterns) - _NAMED:,} more" * (len(patterns) > _NAMED)
    return f", leaving out {limit.leaves_out} of {', '.join(names)}{more}" if names else ""
