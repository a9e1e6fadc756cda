"""Whether a page that asks for a login is an error, where the run has no login for it.

A page that the user has named was to be checked, so it is. But a public site also links to its
login, and to pages that redirect there.
"""

from msgspec.structs import replace

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Verdict
from rendler.model.pages import Crawl, Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Explanation, Why
from rendler.model.views import Side
from rendler.substitutes import addresses
from rendler.web import urls


class LoginWalls:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._login_urls: set[str] = set()  # by the text of a link to them

    def note(self, crawl: Crawl) -> None:
        self._login_urls.update(map(urls.untracked, crawl.login_links))

    def must_render(self, page: Page, target: str) -> bool:
        """Whether a redirect replaces the page with a login or a "not found" page."""
        is_walled = self._is_required(page) and addresses.leads_to_login(page.url, target)
        is_gone = addresses.leads_to_not_found(page.url, target)
        return self._plan.is_live(Side.SUBJECT) and (is_walled or is_gone)

    def judged_capture(self, page: Page, capture: Capture) -> Capture:
        if capture.error or not capture.login_prompt or self._plan.login.allows_login_pages:
            return capture
        is_expected = (
            page.url in self._login_urls
            or addresses.is_account(page.url)
            or _redirects_to_login(capture)
        )
        if is_expected and not self._is_required(page):
            return capture
        return capture.failed_with(self._reason(capture))

    def judged_comparison(self, record: PageRecord, comparison: Comparison) -> Comparison:
        """A login form is expected if both sides show it, and an error if only one does."""
        pair = [record.captures[view] for view in (comparison.reference, comparison.subject)]
        asking = [each for each in pair if each.login_prompt]
        if self._plan.login.allows_login_pages:
            return comparison
        if len(asking) == 1 and comparison.verdict is Verdict.DIFFER:
            reason, why = Why.VIEW(self._reason(asking[0]), view=asking[0].view)
            return replace(comparison, verdict=Verdict.ERROR, reason=reason, why=why)
        if all(map(_redirects_to_login, pair)) and comparison.verdict is Verdict.MATCH:
            reason, why = Why.LOGIN_EXPECTED(detail=pair[1].login_prompt)
            return replace(comparison, verdict=Verdict.SKIPPED, reason=reason, why=why)
        return comparison

    def _is_required(self, page: Page) -> bool:
        login = self._plan.login
        is_named = page.listed or not page.depth
        return (is_named or bool(login.empty_variable)) and not login.allows_login_pages

    def _reason(self, capture: Capture) -> Explanation:
        empty = self._plan.login.empty_variable
        lack = f"${empty} is empty" if empty else "the run has none for it"
        detail = f"{lack} (see --cookies, or --allow-login-pages): {capture.login_prompt}"
        return Why.LOGIN_NEEDED(detail=detail)


def _redirects_to_login(capture: Capture) -> bool:
    """Whether a script redirected it to a login page."""
    return bool(capture.login_prompt) and addresses.leads_to_login(
        capture.url, capture.redirect or capture.url
    )
