"""A folder's analyses: how they differ, and which of them have a page."""

import contextlib
from collections.abc import Sequence

from rendler.common.wording import listed, shorten
from rendler.model.pages import Page
from rendler.model.plan import Plan
from rendler.model.views import Side
from rendler.report import sources
from rendler.store.run import Analysis, Run

_LONGEST_VALUE = 40


def differences(analyses: Sequence[Analysis]) -> dict[int, str]:
    """For each, the settings that are not the same in all."""
    settings = {each.id: _settings(each.plan) for each in analyses}
    columns = zip(*settings.values(), strict=True)
    varying = [index for index, column in enumerate(columns) if len(set(column)) > 1]
    if not varying:
        return dict.fromkeys(settings, "the same settings")
    return {
        number: ", ".join(filter(None, (own[index] for index in varying))) or "default settings"
        for number, own in settings.items()
    }


def having(run: Run, analyses: Sequence[Analysis], page: int) -> dict[int, Page]:
    found = {}
    for analysis in analyses:
        with Run(run.folder, analysis.id) as other, contextlib.suppress(KeyError):
            found[analysis.id] = other.page(page)
    return found


def _settings(plan: Plan) -> list[str]:
    render = plan.render
    options: dict[str, Sequence[object]] = {
        "--include": plan.scope.include,
        "--exclude": plan.scope.exclude,
        "--max-pages": () if plan.max_pages_is_default else [plan.max_pages],
        "--depth": [plan.max_depth],
        "--mask": render.mask,
        "--hide": render.hide,
        "--wait-for": render.wait_for,
        "--block": render.route.blocked,
        "--ignore": plan.ignore,
        "--delay": [render.delay or None],
        "--timeout": [render.timeout],
        "--color-scheme": [render.color_scheme],
        "--locale": [render.locale],
        "--user-agent": [render.user_agent],
        "--keep": [plan.keep],
        "--script": [" ".join(render.script.split()) or None],
    }
    return [
        listed(list(dict.fromkeys(view.browser.label for view in plan.subject_views))),
        listed(list(dict.fromkeys(view.setting for view in plan.subject_views))),
        f"against {sources.reference_of(plan)}" if Side.REFERENCE in plan.sides else "",
        "a sample" if plan.sample_note else "",
        "with approvals" if plan.approvals.approved else "",
        *(
            " ".join(f"{name} {shorten(str(x), _LONGEST_VALUE)}" for x in values if x is not None)
            for name, values in options.items()
        ),
    ]
