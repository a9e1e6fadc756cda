import contextlib

import pytest

from rendler.model.pages import Found
from rendler.model.plan import CrawlOptions
from rendler.net.folders import Folders
from rendler_executors.crawl import CrawlExecutor
from rendler_executors.messages import CrawlTask
from tests.support.site import Answer, page

RULES = """
User-agent: Mozilla
User-agent: Example
User-agent: ExampleBot-News
User-agent: Chrome
User-agent: Bot
User-agent: OtherBot
Disallow: /others
Crawl-delay: 9

User-agent: examplebot  # ours
Disallow: /first
Crawl-delay: 2

User-agent: ExampleBot/1.0
Disallow: /second

User-agent: *
Disallow: /anyone
Crawl-delay: 1
"""
PATHS = ("/others", "/first", "/second", "/anyone")
OWN, ANYONE = (["/first", "/second"], 2), (["/anyone"], 1)
CHROME = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0"


@pytest.mark.parametrize(
    ("user_agent", "expected"),
    [
        ("Mozilla/5.0 (compatible; ExampleBot/0.1)", OWN),
        ("Mozilla/5.0 (compatible; ExampleBot; +https://otherbot.test/bot.html)", OWN),
        ("Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; ExampleBot/1.0)", OWN),
        ("Mozilla/4.0 (compatible; MSIE 9.0; Windows NT 6.1; ExampleBot)", OWN),
        (f"{CHROME} Safari/537.36 ExampleBot/2 (like OtherBot/1)", OWN),
        ("ExampleBot (+https://a.test/)", OWN),
        ("EXAMPLEBOT 1.0", OWN),
        ("Mozilla/5.0 (compatible; ExampleBot2/0.1; +https://a.test/ExampleBot/1)", ANYONE),
        (f"{CHROME} Checker", ANYONE),
        ("Checker/1 (like ExampleBot/1)", ANYONE),
    ],
)
def test_only_the_groups_of_the_crawlers_own_name_apply(site, user_agent, expected):
    site.routes |= dict.fromkeys(["/", *PATHS], page())
    site.routes["/robots.txt"] = Answer(RULES, type="text/plain")
    options = CrawlOptions(user_agent=user_agent)
    with contextlib.closing(CrawlExecutor(Folders.local({}))) as crawler:
        crawls = {x: crawler.run(CrawlTask("1", site.url + x, options)) for x in ("/", *PATHS)}
    forbidden = [path for path, each in crawls.items() if each.found is not Found.PAGE]
    assert (forbidden, crawls["/"].delay) == expected
