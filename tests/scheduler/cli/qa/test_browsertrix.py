"""Replays against screenshots that a real Chromium has taken as Browsertrix takes them."""

import base64

import pytest
from playwright.sync_api import sync_playwright

from rendler.browser.drivers import installed
from rendler.model.views import BrowserType
from tests.support.command import verdicts
from tests.support.warcs import resource, response, write_warc

WORDS = "".join(f"<p>{'Some other words here. ' * (n * 7 % 23 + 2)}</p>" for n in range(16))
CODE = f'<pre style="overflow: auto; background: #cde">{"long line " * 60}</pre><h1></h1>' * 4
STYLES = """body { margin: 0; font: 16px "Liberation Sans" } main { margin: auto; width: 900px }
nav, i { background: navy; height: 60px } i { float: right; width: 60px; background: orange }
h1 { background: gold; height: 200px } footer { background: #555; height: 100px }"""
OWN_SCROLLBAR = "::-webkit-scrollbar { width: 34px; background: lime } :root { color-scheme: dark }"
BY_WIDTH = "footer { height: 300vw } body { background: linear-gradient(pink, cyan) fixed }"


def centred(styles="", content=CODE + WORDS):
    body = f"<nav><i></i></nav><main><h1>Title</h1>{content}</main><footer></footer>"
    return f"<!doctype html><style>{STYLES}{styles}</style>{body}"


@pytest.fixture
def crawl():
    """Gives the records of a page's screenshots. The commands are those that Puppeteer sends."""

    def crawl(url, markup, *roles):
        tab = browser.new_page(viewport={"width": 1360, "height": 1020})
        tab.set_content(markup)
        send = tab.context.new_cdp_session(tab).send
        send("Emulation.setDefaultBackgroundColorOverride", {"color": dict.fromkeys("rgba", 0)})
        window = {"width": 1360, "height": 1020, "deviceScaleFactor": 1, "mobile": False}
        window |= {"width": 1920, "height": 1080} if "view" in roles else {}
        send("Emulation.setDeviceMetricsOverride", window)
        records = []
        for role in roles:
            shot = send("Page.captureScreenshot", {"captureBeyondViewport": role != "view"})
            records += resource(f"urn:{role}:{url}", base64.b64decode(shot["data"]), "image/png")
        tab.close()
        return records

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=installed.find(BrowserType.CHROMIUM),
            # If it knew that this is headless, it would hide the scrollbars and set other fonts.
            headless=False,
            args=["--headless", "--user-agent=Chromium"],
        )
        yield crawl


def test_a_sound_centred_page_matches_and_a_damaged_one_differs(rendler, crawl):
    crawled = {
        "view": (centred(), "view"),
        "short": (centred(content="Words"), "view"),
        "own-scrollbar": (centred(OWN_SCROLLBAR), "view"),
        "no-view": (centred(BY_WIDTH, WORDS), "fullPage"),
        "final": (centred(), "view", "fullPageFinal"),
        "all": (centred(), "view", "fullPage", "fullPageFinal"),
        "damaged-beside-the-scrollbar": (centred(), "view"),
        "damaged-at-the-end": (centred(), "fullPageFinal"),
    }
    damage = {
        "damaged-beside-the-scrollbar": "<style>i { background: none }</style>",
        "damaged-at-the-end": "<style>footer { background: none }</style>",
    }
    records = []
    for name, (markup, *roles) in crawled.items():
        url = f"https://a.test/{name}"
        records += [response(url, markup + damage.get(name, "")), crawl(url, markup, *roles)]
    write_warc(rendler.folder / "site.warc", *records)
    lines = rendler.qa("site.warc")
    assert verdicts(lines) == {f"/{x}": "differ" if x in damage else "match" for x in crawled}
    blamed = [
        x["selector"] for name in damage for x in lines[f"/{name}"]["comparisons"][0]["findings"]
    ]
    assert blamed == ["body > nav > i", "body > footer"]
