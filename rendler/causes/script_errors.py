"""Which script error may lie behind a finding."""

from rendler.compare.findings.naming import file_name
from rendler.compare.rules.resources import DAMAGE
from rendler.model.captures import Capture, ScriptError
from rendler.model.findings import Finding, FindingKind
from rendler.web.trackers import is_tracker


def own_errors(own: Capture, other: Capture | None) -> list[ScriptError]:
    """The errors that only this side's scripts threw. Each browser has its own words for one."""

    def places(error: ScriptError) -> set[object]:
        return {error.message, (file_name(error.url or ""), error.line)}

    theirs = {x for each in (other.script_errors if other else ()) for x in places(each)}
    return [
        each
        for each in own.script_errors
        if theirs.isdisjoint(places(each)) and not (each.url and is_tracker(each.url, own.url))
    ]


def error_behind(
    finding: Finding, own: Capture, other: Capture | None, *, has_other_lead: bool
) -> ScriptError | None:
    """It goes before another lead only for a kind of damage that scripts mostly do."""
    if finding.kind is FindingKind.SCRIPT:
        message = finding.changes[0].subject or ""
        return next((x for x in own.script_errors if message.removesuffix("…") in x.message), None)
    if finding.is_fault or (has_other_lead and finding.kind not in DAMAGE["script"]):
        return None
    return next(iter(own_errors(own, other)), None)
