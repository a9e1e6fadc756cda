"""The two sites of format1/, which release 0.1.0.dev0 (commit 51aea44) has made.

run/ is `rendler run NEW --against OLD --browser chromium --viewport 360x240`. Its review approves
all pages but /rejected, and has a note and a sign-off. approvals.toml is its export.
faults.toml approves each of the rules' stored faults, on a page that has the fault's number.
"""

from tests.support.site import Answer, page

_BOX = "<div id=box style='width: 100px; height: 50px; background: %s; %s'></div>"
_PAGES = {
    "/colour": (_BOX % ("green", ""), _BOX % ("red", "")),
    "/restyled": (_BOX % ("green", ""), _BOX % ("red", "border-radius: 20px")),
    "/moved": (_BOX % ("green", ""), _BOX % ("green", "position: relative; left: 40px")),
    "/words": ("<p>" + "Old words. " * 12, "<p>" + "New things! " * 12),
    "/missing": ("<p>One<h2>Two</h2><h2>Three</h2>", "<p>One"),
    "/style": (
        "<link rel=stylesheet href=/a.css><p>Text",
        "<link rel=stylesheet href=/b.css><p>Text",
    ),
    "/rejected": (_BOX % ("green", ""), _BOX % ("blue", "")),
    "/new": (None, "<p>New"),
    "/dead": (None, None),
}


def serve(old, new):
    home = "".join(f"<a href={path}>{path}</a> " for path in _PAGES)
    for side, site in enumerate((old, new)):
        site.routes["/"] = page(home)
        site.routes["/a.css"] = Answer("p { color: navy }", type="text/css")
        site.routes.update({path: page(x[side]) for path, x in _PAGES.items() if x[side]})
