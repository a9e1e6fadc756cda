import gzip

from tests.support.command import verdicts
from tests.support.site import Answer, page


def sitemap(kind, entry, *locations):
    entries = "".join(f"<{entry}><loc> {each} </loc></{entry}>" for each in locations)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


def test_sitemaps_routes_tracking_and_dead_links(rendler, site, other_site):
    url = site.url
    pages = sitemap("urlset", "url", f"{url}/a", f"{url}/orphan", f"{other_site.url}/")
    links = ["a?utm_source=x", "a?gclid=1", "#/route", "#top", "dead?utm_medium=y"]
    site.routes |= {
        "/": page("<script>document.write(location.hash)</script>", links=links),
        "/a": page(),
        "/orphan": page(),
        "/robots.txt": Answer(f"SITEMAP: {url}/index.xml", type="text/plain"),
        "/index.xml": sitemap("sitemapindex", "sitemap", "/index.xml", "/lost.xml", "/pages.gz"),
        "/pages.gz": Answer(gzip.compress(pages.encode()), type="application/gzip"),
    }
    lines = rendler.run(url, "--sitemap", "--browser", "chromium")
    assert list(lines) == ["/", "/a", "/#/route", "/dead", "/orphan"]
    assert [path for path, line in lines.items() if line["unlinked"]] == ["/orphan"]
    assert verdicts(lines)["/dead"] == "error"
    text = rendler.folder / "run" / lines["/#/route"]["captures"][0]["text"]
    assert "#/route" in text.read_text()
    printed = rendler.printed.stdout
    assert "/dead  linked from /" in printed
    assert "No link from the seeds reaches\n  /orphan" in printed
    assert f"The sitemap {url}/lost.xml is left out. The server answered 404" in printed
    assert other_site.visits == []
