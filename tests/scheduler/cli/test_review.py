"""From a red build to a green one, with the real commands and a real browser."""

import json
import os
import pty
import re
import shutil

from tests.support.results import Result, run_of
from tests.support.reviewing import Client, Tab, chromium
from tests.support.site import Site, page

FOOTER = '<footer style="color: {}">Small print</footer>'


def publish(site, colour="black", price=10):
    footer = FOOTER.format(colour)
    site.routes["/"] = page(f"<h1>Home</h1>{footer}", "Home", ["/prices", "/gone"])
    site.routes["/prices"] = page(f"<p>It costs {price} crowns.</p>{footer}", "Prices")


def address_of(process):
    return next(line for line in process.stdout if "http://" in line and "Review" in line).split()[
        -1
    ]


def test_a_whole_review_clears_a_red_build(rendler, site, other_site):
    publish(site, "red", 12)
    publish(other_site)
    against = ["--against", other_site.url, "--browser", "chromium", "--check"]
    rendler.run(site.url, *against, status=1)
    assert "rendler review run" in rendler.printed.stdout

    server = rendler.start("review", "run", "--port", 0, "--author", "reviewer")
    with chromium() as session:
        tab = Tab(session)
        tab.open(address_of(server))
        tab.wait("all('.excerpts img').filter((each) => each.naturalWidth).length === 4")
        footer = tab("all('.group').find((each) => each.innerText.includes('#ff0000')).id")
        tab.click(f"#{footer} .approve")
        tab.wait("$('#decided').innerText.includes('1 of 3')")
        tab.click("#decided")
        tab.wait("all('tr[data-item]').length === 2")
        tab.press("j", "Enter")
        tab.wait("$('.referrers')?.innerText === '/'")
        tab.press("a", "j")
        tab.wait("$('h1').innerText.includes('Prices')")
        assert "Partly approved" in tab("$('#standing').innerText")
        tab.press("2")
        assert tab.wait("$('del') && [$('del').innerText, $('ins').innerText]") == ["10 ", "12 "]
        tab.press("3")
        tab.wait("$('.resources')")
        tab.click(".resources summary")
        assert f"{site.url}/prices" in tab("$('.resources').innerText")
        tab.press("4")
        assert (
            "treeitem"
            in Client(int(tab("location.port")))
            .request("GET", tab.wait("$('iframe')?.getAttribute('src')"))
            .body.decode()
        )
        tab.press("n", *"a rise")
        tab.press("Enter", control=True)
        assert tab.wait("$('.note')?.innerText").startswith("reviewer · 20")
        tab.press("a")
        tab.wait("$('#standing').innerText.includes('by reviewer') && !isSaving")

        server.kill()
        server = rendler.start("review", "run", "--port", 0)
        tab.open(address_of(server))
        assert tab("$('#check').innerText") == "The check passes"
        for rating, words in (("Fair", "Dear"), ("Excellent!", "er")):
            tab.click("#to-finish")
            tab.wait("$('#submit')")
            tab.click(f"[value='{rating}']")
            tab.click("#description")
            tab.press(*words)
            tab.click("#submit")
            assert rating in tab.wait("$('#signoff')?.innerText")
        assert tab("$('#signoff .written').innerText") == "Dearer"
    server.terminate()
    assert server.wait() == 0

    assert "3 pages is approved" in rendler("check", "run").stdout
    rendler("export", "run", "--format", "approvals", "--output", "approvals.toml")
    with Site() as elsewhere:
        publish(elsewhere, "red", 13)
        rendler.run(elsewhere.url, *against, "--approvals", "approvals.toml", out="b", status=1)
    assert "1 page is broken" in rendler.printed.stdout
    assert "/prices has what is not approved: The paragraph reads “13”" in rendler.printed.stdout
    text = (rendler.folder / "approvals.toml").read_text()
    (rendler.folder / "approvals.toml").unlink()
    assert "1 page is broken" in rendler("check", "b", status=1).stdout
    (rendler.folder / "edited.toml").write_text(text.replace("“12”", "“13”"))
    rendler("check", "b", "--approvals", "edited.toml", status=1)  # A sentence approves nothing.
    by_hand = re.sub(r"fingerprints = [^]]*]", "", text.replace('"12"', '"13"'))
    (rendler.folder / "edited.toml").write_text(by_hand)
    rendler("check", "b", "--approvals", "edited.toml")


def test_a_rejected_page_fails_later_runs_while_it_is_unchanged(rendler, site):
    site.routes["/"] = page("Wrong", links=["/a"])
    site.routes["/a"] = page("Right")
    rendler.run(site.url, "--browser", "chromium", out="first")
    server = rendler.start("review", "first", "--port", 0)
    Client(int(address_of(server).split(":")[2][:-1])).post("/pages/0/decision", choice="reject")
    for earlier, out in (("first", "second"), ("second", "third")):
        rendler.run(site.url, "--against", earlier, out=out)
        shutil.rmtree(rendler.folder / earlier)
        said = rendler("check", out, status=1).stdout
        assert f"1 page is rejected.\n  {site.url}/ was rejected in the earlier run" in said
    rendler("export", "third", "--format", "json", "--output", "third.json")
    pages = json.loads((rendler.folder / "third.json").read_text())["pages"]
    assert [(x["verdict"], x["review"]["fails_check"]) for x in pages] == [
        ("match", True),
        ("match", False),
    ]


def test_review_and_export_refuse_bad_input(rendler, site):
    run_of(rendler.folder / "run", Result(""))
    assert "give a --token" in rendler.refusal("review", "run", "--host", "0.0.0.0", "--port", 0)
    assert "--port" in rendler.refusal("review", "run", "--port", site.server_port, status=3)
    assert "not a Rendler run" in rendler.refusal("review", "nowhere")
    assert "none.toml" in rendler.refusal("run", site.url, "--approvals", "none.toml")
    assert "is a folder" in rendler.refusal("export", "run", "--format", "csv", "--output", "run")


def test_at_a_terminal_the_demo_offers_its_review(rendler):
    ours, theirs = pty.openpty()
    rendler.environment |= {"BROWSER": "true"}
    options = ["--browser", "chromium", "--max-pages", 1, "--out", "demo"]
    rendler.start("demo", *options, stdin=theirs, stdout=theirs)
    os.close(theirs)
    os.write(ours, b"\n")
    with os.fdopen(ours, errors="replace") as terminal:
        line = next(each for each in terminal if "Review: http" in each)
        assert "Larkhorn" in Client(int(line.strip().split(":")[-1][:-1])).page("/").h1.text
