"""Finding the phrases of phrases.toml in a text.

A phrase has to be a whole sentence, so that a page which only speaks of such things is not taken
for a substitute.
"""

import re
import tomllib
import unicodedata
from pathlib import Path

from rendler.web import account_links

_PHRASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_END = re.compile(r"[!?:;。()\[\]]|\.(?!\w)")
_TITLE_PARTS = re.compile(r"\s[-/>:]+\s|[|–—·•»]")  # noqa: RUF001
_LONGEST_SENTENCE = 200


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", letters))


def sentences(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    text = re.sub(r"['\u2019]", "", _plain(" ".join(text.casefold().split())))
    pieces = (piece for part in title_parts(text) for piece in _END.split(part))
    words = (re.findall(r"[\w\u0900-\u097f]+", piece) for piece in pieces)
    return [" ".join(each)[:_LONGEST_SENTENCE] for each in words if each]


def title_parts(title: str) -> list[str]:
    """A title mostly has the site's name beside the page's."""
    return _TITLE_PARTS.split(title)


def _pattern(name: str) -> str:
    lines = _PHRASES[name].replace("<log in>", f"({account_links.LOG_IN})").strip().splitlines()
    return f"(?:{_plain('|'.join(lines))})"


def _phrase(name: str) -> re.Pattern[str]:
    return re.compile(f"(?:{_pattern('aside')} ){{0,4}}{_pattern(name)}")


ASIDE = _phrase("aside")
PAGE_NOT_FOUND = _phrase("page_not_found")
NOT_FOUND = _phrase("not_found")
BOT_CHECK = _phrase("bot_check")
BOT_CHECK_TITLE = _phrase("bot_check_title")
LOADING = _phrase("loading")
CRASH = _phrase("crash")
LOG_IN = _phrase("log_in")
SINGLE_SIGN_ON = _phrase("single_sign_on")
LOGIN_DEMAND = _phrase("login_demand")
SIGN_UP = _phrase("sign_up")
NEXT = _phrase("next")


def opens_with(phrase: re.Pattern[str], text: str) -> bool:
    """Whether its first sentence is the phrase. An "Oops!" may come before."""
    for sentence in sentences(text):
        if phrase.fullmatch(sentence):
            return True
        if not ASIDE.fullmatch(sentence):
            break
    return False


def says_only(text: str, *phrases: re.Pattern[str]) -> bool:
    """Whether it has one of the phrases, and nothing else but an "Oops!"."""
    said = {each: any(phrase.fullmatch(each) for phrase in phrases) for each in sentences(text)}
    return any(said.values()) and all(is_one or ASIDE.fullmatch(x) for x, is_one in said.items())
