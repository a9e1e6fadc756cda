"""Sentences on what a limit, such as --max-pages, kept out of a run."""

from urllib.parse import unquote

from rendler.common.wording import shorten
from rendler.model.plan import Limit
from rendler.report import naming
from rendler.store.run import Run

_NAMED = 5


def cuts_of(run: Run) -> list[str]:
    """A clause for each limit that was reached."""
    values = {
        Limit.MAX_PAGES: f"{run.plan.max_pages} cut the run short{patterns_cut(run)}",
        Limit.DEPTH: f"{run.plan.max_depth} cut the run short",
    }
    return [f"{limit} {values[limit]}" for limit in run.cuts()]


def patterns_cut(run: Run) -> str:
    """The end of a clause on --max-pages, where it is known which URL patterns that cut."""
    patterns, site = run.cut_patterns(), naming.site_of(run)
    names = [shorten(unquote(naming.name_of(each, site)), 200) for each in patterns[:_NAMED]]
    more = f" and {len(patterns) - _NAMED:,} more" * (len(patterns) > _NAMED)
    return f", leaving out pages of {', '.join(names)}{more}" if names else ""
