"""From the login options to a login, as a run begins or is resumed."""

import contextlib
import os
import runpy
import traceback
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from rendler.auth.login import Login, LoginNeeds, basic_authorization
from rendler.browser.capture.renderer import Renderer
from rendler.browser.login_page import LoginPage
from rendler.common.errors import InputError, RendlerError
from rendler.model.plan import Plan
from rendler.net.authorizing import Authorizing
from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from rendler.web import urls
from rendler_scheduler.planning.cookie_files import read_cookies
from rendler_scheduler.planning.options import LoginOptions, RunOptions

_SESSIONS = {"--cookies", "--login"}  # Either may stand in for the other.
_VARIABLES = ("RENDLER_AUTH", "RENDLER_HEADER")


def with_login_needs(
    plan: Plan, options: RunOptions, subjects: Sequence[str], named: Sequence[str] = ()
) -> Plan:
    """`named` are the pages that the user has named, and `subjects` those of the subject.

    A reference gets no headers unasked.
    """
    # CI gives a secret that is not defined, or is withheld from a fork, as an empty variable.
    empty = next((name for name in _VARIABLES if os.environ.get(name) == ""), None)
    needs = LoginNeeds(allows_login_pages=options.allow_login_pages, empty_variable=empty)
    if not _for_sites(given := options.given()):
        return replace(plan, login=replace(needs, options=given))
    origins = options.auth_host or tuple(dict.fromkeys(map(urls.origin, subjects)))
    is_clear = options.auth_host or len(set(map(urls.host, origins))) == 1
    if (options.header or options.auth) and not is_clear:
        raise InputError("Say with --auth-host which hosts are to get --header and --auth.")
    site = next(iter(subjects or origins), "")
    needs = replace(needs, options=given, site=site, origins=origins if is_clear else ())
    return replace(
        plan,
        login=replace(needs, sites=tuple(dict.fromkeys(map(urls.origin, named)))),
        crawl=replace(plan.crawl, skips_destructive=not options.follow_destructive),
    )


def _for_sites(options: Sequence[str]) -> list[str]:
    return [each for each in options if each != "--proxy"]


def log_in(plan: Plan, options: LoginOptions) -> Login | None:
    if not plan.login.options:
        return None
    own_proxy = plan.crawl.route.proxy
    proxy = options.proxy if options.proxy and options.proxy.address == own_proxy else None
    if "--proxy" in plan.login.options and not (proxy and proxy.authorization):
        raise InputError(
            f"The proxy's password is not stored. Give --proxy USER:PASSWORD@{own_proxy} again."
        )
    given = set(options.given())
    if given & _SESSIONS:
        given |= _SESSIONS
    if needed := " and ".join(each for each in plan.login.options if each not in given):
        raise InputError(f"The run was behind a login, which is not stored. Give {needed} again.")
    headers = options.header
    if options.auth:
        headers = (*headers, ("Authorization", basic_authorization(options.auth)))
    saved = read_cookies(options.cookies) if options.cookies else Login()
    # Basic authentication mostly guards a staging site, whose own login is another matter.
    is_basic = _for_sites(plan.login.options) == ["--auth"]
    login = replace(
        saved,
        origins=plan.login.origins,
        headers=headers,
        proxy_authorization=proxy.authorization if proxy else None,
        allows_login_pages=plan.login.allows_login_pages or is_basic,
    )
    if options.login:
        login = _run_script(options.login, plan, login)
    sites = plan.login.sites
    is_miss = bool(sites and login.has_session) and not any(map(login.has_session_for, sites))
    return replace(login, misses_the_site=is_miss)


def _run_script(path: Path, plan: Plan, login: Login) -> Login:
    site, view, options = plan.login.site, plan.views[0], plan.render
    route = options.route.for_page(site) if site else options.route
    web = Authorizing(Folders.local(plan.folders, spa=plan.spa).via(route, login), login)
    with (
        contextlib.closing(Proxy(web)) as proxy,
        contextlib.closing(Renderer(view.browser, proxy)) as renderer,
    ):
        proxy.use(web, route, opens_https=bool(login.headers))
        session = renderer.open(view.viewport, options, login)
        page = LoginPage(session, site, options.timeout)
        try:
            function = runpy.run_path(str(path)).get("login")
            if not callable(function):
                raise InputError(f"{path} defines no function login(page).")
            function(page)
            login = replace(login.with_storage_of(page.storage()), cookies=session.cookies())
        except InputError:
            raise
        except Exception as error:  # noqa: BLE001 - it is the user's code
            # A traceback would show the script's lines, and with them its password.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {each.lineno}" for each in frames if each.filename == str(path)]
            cause = error if isinstance(error, RendlerError) else f"{type(error).__name__}: {error}"
            raise RendlerError(
                f"The login failed in {path}{''.join(lines[-1:])}: {cause}"
            ) from None
    if not login.has_session:
        raise RendlerError(f"The login of {path} left no cookie, and nothing in a site's storage.")
    return login
