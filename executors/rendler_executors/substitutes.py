"""A live page's capture that shows a substitute for the page."""

from collections.abc import Container

from msgspec.structs import replace

from rendler.auth.login import Login
from rendler.auth.redaction import Redactor
from rendler.browser.capture.rendering import Rendering
from rendler.common import images
from rendler.model.reasons import Explanation, Why
from rendler.substitutes.blank import blank_reason, no_route_reason
from rendler.substitutes.logins import login_prompt
from rendler.substitutes.notices import bot_check_reason, soft_404_reason
from rendler.web import urls
from rendler_executors.messages import RenderResult, RenderTask


def with_substitute_noted(
    result: RenderResult,
    task: RenderTask,
    seen: Rendering,
    redactor: Redactor,
    caught: Container[str] = (),  # the URLs that a folder has answered by a catch-all rule
) -> RenderResult:
    """Whether a login prompt is an error where the run has no login is for the scheduler to say."""
    if (page := seen.summary) is None:
        return result
    url, login = task.url, task.login or Login()
    # A message is cut short in the reason, and half a token would not be recognised there.
    script_error = redactor.hide(page.script_error)
    page = replace(page, url=urls.canonical(page.url) or seen.url, script_error=script_error)
    is_logged_in = login.should_pass_login_pages(url)
    prompt = login_prompt(url, page, is_logged_in=is_logged_in)
    error = _unused_cookies(login, seen) or bot_check_reason(page) or soft_404_reason(url, page)
    if prompt and is_logged_in:
        error = error or Why.LOGIN_LOST(detail=prompt)
    if not (error or page.is_long):
        is_plain = not page.blocks and images.is_one_colour(seen.png)
        error = blank_reason(page, seen.resources, is_plain=is_plain)
    if not error and seen.url.partition("#")[0] in caught:
        error = no_route_reason(page)
    # A router may have changed the address without a request.
    redirect = page.url if prompt and page.url != url else result.redirect
    result = replace(result, login_prompt=prompt, redirect=redirect)
    return result.failed_with(error) if error else result


def _unused_cookies(login: Login, seen: Rendering) -> Explanation | None:
    """Cookies for other hosts still serve if the page logs in there, or has its API there."""
    if not login.misses_the_site or any(login.has_session_for(x.url) for x in seen.resources):
        return None
    hosts = sorted({each.domain for each in login.cookies} | login.storage_origins)
    detail = f"They are for {', '.join(hosts[:3])}{' and others' * (len(hosts) > 3)}."
    return Why.UNUSED_COOKIES(url=urls.origin(seen.url), detail=detail)
