"""The odd one out of three real browsers."""

from tests.support.site import page

SHOP = """<script>
const engine = navigator.userAgent.match(/Firefox|Chrome/)?.[0] ?? "WebKit";
document.documentElement.className = engine;
</script><style>%s</style><h1>Prices</h1><p>Three tins a month.</p>
<p><a id=buy href=/ style="display: inline-block; padding: 9px; background: silver">Order now</a>
<footer style="padding: 20px; background: #eee">Open every day</footer>"""
NO_FOOTER = ".Chrome footer { display: none }"


def test_chromium_is_blamed_for_its_own_bug_and_one_approval_covers_it(rendler, site, tmp_path):
    site.routes["/"] = page(SHOP % NO_FOOTER, links=["both"])
    site.routes["/both"] = page(SHOP % f"{NO_FOOTER} .WebKit #buy {{ visibility: hidden }}")
    lines = rendler.run(site.url, "--browser", "chromium,firefox,webkit")
    chromium, webkit = ["chromium 1280x800"], ["webkit 1280x800"]
    assert [(x["kind"], x["blamed"]) for x in lines["/"]["findings"]] == [("missing", chromium)]
    blamed = {x["selector"]: x["blamed"] for x in lines["/both"]["findings"]}
    assert blamed == {"body > footer": chromium, "a#buy": webkit}
    assert [each["verdict"] for each in lines["/"]["comparisons"]] == ["differ"] * 2
    assert "2 problems on 2 pages" in rendler.printed.stdout
    assert rendler.printed.stdout.count("chromium 1280x800: The footer is missing.") == 1

    (tmp_path / "approvals.toml").write_text(
        '[[approved]]\nkind = "missing"\nrule = "missing"\nview = "chromium 1280x800"\n'
        'element = "body > footer"\npages = ["/", "/both"]\n'
    )
    checked = rendler("check", "run", "--approvals", "approvals.toml", status=1)
    assert "1 page is broken" in checked.stdout + checked.stderr
