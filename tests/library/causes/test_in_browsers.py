"""Causes as the command finds them, in real browsers."""

from tests.library.causes import releases
from tests.support.site import Answer, page

RED = "h1 { color: %s; }\n.box { height: 50px; background: url(%s); }"
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" style="background: %s"/>'


def counted(line):
    return line["findings"] + line["faults"]


def part_of(actual, expected):
    if not isinstance(expected, dict) or actual is None:
        return actual
    return {name: part_of(actual[name], value) for name, value in expected.items()}


def stylesheet(text):
    return Answer(text, type="text/css")


def assert_named(lines, cases):
    found, wanted = {}, {}
    for name, case in cases.items():
        findings = counted(lines[f"/{name}/page.html"])
        place = {"url": f"http://rendler.localhost/{name}/{case.file}", "line": case.line}
        wanted[name] = [case.cause | place | {"confirmed": True}] * max(len(findings), 1), 1
        causes = [part_of(each["cause"], wanted[name][0][0]) for each in findings]
        found[name] = causes, len({each["group"] for each in findings})
    assert found == wanted


def test_each_kind_of_edit_is_confirmed_at_its_line_as_one_problem(rendler):
    for side in ("old", "new"):
        releases.write(rendler.folder / side, releases.CASES, is_new=side == "new")
    lines = rendler.run("new", "--against", "old", "--browser", "chromium")
    assert_named(lines, releases.CASES)
    assert len(lines["/variable/page.html"]["findings"]) == 4
    assert f"{len(releases.CASES)} problems" in rendler.printed.stdout
    assert "Cause: .note has width: 1800px, not 300px (style.css:8)." in rendler.printed.stdout


def test_an_earlier_run_keeps_its_styles_for_firefox_and_webkit(rendler):
    cases = {name: releases.CASES[name] for name in ["utility-class"]}
    releases.write(rendler.folder / "old", cases, is_new=False)
    releases.write(rendler.folder / "new", cases, is_new=True)
    rendler.run("old", "--browser", "firefox,webkit", out="before")
    (rendler.folder / "old").rename(rendler.folder / "gone")
    lines = rendler.run("new", "--against", "before", "--browser", "firefox,webkit")
    assert_named(lines, cases)
    assert len(lines["/utility-class/page.html"]["findings"]) == 2


def test_one_search_serves_all_pages_and_asks_only_for_what_they_load(
    rendler, site, other_site, self_signed_site
):
    """Its stylesheet is on another origin, over https, and inline styles are forbidden."""
    names, cdn = ["/", *(f"/{number}" for number in range(4))], self_signed_site
    policy = {"Content-Security-Policy": f"style-src {cdn.url}"}
    for server, colour in ((other_site, "navy"), (site, "red")):
        cdn.routes[f"/{colour}.css"] = stylesheet(RED % (colour, f"{server.url}/{colour}.svg"))
        server.routes[f"/{colour}.svg"] = Answer(SQUARE % colour, type="image/svg+xml")
        link = f'<link rel="stylesheet" href="{cdn.url}/{colour}.css">'
        body = page("<h1>Timetable</h1><div class=box></div>", links=names, head=link)
        server.routes |= dict.fromkeys(names, Answer(body, headers=policy))
    options = ("--against", other_site.url, "--browser", "chromium", "--insecure")
    lines = rendler.run(site.url, *options)
    causes = [
        {(x["cause"]["line"], x["cause"]["confirmed"]) for x in counted(y)} for y in lines.values()
    ]
    assert causes == [{(1, True), (2, True)}] * len(names)
    assert (rendler.folder / "run/run.log").read_text().count("for causes") == 1
    assert set(site.paths()) == {*names, "/robots.txt", "/red.svg"}


def test_what_one_browser_lacks_is_named_whichever_browser_that_is(rendler, site):
    def styled(rule, body="<p class=a>Night trains</p>"):
        return page(body, head=f"<style>\n.a {{ background: #fc0; }}\n{rule}\n</style>")

    pages = {
        "/prefix": styled(".a { margin-bottom: 99px; -webkit-box-reflect: below; }"),
        "/selector": styled(".a:-moz-first-node { display: none; }", "<div><p class=a>A<p>B</div>"),
        "/at-rule": styled("@supports (-moz-appearance: none) { .a { padding: 70px; } }"),
        "/script": page(
            "<h1>Trains</h1><p id=a></p>\n<script>(async () => {\nnavigator.connection.saveData;\n"
            "a.textContent = 'All trains run on time today.' })()</script>"
        ),
    }
    # Only Chromium scrolls the pane, and a tall screenshot makes it forget that.
    pages["/scrolled"] = styled(
        "html { -webkit-text-size-adjust: 100%; height: 2000px }"
        "@media (width < 99px) { ol { height: auto !important } }",
        f"<ol id=a style='height: 99px; overflow: auto'>{'<li>Stop' * 9}{'<li>The summit' * 9}</ol>"
        "<script>if (navigator.connection) a.scrollTop = 999</script>",
    )
    site.routes |= pages | {"/": page(links=pages)}
    causes = {x: y["findings"][0]["cause"] for x, y in rendler.run(site.url).items() if x in pages}
    assert not (causes.pop("/scrolled") or {}).get("confirmed")
    facts = {
        path: (x["kind"], x["line"], x["confirmed"], x["support"]["lacking"].split()[0])
        for path, x in causes.items()
    }
    assert facts == {
        "/prefix": ("support", 3, True, "Firefox"),
        "/selector": ("support", 3, True, "Chromium"),
        "/at-rule": ("support", 3, True, "Chromium"),
        "/script": ("script", 3, False, "Firefox"),
    }
    support = causes["/prefix"]["support"]
    assert (support["since"]["Firefox"], support["since"]["Chrome"]) == (None, "4")
    assert support["link"].endswith("-webkit-box-reflect")


def test_a_fault_names_the_declaration_that_does_it(rendler, site):
    words = "The night train leaves the valley at ten and reaches the summit by dawn. "
    rules = {
        "/width": ("width", ".a {\nwidth: 700px; padding: 4px; background: #cdf; }"),
        "/nowrap": ("white-space", ".a { width: 280px; overflow: hidden;\nwhite-space: nowrap; }"),
        "/height": ("height", ".a { width: 280px; overflow: hidden;\nheight: 28px; }"),
    }
    for path, (_, rule) in rules.items():
        head = f'<meta name="viewport" content="width=device-width"><style>{rule}</style>'
        site.routes[path] = page(f"<p class=a>{words * 2}</p>", head=head)
    (rendler.folder / "urls.txt").write_text("\n".join(site.url + path for path in rules))
    rendler("lint", "--urls", "urls.txt", "--out", "run")
    causes = [each["faults"][0]["cause"] for each in rendler.lines()]
    facts = [(x["property"], x["selector"], x["line"], x["confirmed"]) for x in causes]
    assert facts == [(name, ".a", 2, True) for name, _ in rules.values()]
