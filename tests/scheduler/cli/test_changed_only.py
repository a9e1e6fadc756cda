import shutil

from tests.support.command import verdicts
from tests.support.site import Answer, page, redirect


def test_only_what_has_changed_is_rendered_with_the_verdicts_of_a_full_run(rendler, site):
    script = "<script>document.body.innerHTML += '<a href=scripted>more</a>'</script>"
    site.routes = {
        "/": page(script, links=["same", "styled", "word", "moved", "gone"]),
        "/same": page("Same <img src=lost.png>"),
        "/scripted": page("Only a script links here"),
        "/styled": page("<link rel=stylesheet href=a.css><h1>Styled</h1>"),
        "/a.css": Answer("h1 { color: green }", type="text/css"),
        "/word": page("One"),
        "/moved": redirect("/same"),
        "/gone": page("Gone"),
    }
    rendler.run(site.url, "--browser", "chromium", out="before")
    site.routes |= {"/a.css": Answer("h1 { color: red }", type="text/css"), "/word": page("Two")}
    del site.routes["/gone"]

    full = rendler.run(site.url, "--against", "before", out="full")
    lines = rendler.run(site.url, "--against", "before", "--changed-only")
    assert verdicts(lines) == verdicts(full)
    assert [path for path in lines if lines[path]["verdict"] == "differ"] == [
        *("/styled", "/word", "/gone")
    ]
    subjects = {path: line["captures"][1] for path, line in lines.items() if line["captures"]}
    assert [path for path in subjects if subjects[path]["reused"]] == ["/", "/same", "/scripted"]
    assert subjects["/word"]["not_reused"] == "its HTML has changed"
    assert subjects["/same"]["resources"] == full["/same"]["captures"][1]["resources"]
    assert "Reused the captures of 3 unchanged pages, and rendered 2" in rendler.printed.stdout
    assert f"  1 page: {site.url}/a.css has changed in a rule that can" in rendler.printed.stdout

    # The run stands alone, and can serve the next one.
    shutil.rmtree(rendler.folder / "before")
    site.visits.clear()
    lines = rendler.run(site.url, "--against", "run", "--changed-only", out="next")
    assert "Reused the captures of 5 unchanged pages\n" in rendler.printed.stdout
    assert site.paths().count("/same") == 3  # crawled, reached by a redirect, and asked for again
    assert (rendler.folder / "next" / lines["/same"]["captures"][1]["image"]).exists()

    site.routes["/"] = page("New")
    rendler.run(site.url, "--against", "next", "--changed-only", "--depth", "0", out="last")
    assert "Reused no capture, and rendered 1 page\n" in rendler.printed.stdout


def test_changed_only_needs_an_earlier_run(rendler, site):
    assert "an earlier run" in rendler.refusal("run", site.url, "--changed-only")
    assert "Leave out" in rendler.refusal("run", site.url, "--changed-only", "--record")


def test_a_page_that_is_the_same_on_two_sites_is_rendered_once(rendler, site, other_site):
    for each, colour in ((site, "red"), (other_site, "green")):
        each.routes = {
            "/": page("Same", links=["styled", "banner"]),
            "/styled": page("<link rel=stylesheet href=a.css><h1>Styled</h1>"),
            "/a.css": Answer(f"h2 {{ color: {colour} }}", type="text/css"),
            "/banner": page(
                f"<script>document.write(location.port == {each.server_port})</script>"
            ),
        }
    site.routes["/banner"] = other_site.routes["/banner"]

    def reused(*more):
        lines = rendler.run(site.url, "--against", other_site.url, *more, out=f"run{len(more)}")
        assert verdicts(lines) == {"/": "match", "/styled": "match", "/banner": "differ"}
        assert not any(line["captures"][1]["reused"] for line in lines.values())
        return [path for path, line in lines.items() if line["captures"][0]["reused"]]

    assert reused() == ["/"]
    assert "Rendered 1 unchanged page once, and 2 on both sides" in rendler.printed.stdout
    assert reused("--changed-only") == ["/", "/styled"]
