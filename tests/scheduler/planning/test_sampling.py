from collections import Counter

from rendler.model.pages import Page
from rendler.web import urls
from rendler_scheduler.planning.sampling import sample

SIZES = {"http://a.test/news/": 500, "http://a.test/about/": 4, "http://b.test/": 30}
ADDRESSES = [f"{folder}{number}" for folder, size in SIZES.items() for number in range(size)]
PAGES = [Page(number, url) for number, url in enumerate(ADDRESSES)]


def test_a_sample_is_spread_over_hosts_and_then_folders():
    folders = Counter(urls.folder(page.url) for page in sample(PAGES, 12))
    assert list(folders.values()) == [3, 3, 6]


def test_a_sample_is_the_same_in_any_order_and_part_of_a_larger_one():
    small = sample(PAGES, 10)
    assert small == sample(PAGES[::-1], 10) != PAGES[:10]
    assert set(small) < set(sample(PAGES, 50))
