from tests.support.command import verdicts
from tests.support.site import page

LINKS = ["/about", "/moved", "/no-route", "/price.pdf"]
ROUTER = """
const routes = {"/": "<h1>Teapots</h1>", "/about": "<h1>Since 1901</h1><img src=/photo alt=Us>"};
root.innerHTML = `<nav>${links.innerHTML}</nav>${routes[location.pathname] ?? ""}`;
"""


def app(folder):
    folder.mkdir()
    links = "".join(f'<a href="{each}">link</a> ' for each in LINKS)
    body = f'<template id="links">{links}</template><div id="root"></div>'
    (folder / "index.html").write_text(page(f'{body}<script src="/app.js"></script>'))
    (folder / "app.js").write_text(ROUTER)
    (folder / "_redirects").write_text("/moved /about\n/unfinished")
    return folder


def test_routes_are_checked_on_both_sides_and_what_is_missing_still_fails(rendler):
    new, old = app(rendler.folder / "new"), app(rendler.folder / "old")
    assert verdicts(rendler.run(new, "--browser", "chromium", out="plain"))["/about"] == "error"
    assert f"{new} looks like a single-page app" in rendler.printed.stdout
    assert "_redirects, line 2, is left out" in rendler.printed.stdout

    lines = rendler.run(new, "--against", old, "--spa", "--browser", "chromium")
    assert verdicts(lines) == {
        "/": "match",
        "/about": "match",
        "/moved": "skipped",
        "/no-route": "error",
        "/price.pdf": "error",
    }
    assert "its app shows no content for it" in lines["/no-route"]["reason"]
    assert "/photo: 404 Not Found" in rendler.printed.stdout
