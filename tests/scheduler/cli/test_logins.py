import base64
import gzip

from tests.support.command import verdicts
from tests.support.site import Answer, page, redirect

SECRET = "s3cret-s3cret"
FORM = page('<form action="/enter"><input name="word" type="password"><button>Go</button></form>')
SCRIPT = f"""
def login(page):
    page.goto("/login")
    page.fill("[name=word]", "{SECRET}")
    page.click("button")
    page.wait_for("#welcome")
"""


def behind(cookie, markup, otherwise):
    return lambda request: markup if cookie in request.headers.get("Cookie", "") else otherwise


def test_a_script_logs_in_and_nothing_keeps_or_spreads_the_secrets(rendler, site, other_site):
    other = other_site.url.replace("127.0.0.1", "localhost")
    sends = "<script>fetch('/api', {headers: {'X-Own': localStorage.key1}})</script>"
    home = page(
        f'<a href="/bye">Sign out</a><img src="/hop"><iframe src="{other}/"></iframe>{sends}',
        links=["/items/1/delete", "/exit"],
    )
    welcome = page("<p id=welcome>Hi<script>localStorage.key1 = location.search.slice(6)</script>")
    site.routes |= {
        "/login": FORM,
        f"/enter?word={SECRET}": Answer(welcome, headers={"Set-Cookie": f"id={SECRET}; HttpOnly"}),
        "/": behind(f"id={SECRET}", home, redirect("/login")),
        "/hop": redirect(f"{other}/"),
        "/exit": redirect("/logout"),
    }
    other_site.routes["/"] = page()
    (rendler.folder / "login.py").write_text(SCRIPT)
    rendler.environment["RENDLER_AUTH"] = f"me:{SECRET}"
    options = ["--login", "login.py", "--header", f"X-Key: {SECRET}", "--record"]
    lines = rendler.run(site.url, "--browser", "firefox,chromium", *options)

    assert len(lines["/"]["comparisons"]) == 1
    assert verdicts(lines)["/"] in ("match", "differ")
    assert [path for path, line in lines.items() if line["verdict"] == "skipped"] == [
        "/bye",
        "/items/1/delete",
        "/exit",
    ]
    assert "look destructive\n  /bye" in rendler.printed.stdout
    assert not {"/bye", "/items/1/delete", "/logout"} & set(site.paths())
    basic = base64.b64encode(f"me:{SECRET}".encode()).decode()
    sent = {(each.headers["Authorization"], each.headers["X-Key"]) for each in site.visits}
    assert sent == {(f"Basic {basic}", SECRET)}
    calls = [each.headers for each in site.visits if each.path == "/api"]
    assert {each["X-Own"] for each in calls} == {SECRET}
    assert {"Firefox" in each["User-Agent"] for each in calls} == {True, False}
    assert other_site.visits
    kept = [rendler.printed.stdout, rendler.printed.stderr]
    kept += [str(each.headers) for each in other_site.visits]
    for file in filter(lambda x: x.is_file(), (rendler.folder / "run").rglob("*")):
        data = file.read_bytes()
        kept.append((gzip.decompress(data) if file.suffix == ".gz" else data).decode("latin-1"))
    assert not any(SECRET in each or basic in each for each in kept)


def test_a_lost_login_stops_the_run_and_resume_asks_for_it(rendler, site):
    paths = [f"/{number}" for number in range(5)]
    site.routes["/"] = page(links=[*paths, "/last"])
    site.routes |= dict.fromkeys(paths, behind("id=second", page(), redirect("/login")))
    site.routes["/login"] = FORM
    # This one stays busy, so the run has work left when it finds the login lost.
    site.routes["/last"] = behind("id=second", page(), Answer(delay=600))
    for name in ("first", "second"):
        (rendler.folder / name).write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t{name}\n")
    lines = rendler.run(
        site.url, "--browser", "chromium", "--cookies", "first", "--workers", 4, status=3
    )
    assert "The login is lost" in rendler.printed.stderr
    assert all("asks for a login" in lines[path]["reason"] for path in paths)
    assert "Give --cookies again" in rendler.refusal("resume", "run")
    rendler("resume", "run", "--cookies", "second", "--retry-errors")
    assert [line["verdict"] for line in rendler.lines()] == ["unchecked"] * 7


def test_an_error_about_a_login_does_not_show_its_secret(rendler, site):
    site.routes["/"] = Answer(status=401)
    refusals = {
        "answered 401": rendler.refusal("run", site.url, "--auth", f"me:{SECRET}", status=3),
        "NAME: VALUE": rendler.refusal("run", site.url, "--header", SECRET),
        "--auth-host": rendler.refusal("run", site.url, "localhost:1", "--auth", f"me:{SECRET}"),
    }
    assert all(cause in line and SECRET not in line for cause, line in refusals.items()), refusals
