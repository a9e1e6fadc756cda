import gzip
import os

import pytest

from rendler.common.errors import PageError
from rendler_scheduler.planning.lists import ListFile
from rendler_scheduler.planning.sitemaps import read_sitemaps

SITE, ELSEWHERE = "http://a.test/", "http://other.test/"
PAGES = [f"{SITE}a?x=1&y=2", f"{SITE}b"]
ATOM = "http://www.w3.org/2005/Atom"
FEEDS = {
    "RSS 2": f"""<?xml version="1.0"?><rss version="2.0" xmlns:atom="{ATOM}"><channel>
        <link>{ELSEWHERE}</link><image><link>{ELSEWHERE}</link></image>
        <item><atom:link href="{ELSEWHERE}"/><link> {SITE}a?x=1&amp;y=2 </link>
          <guid>{ELSEWHERE}</guid><enclosure url="{ELSEWHERE}a.mp3"/></item>
        <item><guid>{SITE}<!-- new -->b</guid></item>
        <item><guid isPermaLink="false">{ELSEWHERE}</guid></item></channel></rss>""",
    "RSS 1": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/"><channel><link>{ELSEWHERE}</link></channel>
        <item><link><![CDATA[{PAGES[0]}]]></link></item><item><link>{SITE}b</link></item>
        </rdf:RDF>""",
    "Atom": f"""<feed xmlns="{ATOM}"><link href="{ELSEWHERE}"/>
        <entry><link rel="edit" href="{ELSEWHERE}"/><link href="{SITE}a?x=1&amp;y=2"/>
          <link rel="alternate" type="application/pdf" href="{ELSEWHERE}"/></entry>
        <entry xml:base="{SITE}c/"><link rel="alternate" type="text/html" href="../b"/>
          <source><link href="{ELSEWHERE}"/></source></entry></feed>""",
}


def fetched(data):
    def download(url, _):
        if url.endswith("robots.txt"):
            raise PageError("The server answered 404 Not Found.")
        return url, data

    return read_sitemaps(SITE, download)


@pytest.mark.parametrize("kind", FEEDS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_feeds_pages_are_read_whether_it_is_fetched_or_given(tmp_path, kind, encoding):
    (path := tmp_path / "feed").write_bytes(data := gzip.compress(FEEDS[kind].encode(encoding)))
    assert fetched(data) == (PAGES, [])
    assert (ListFile(path).urls(), ListFile(path).is_sitemap) == (PAGES, True)


def test_a_fetched_feeds_links_may_be_relative_to_it():
    feed = f'<feed xmlns="{ATOM}"><entry><link href="b"/></entry></feed>'
    assert fetched(feed.encode()) == ([f"{SITE}b"], [])


def test_a_cut_off_text_sitemap_is_not_taken_for_a_whole_one():
    pages, (note,) = fetched(gzip.compress("\n".join(PAGES).encode())[:-10])
    assert not pages
    assert "cut-off gzip" in note


def test_a_sitemap_from_a_pipe_is_known_as_one(tmp_path):
    reading, writing = os.pipe()
    os.write(writing, FEEDS["Atom"].encode())
    os.close(writing)
    file = ListFile(tmp_path / f"/dev/fd/{reading}")
    os.close(reading)
    assert (file.urls(), file.is_sitemap) == (PAGES, True)
