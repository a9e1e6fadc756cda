import gzip
import itertools
import json

from tests.support.command import verdicts
from tests.support.site import Answer, page, redirect

CHROMIUM = ("--browser", "chromium")
LOGIN = page('<h1>Sign in</h1><form><input type="email"><button>Continue</button></form>')
BLANK = page('<div id="root"></div><script src="/missing.js"></script>')


def test_a_crawl_tells_substitutes_from_a_public_sites_login(rendler, site, other_site):
    links = ["/account", "/moves", "/orders", "/gone", "/late", "/profile"]
    for each in (site, other_site):
        each.routes |= {
            "/": page('<a href="/enter">Sign in</a>', links=links),
            "/enter": LOGIN,
            "/login": LOGIN,
            "/account": redirect("/login"),
            "/moves": page("<script>location = '/login'</script>"),
            "/orders": LOGIN,
            "/gone": redirect("/404.html"),
            "/404.html": page("<h1>Page not found</h1>"),
            "/late": page("Here"),
            "/profile": page("Ada"),
        }
    # The crawler gets the first answer, and the first take the second.
    answers = itertools.chain([BLANK] * 2, itertools.repeat(page("Here")))
    site.routes |= {"/late": lambda _: next(answers), "/profile": redirect("/login")}
    lines = rendler.run(site.url, "--against", other_site.url, *CHROMIUM, "--check", status=1)
    assert verdicts(lines) == {
        **dict.fromkeys(["/", "/enter", "/login", "/late"], "match"),
        **dict.fromkeys(["/account", "/moves"], "skipped"),
        **dict.fromkeys(["/orders", "/gone", "/profile"], "error"),
    }
    assert "soft 404" in lines["/gone"]["reason"]
    assert all((rendler.folder / "run" / x["image"]).is_file() for x in lines["/gone"]["captures"])


def test_named_pages_that_redirect_to_a_login_are_errors(rendler, site):
    site.routes |= {"/app/": redirect("/login"), "/a": redirect("/login"), "/login": LOGIN}
    (rendler.folder / "list").write_text(f"{site.url}/a\n{site.url}/login\n")
    rendler.environment["RENDLER_AUTH"] = ""
    lines = rendler.run(f"{site.url}/app/", "--urls", "list", *CHROMIUM)
    assert verdicts(lines) == {"/app/": "error", "/a": "error", "/login": "unchecked"}
    assert "$RENDLER_AUTH is empty" in lines["/a"]["reason"]
    lines = rendler.run(f"{site.url}/app/", *CHROMIUM, "--allow-login-pages", out="allowed")
    assert verdicts(lines) == {"/login": "unchecked"}


def test_cookies_for_another_site_are_an_error(rendler, site):
    site.routes["/"] = page("Welcome, guest")
    (rendler.folder / "jar").write_text("a.test\tFALSE\t/\tFALSE\t0\tid\t1\n")
    line = rendler.run(site.url, *CHROMIUM, "--cookies", "jar")["/"]
    assert line["verdict"] == "error"
    assert "No cookie of the login applies" in line["reason"]


def test_a_dump_is_made_of_a_substitute(rendler, site):
    site.routes["/"] = page("<h1>Page not found</h1>")
    (rendler.folder / "list").write_text(site.url)
    rendler("vdom", "--urls", "list", "--out", "dumps")
    assert "Page not found" in next((rendler.folder / "dumps").rglob("*.vdom")).read_text()


def test_a_recording_holds_no_token_and_still_replays(rendler, site):
    token = "tok-7f3a91c2d4e5"
    script = f"""<script>
    const {{token}} = JSON.parse(localStorage.auth ?? "{{}}");
    fetch("/api?key={token}", {{headers: {{"X-Authorization": token}}}})
      .then((answer) => answer.json()).then(({{name}}) => document.body.append(name));
    </script>"""
    answer = gzip.compress(json.dumps({"name": "Ada", "token": token}).encode())
    headers = {"Content-Encoding": "gzip", "X-Echo": token}
    site.routes |= {
        "/": page(f"Hello {script}", links=[f"/report?key={token}"]),
        f"/api?key={token}": Answer(answer, type="application/json", headers=headers),
        f"/report?key={token}": page("Report"),
    }
    item = {"name": "auth", "value": json.dumps({"token": token})}
    state = {"cookies": [], "origins": [{"origin": site.url, "localStorage": [item]}]}
    (rendler.folder / "state.json").write_text(json.dumps(state))
    lines = rendler.run(site.url, *CHROMIUM, "--cookies", "state.json", "--record")

    assert [line["status"] for line in lines.values()] == [200, 200]
    assert token in [each.headers["X-Authorization"] for each in site.visits]
    for file in filter(lambda x: x.is_file(), (rendler.folder / "run").rglob("*")):
        data = file.read_bytes()
        assert token.encode() not in (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data)
    rendler("export", "run", "--format", "wacz", "--output", "site.wacz")
    assert list(verdicts(rendler.qa("site.wacz")).values()) == ["match", "match"]
