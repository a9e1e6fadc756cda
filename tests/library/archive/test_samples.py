"""Real archives from seven producers."""

from datetime import datetime

import pytest

from tests.support.warcs import SAMPLES, answer_to, needs_samples, open_index

pytestmark = needs_samples
PAGES = {
    "awp-multi.wacz": 2,
    "awp-quotes.wacz": 20,
    "btrix-0.12-crawl.wacz": 1,
    "btrix-bad-redirects.warc.gz": 5,
    "btrix-charset-alias.warc.gz": 1,
    "btrix-status-codes.warc.gz": 35,
    "heritrix-blackbook.arc.gz": 2,
    "heritrix-govuk-original.warc.gz": 32,
    "pywb-post.warc.gz": 0,
    "scoop-example.wacz": 1,
    "warcprox-chunked.warc": 1,
    "webrecorder-single-gzip.warc.gz": 1,
    "wget-archive-org.warc.gz": 2,
    "wget-brotli.warc.gz": 1,
}


def body_of(index, page):
    at = datetime.fromisoformat(page.timestamp).timestamp()
    return answer_to(index, page.url, at=at, page_id=page.page_id)


@pytest.mark.parametrize("name", PAGES)
def test_each_sample_gives_its_pages(tmp_path, name):
    with open_index(tmp_path, SAMPLES / name) as index:
        pages = list(index.pages())
        assert (len(pages), index.notes()) == (PAGES[name], [])
        for page in pages[:1] if "status-codes" in name else pages:
            assert page.status != 200 or b"<html" in body_of(index, page)[:2000].lower()


def test_heritrix_revisits_need_their_originals(tmp_path):
    files = [SAMPLES / f"heritrix-govuk-{name}.warc.gz" for name in ("revisits", "original")]
    with open_index(tmp_path, files[0]) as index:
        assert "whose original is in a file that was not given" in index.notes()[0]
        assert sum(body_of(index, page) is not None for page in index.pages()) == 6
    with open_index(tmp_path, *files) as index:
        assert index.notes() == []
        assert [bool(body_of(index, page)) for page in index.pages()] == [True] * (32 + 6)


def test_scoop_has_a_screenshot_and_archiveweb_page_has_text(tmp_path):
    with open_index(tmp_path, SAMPLES / "scoop-example.wacz") as index:
        assert index.stored(index.page(0)).screenshots["scoop"]().startswith(b"\x89PNG")
    with open_index(tmp_path, SAMPLES / "awp-quotes.wacz") as index:
        assert all(page.title in index.stored(page).text for page in index.pages())


def test_posts_that_pywb_recorded_are_replayed(tmp_path):
    with open_index(tmp_path, SAMPLES / "pywb-post.warc.gz") as index:
        url = "http://httpbin.org/post"
        assert b'"abc"' in answer_to(index, url, "POST", "foo=bar&test=abc")
        assert answer_to(index, url, "POST", "foo=baz&test=abc") is answer_to(index, url) is None
