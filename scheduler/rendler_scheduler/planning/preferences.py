"""A run's colour schemes and locales."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rendler.model.plan import LOCALE, Plan
from rendler.model.views import ColorScheme, View
from rendler.store.run import Run
from rendler_scheduler.planning.options import RunOptions

_T = TypeVar("_T", ColorScheme, str)


@dataclass(frozen=True)
class Choice(Generic[_T]):
    """A view's label names only what is not usual. So adding dark keeps the approvals of light."""

    usual: _T  # that of the run's options
    of_views: Sequence[_T | None]  # None is the usual one


def preferences(
    options: RunOptions, earlier: Run | None
) -> tuple[Choice[ColorScheme], Choice[str]]:
    """Against an earlier run, what is not given is taken from that run."""
    plan = earlier.plan if earlier else Plan(views=(View(),))
    schemes = Choice(plan.render.color_scheme, [view.color_scheme for view in plan.views])
    locales = Choice(plan.render.locale, [view.locale for view in plan.views])
    return (
        _choice(options.color_scheme, schemes, ColorScheme.LIGHT),
        _choice(options.locale, locales, LOCALE),
    )


def _choice(given: Sequence[_T], before: Choice[_T], default: _T) -> Choice[_T]:
    given = list(dict.fromkeys(given))
    if not given:
        return Choice(before.usual, list(dict.fromkeys(before.of_views)))
    if len(given) == 1 and not any(before.of_views):
        return Choice(given[0], [None])
    usual = default if default in given else given[0]
    return Choice(usual, [None if each == default else each for each in given])
