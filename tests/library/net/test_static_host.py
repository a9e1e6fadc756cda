"""A folder's `_redirects`, its 200.html and --spa."""

import pytest

from rendler.model.plan import Route
from rendler.net.folders import Folders
from rendler.net.redirects import redirects_of
from rendler.net.upstream import Request, header_value
from tests.support.site import Answer

SITE = "http://site.localhost"
PAGE, IMAGE, ANY = "text/html,*/*;q=0.8", "image/avif,image/*,*/*;q=0.8", "*/*"
FILES = ("index.html", "app.js", "old.html", "docs/index.html", "posts/a.html", "shop/logo.png")


@pytest.fixture
def ask(tmp_path):
    """Gives the status, and the target or else the name of the file that was served."""
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)

    def ask(rules, path, accept=PAGE, *, spa=False, route=None, method="GET", body=b""):
        (tmp_path / "_redirects").write_text(rules)
        folders = Folders.local({"site.localhost": str(tmp_path)}, spa=spa).via(route or Route())
        headers = [("Host", "site.localhost"), ("Accept", accept), ("Content-Length", len(body))]
        response = folders.respond(Request(method, SITE + path, headers, body))
        text = b"".join(response.body).decode()
        return response.status, header_value(response.headers, "location").removeprefix(
            SITE
        ) or text

    return ask


@pytest.mark.parametrize(
    ("rules", "path", "expected"),
    [
        ("/a /b", "/a", (301, "/b")),
        ("/a /b 302 # why\n/a /c", "/a/?x=1", (302, "/b?x=1")),
        ("/a/ /b?y=2#top 308", "/a?x=1", (308, "/b?y=2#top")),
        ("/a /b", "/A", (404, "Not found")),
        ("/é /ü", "/%c3%a9", (301, "/%C3%BC")),
        ("/a https://other.test/b", "/a", (301, "https://other.test/b")),
        ("/news/* /blog/:splat", "/news/1/a%2Fb/", (301, "/blog/1/a%2Fb/")),
        ("/news/* /blog/:splat", "/news", (301, "/blog/")),
        ("/news/* /blog/:splat", "/newsletter", (404, "Not found")),
        ("/j/*.html /k/:splat", "/j/x.html", (301, "/k/x")),
        ("/:y/:year /q/:year-:y.html", "/1/2", (301, "/q/2-1.html")),
        ("/:y/:year /q", "/1/2/3", (404, "Not found")),
        ("/p/:post-id /q/:post-id", "/p/7", (301, "/q/7")),
        ("/store id=:id /items/:id", "/store?x=1&id=a%20b", (301, "/items/a%20b")),
        ("/store id=3 /three\n/store /all", "/store?id=4", (301, "/all?id=4")),
        ("/old /new", "/old", (200, "old.html")),
        ("/old /new 301!", "/old", (301, "/new")),
        ("/* /index.html 200", "/docs", (301, "/docs/")),
        ("/* /index.html 200", "/shop/", (200, "index.html")),
        ("/* / 200", "/users/jane.doe", (200, "index.html")),
        ("/blog/:name /posts/:name 200", "/blog/a", (200, "posts/a.html")),
        ("/blog/:name /posts/:name 200", "/blog/b", (404, "Not found")),
        ("/a /b 200\n/b /old.html 200", "/a", (404, "Not found")),
        ("/a/* /docs 410", "/a/b", (410, "docs/index.html")),
        ("/a /a/\n/* /index.html 200", "/a/", (200, "index.html")),
        ("/a /b 302 Country=us\n/a/* 200! Role=admin", "/a", (404, "Not found")),
        ("https://old.test/* https://new.test/:splat 301!", "/", (200, "index.html")),
        ("/a/* /:splat 200", "/a/..%2F..%2Fsecret", (404, "Not found")),
        ("/a/* /:splat", "/a//other.test/", (301, "//other.test/")),
    ],
)
def test_the_first_rule_that_fits_applies(ask, rules, path, expected):
    assert ask(rules, path) == expected


@pytest.mark.parametrize("rules", ["/* /index.html 200", "/* / 302", "/:a/:b /docs 200", ""])
@pytest.mark.parametrize(
    ("path", "accept"),
    [
        ("/a/b.js", ANY),
        ("/api/items", ANY),
        ("/a/3", IMAGE),
        ("/a/b.PDF", PAGE),
        ("/a/b.docx", PAGE),
    ],
)
def test_a_missing_asset_stays_a_404(ask, rules, path, accept):
    assert ask(rules, path, accept, spa=True)[0] == 404


def test_a_forced_catch_all_takes_assets_away_as_it_does_on_the_host(ask):
    assert ask("/* /index.html 200!", "/app.js", ANY)[0] == 404


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("/v1/app.js /index.html 200", "index.html"),
        ("/v1/* /:splat 200", "app.js"),
        ("/v1/* /shop/logo.png 200", "shop/logo.png"),
    ],
)
def test_a_rule_that_is_meant_for_an_asset_applies_to_it(ask, rules, expected):
    assert ask(rules, "/v1/app.js", ANY) == (200, expected)


def test_spa_and_200_html_answer_what_no_file_or_rule_does(ask, tmp_path):
    assert ask("", "/about")[0] == 404
    assert ask("", "/about", spa=True) == (200, "index.html")
    assert ask("/about /old 404", "/about", spa=True) == (404, "old.html")
    (tmp_path / "200.html").write_text("200.html")
    assert ask("", "/about/us") == (200, "200.html")
    assert ask("", "/old") == (200, "old.html")
    assert ask("", "/gone.css", "text/css")[0] == 404


def test_a_rewrite_to_another_host_is_fetched_from_there_unless_it_is_blocked(ask, site):
    site.routes["/v2/items?n=1"] = lambda request: Answer(request.rfile.read(4), status=201)
    rules = f"/api/* {site.url}/v2/:splat 200"
    assert ask(rules, "/api/items?n=1", ANY, method="POST", body=b"ping") == (201, "ping")
    assert ask(rules, "/api/items", ANY, route=Route(blocked=("/v2/",)))[0] == 204
    assert [each.headers["Host"] for each in site.visits] == [site.url.removeprefix("http://")]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("/a", "as in /old /new 301"),
        ("a /b", "as in /old /new 301"),
        ("/a other.test", "as in /old /new 301"),
        ("/a?id=1 /b", "id=:id"),
        ("/*/a/* /b", "only one *"),
        ("/a /b 305", "a status such as"),
        ("/a b /c", "as in /old /new 301"),
    ],
)
def test_a_line_that_is_no_rule_is_named_and_left_out(tmp_path, line, advice):
    (tmp_path / "_redirects").write_text(f"# Rules\r\n\r\n{line}\r\n\t/c\t/d\r\n", "utf-16")
    redirects = redirects_of(tmp_path)
    (warning,) = redirects.warnings
    assert "_redirects, line 3, is left out" in warning
    assert advice in warning
    assert [each.target for each in redirects.rules] == ["/d"]
