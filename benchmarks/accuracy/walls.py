"""Pages that stand in a real page's place. Both sides of a broken pair show the same one."""

LOGIN_PATH = "/account/login"
_FAILED_SCRIPT = '<script src="/assets/app.3f9a1c.js"></script>'
_SPINNER = """<style>@keyframes turn { to { rotate: 1turn } }</style>
<div style="margin: 200px auto; width: 40px; height: 40px; border: 4px solid #ddd;
border-top-color: navy; border-radius: 50%; animation: turn 1s linear infinite"></div>"""


def _page(title: str, body: str) -> str:
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>{body}'


WALLS = {
    "blank-page": _page("Dashboard", f'<div id="root"></div>{_FAILED_SCRIPT}'),
    "lone-spinner": _page("Dashboard", f'<div id="root">{_SPINNER}</div>{_FAILED_SCRIPT}'),
    "bot-check": _page(
        "Just a moment...",
        "<h1>Checking your browser</h1><p>Verify you are human by completing the action below.</p>",
    ),
    "soft-404": _page(
        "Page not found",
        '<h1>Page not found</h1><p>We could not find that page.</p><a href="/">Home</a>',
    ),
    # The page redirects to LOGIN_PATH, which shows this.
    "login-wall": _page(
        "Sign in",
        """<h1>Sign in to continue</h1><form method="post">
        <label>Email <input type="email" name="email" autocomplete="username"></label>
        <button>Continue</button></form>""",
    ),
}
