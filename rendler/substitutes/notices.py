"""A short page whose own words say that it is not the page: a soft 404, or a check for bots."""

import re

from rendler.common.wording import shorten
from rendler.model.reasons import Explanation, Why
from rendler.substitutes import addresses
from rendler.substitutes.phrases import (
    ASIDE,
    BOT_CHECK,
    BOT_CHECK_TITLE,
    NOT_FOUND,
    PAGE_NOT_FOUND,
    opens_with,
    says_only,
    title_parts,
)
from rendler.substitutes.summary import Block, Summary, length_of
from rendler.web import urls

_LONGEST_NOTICE = 700  # characters; a longer page only speaks of such things
_LONGEST_UNDER_A_TOPIC = 350  # if the headline says something else
_LONGEST_BARE = 150  # beside a sign that is weak by itself
_LEADING_BLOCKS = 4
_NAMED_404 = re.compile(r"404\W+\w|\w\W+404")
_SEARCH = re.compile(r"(?i)[?&](q|s|query|search|keywords?|term)=|/search\b")
_CAPTCHA_FRAME = re.compile(
    r"challenges\.cloudflare\.com|captcha-delivery\.com|hcaptcha\.com|/recaptcha/|_Incapsula_"
)


def soft_404_reason(url: str, page: Summary) -> Explanation | None:
    if addresses.is_not_found_page(url):
        return None
    if addresses.is_not_found_page(page.url) and not page.is_long:
        return Why.SOFT_404(detail=f"it leads to {page.url.partition('?')[0]}")
    # An empty search result may say "Not found" too.
    weak = () if _SEARCH.search(urls.path(url)) else (NOT_FOUND,)
    said = _statement(page, PAGE_NOT_FOUND, *weak) or _headline_and_title(page)
    return Why.SOFT_404(detail=f"the page says “{_quoted(said)}”.") if said else None


def bot_check_reason(page: Summary) -> Explanation | None:
    # A form of the site's own may ask for a proof too, below its fields.
    is_form = len(page.inputs) > 1 or any(x.type in ("email", "textarea") for x in page.inputs)
    if page.is_long or is_form:
        return None
    said = _statement(page, BOT_CHECK)
    if not said and length_of(page.prose) <= _LONGEST_BARE:
        has_captcha = any(_CAPTCHA_FRAME.search(each.source) for each in page.shapes)
        if (has_captcha and not page.inputs) or opens_with(BOT_CHECK_TITLE, page.title):
            return Why.BOT_CHECK(detail="")
    return Why.BOT_CHECK(detail=f": “{_quoted(said)}”") if said else None


def _statement(page: Summary, phrase: re.Pattern[str], *weak: re.Pattern[str]) -> str | None:
    """The title, heading or opening words that are the phrase, or else one of the `weak` ones."""
    prose, length = page.prose, length_of(page.prose)
    if page.is_long or length > _LONGEST_NOTICE:
        return None
    worded = [x for x in prose if x.role != "item" and not says_only(x.text, ASIDE)]
    opening = worded[:_LEADING_BLOCKS]
    if length > _LONGEST_UNDER_A_TOPIC and any(each in worded for each in page.headlines):
        opening = [each for each in opening if each.role == "heading"]
    # Sites put a page's heading in their header too.
    opening += [each for each in page.blocks if each.in_surround and each.role == "heading"]
    # "404" alone is mostly a figure, unless it is the first thing on the page.
    foremost = [each for each in page.headlines[:1] if not each.text.strip().isdigit()]
    foremost += [each for each in prose[:1] if each.role != "item" or len(prose) <= 3]
    if length <= _LONGEST_BARE:
        foremost += [each for each in prose if each.role != "item" and _NAMED_404.search(each.text)]
    said = [
        *(each.text for each in opening if _opens_with(each, phrase)),
        *(each.text for each in foremost if says_only(each.text, phrase, *weak)),
        *(part for part in title_parts(page.title) if says_only(part, phrase, *weak)),
    ]
    return next(iter(said), None)


def _opens_with(block: Block, phrase: re.Pattern[str]) -> bool:
    """Unlike "Page not found: a short history"."""
    has_subtitle = block.role == "heading" and (":" in block.text or title_parts(block.text)[1:])
    return says_only(block.text, phrase) if has_subtitle else opens_with(phrase, block.text)


def _headline_and_title(page: Summary) -> str | None:
    """If both say it, all the rest is suggestions, however long."""
    is_titled = any(says_only(x, PAGE_NOT_FOUND, NOT_FOUND) for x in title_parts(page.title))
    said = (each.text for each in page.headlines if says_only(each.text, PAGE_NOT_FOUND))
    return next(said, None) if is_titled else None


def _quoted(text: str) -> str:
    return shorten(" ".join(text.split()), 80).rstrip(".")
