"""The verdicts that need no screenshots: what the crawls and the failures already decide."""

import functools
import re
from typing import TypeVar

from msgspec.structs import replace

from rendler.compare.rules.pages import MISSING_PAGE, NEW_PAGE, one_sided_page
from rendler.compare.rules.steps import one_sided_step
from rendler.model.blame import own_outcomes
from rendler.model.captures import Capture, Match, Resource
from rendler.model.faults import faults_of
from rendler.model.findings import Comparison, Finding, FindingKind, Outcome, Verdict
from rendler.model.pages import Crawl, Found, Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Explanation, Why
from rendler.model.states import State
from rendler.model.unreached import unreached
from rendler.model.views import Side, View
from rendler.web import urls

_LACKING = (Found.ABSENT, Found.OTHER)
_FILE_NAME = re.compile(r"/[^?#]*\.(?![sx]?html?|php|aspx?|jsp|cfm)[a-z\d]{2,8}([?#]|$)", re.I)
_Fact = TypeVar("_Fact", Crawl, Comparison, Outcome)


def with_portable_why(fact: _Fact, page: Page) -> _Fact:
    """So that an approval of it fits the site wherever that is deployed."""
    if not fact.reason:
        return fact
    return replace(fact, why=Explanation.of(fact.reason, fact.why).why.portable(page.urls))


def shared_redirect(record: PageRecord, plan: Plan) -> str | None:
    """The subject's URL to which every side redirects, if they agree on one."""
    mirror = plan.scope.mirror
    targets = {
        crawl.redirect and mirror.to_subject(urls.untracked(crawl.redirect))
        for crawl in record.crawls.values()
    }
    target = targets.pop() if len(targets) == 1 and not plan.is_from_pairs_file else None
    own = urls.untracked(record.page.url)
    return target if target and urls.destination(own, target) != own else None


def with_the_crawls_failures(capture: Capture, crawl: Crawl) -> Capture:
    """For a replay: what also failed when the page was archived is marked so."""
    if not crawl.visits:
        return capture
    failed = {each.url for each in crawl.resources or () if each.failed}

    def marked(resource: Resource) -> Resource:
        is_archived_error = resource.match is not Match.MISSING and (resource.status or 0) >= 400
        is_old = is_archived_error or (resource.failed and resource.url in failed)
        return replace(resource, failed_in_crawl=is_old)

    return replace(capture, resources=tuple(map(marked, capture.resources)))


def without_rendering(record: PageRecord, plan: Plan) -> Outcome | None:
    """The outcome of a page that no browser needs to see."""
    subject, reference = record.crawls[Side.SUBJECT], record.crawls.get(Side.REFERENCE)
    if subject.found is Found.PAGE:
        return None
    if subject.found in _LACKING and reference and reference.found is Found.PAGE:
        return None
    reason = subject.explanation
    if subject.redirect and not reason.why.involves(Why.OUT_OF_SCOPE):
        reason = Why.AFTER_REDIRECT(reason, url=subject.redirect)
    if subject.found in (Found.ABSENT, Found.FAILED):
        return Outcome(Verdict.ERROR, *reason)
    if reference and reference.found is Found.PAGE:
        return Outcome(Verdict.UNCHECKED, *Why.ONLY_ON_REFERENCE(reason))
    is_missed = plan.asks_for(record.page) and not _is_meant_as_no_page(record, plan)
    return Outcome(Verdict.UNCHECKED if is_missed else Verdict.SKIPPED, *reason)


def _is_meant_as_no_page(record: PageRecord, plan: Plan) -> bool:
    """Sitemaps and archives list documents too. The reference or the file suffix shows it."""
    if record.crawls[Side.SUBJECT].found is not Found.OTHER:
        return False
    reference = record.crawls.get(Side.REFERENCE)
    is_as_before = reference is not None and reference.found is Found.OTHER
    return plan.is_qa or is_as_before or bool(_FILE_NAME.match(urls.path(record.page.url)))


def internal_error(record: PageRecord) -> Outcome | None:
    """No other outcome may hide that Rendler itself failed at some step."""
    steps: list[Crawl | Comparison | Capture]
    steps = [*record.crawls.values(), *record.comparisons.values(), *record.captures.values()]
    for step in steps:
        if step.why and step.why.involves(Why.INTERNAL_ERROR):
            reason = step.error if isinstance(step, Capture) else step.reason
            return Outcome(Verdict.ERROR, reason, step.why)
    return None


def is_dead_link(record: PageRecord) -> bool:
    """Whether it is known to be no page on the reference, and the subject lacks it."""
    is_absent = record.crawls[Side.SUBJECT].found is Found.ABSENT
    return is_absent and record.crawls[Side.REFERENCE].found not in (Found.PAGE, Found.UNKNOWN)


def without_comparing(
    record: PageRecord, reference: View, subject: View, plan: Plan
) -> Comparison | None:
    """The comparison of two captures whose pictures are missing, or would prove nothing."""
    views = (reference, subject)
    before, after = (record.crawls[view.side] for view in views)

    def comparison(verdict: Verdict, reason: Explanation | None, *findings: Finding) -> Comparison:
        return Comparison(
            reference=reference.label,
            subject=subject.label,
            verdict=verdict,
            reason=reason.text if reason else None,
            why=reason.why if reason else None,
            findings=findings,
        )

    captures = [record.captures[view.label] for view in views]
    if captures[0].why == Why.NO_STORY().why and not captures[1].error:
        before = before.without_page(Found.ABSENT, Why.NO_STORY())
    for capture, crawl in zip(captures, (before, after), strict=True):
        if capture.error and crawl.found in (Found.PAGE, Found.FAILED):
            return comparison(Verdict.ERROR, capture.failure)
    if before.found is Found.UNKNOWN:
        return comparison(Verdict.UNCHECKED, Why.NO_REFERENCE(before.explanation))
    one_sided = FindingKind.NEW_PAGE if before.found in _LACKING else FindingKind.MISSING_PAGE
    if one_sided in plan.ignore and (before.found in _LACKING or after.found in _LACKING):
        return comparison(Verdict.SKIPPED, Why.ONE_SIDE_IGNORED(kind=one_sided))
    for crawl, rule in ((before, NEW_PAGE), (after, MISSING_PAGE)):
        if crawl.found in _LACKING:
            return comparison(Verdict.DIFFER, None, one_sided_page(rule, crawl.explanation))
    if (state := record.page.state) and (
        decided := _by_steps(state, captures[0], captures[1], plan)
    ):
        return decided
    # Scripts redirect too, which only the browsers saw.
    old, new = captures[0].redirect or before.url, captures[1].redirect or after.url
    if before.url != after.url and old == new and all(map(plan.is_live, plan.sides)):
        return comparison(Verdict.UNCHECKED, Why.SAME_PAGE(url=new))
    has_left = not (record.page.listed or state or any(map(plan.scope.contains, (old, new))))
    if has_left and new not in (after.url, after.redirect):
        is_missed = plan.asks_for(record.page) and reference.side is Side.SUBJECT
        verdict = Verdict.UNCHECKED if is_missed else Verdict.SKIPPED
        return comparison(verdict, Why.OUT_OF_SCOPE(url=new))
    return None


def _by_steps(state: State, reference: Capture, subject: Capture, plan: Plan) -> Comparison | None:
    """For a state that one side or both have not reached."""
    comparison = functools.partial(Comparison, reference=reference.view, subject=subject.view)
    if end := unreached(state, reference, subject):
        return comparison(verdict=end.verdict, reason=end.reason, why=end.why)
    before, after = reference.acted, subject.acted
    if not (before and after and (before.problem or after.problem)):
        return None
    finding = one_sided_step(state, before, after)
    if finding.kind in plan.ignore:
        reason, why = Why.ONE_SIDE_IGNORED(kind=finding.kind)
        return comparison(verdict=Verdict.SKIPPED, reason=reason, why=why)
    return comparison(verdict=Verdict.DIFFER, findings=(finding,))


def final(record: PageRecord, plan: Plan) -> Outcome:
    """A page takes the worst verdict of its comparisons, and of its captures by themselves.

    A `broken` page that is also unchecked keeps the reason, which needs an approval of its own.
    """
    comparisons = [record.comparisons[a.label, b.label] for a, b in plan.pairs()]
    outcomes = [Outcome(each.verdict, each.reason, each.why) for each in comparisons]
    outcomes += own_outcomes(record, plan).values()
    worst = min(outcomes, key=lambda each: each.verdict.rank)
    if worst.verdict.is_problem or not faults_of(record, plan).counted:
        return worst
    is_unchecked = worst.verdict is Verdict.UNCHECKED
    return replace(worst, verdict=Verdict.BROKEN) if is_unchecked else Outcome(Verdict.BROKEN)
