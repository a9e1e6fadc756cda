"""Second takes, masks and groups, through the command."""

import itertools

from pypdf import PdfReader

from tests.support.command import verdicts
from tests.support.site import Answer, page

FADING = """
<div id="banner" style="opacity: 0; transition: opacity .7s; background: gold">Hello</div>
<script>setTimeout(() => banner.style.opacity = 1, Math.random() * 900)</script>"""


def test_noise_is_taken_twice_masked_and_shown(rendler, site, other_site):
    requests = itertools.count()
    for each in (site, other_site):
        each.routes["/"] = lambda _: page(
            f"<p>Some words <b class=id>{next(requests)}</b>", links=["calm"]
        )
        each.routes["/calm"] = page(FADING)
    lines = rendler.run(site.url, "--against", other_site.url)
    assert verdicts(lines) == {"/": "match", "/calm": "match"}
    (mask,) = lines["/"]["comparisons"][0]["masks"]
    assert (mask["selector"], mask["subject_box"][3] < 20) == ("body > p > b.id", True)
    assert [len(each["retakes"]) for line in lines.values() for each in line["captures"]] == [
        1,
        1,
        0,
        0,
    ]
    assert "b.id, on 1 page" in rendler.printed.stdout

    # An earlier run cannot be taken again, so the subject alone shows what is noise.
    assert set(verdicts(rendler.run(site.url, "--against", "run", out="later")).values()) == {
        "match"
    }


def test_one_broken_footer_is_one_problem_and_the_worst_comes_first(rendler, site, other_site):
    names = [f"/{number}" for number in range(5)]
    for each, colour in ((site, "red"), (other_site, "navy")):
        footer = f'<footer style="color: {colour}">The footer</footer>'
        each.routes |= {name: page(f"{'<p>Words</p>' * int(name[1])}{footer}") for name in names}
        each.routes["/"] = page(
            "<h1>Welcome</h1>" * (each is other_site) + footer, links=[*names, "/dead"]
        )
        each.routes["/dead"] = Answer(page("Not found"), 404)
    lines = rendler.run(site.url, "--against", other_site.url)
    assert lines.pop("/dead")["verdict"] == "error"
    groups = [line["comparisons"][0]["findings"][-1]["group"] for line in lines.values()]
    assert (len(groups), len(set(groups))) == (6, 1)
    printed = rendler.printed.stdout
    assert "2 problems on 6 pages" in printed
    assert printed.index("“Welcome” is missing") < printed.index("/ and 5 other pages")
    graph = PdfReader(rendler.folder / "run/result.pdf").pages[0].extract_text()
    assert "Problem 2, on 6 pages. The footer has the colour" in graph

    ignoring = rendler.run(site.url, "--against", other_site.url, "--ignore", "color", out="again")
    assert [path for path, line in ignoring.items() if line["verdict"] == "differ"] == ["/"]
