"""A page that is little more than a way to log in."""

import re

from rendler.substitutes import addresses
from rendler.substitutes.phrases import (
    LOG_IN,
    LOGIN_DEMAND,
    NEXT,
    SIGN_UP,
    SINGLE_SIGN_ON,
    opens_with,
    says_only,
    sentences,
    title_parts,
)
from rendler.substitutes.summary import Block, Field, Summary, length_of
from rendler.web.account_links import looks_like_login

# Characters of other content, beside which a login is only a box on a real page.
_MOST_BESIDE = 100
_MOST_BESIDE_IF_HEADED = 700  # A page that is headed "Sign in" may have terms and advertising.
_LINKS_WEIGHT, _PICTURE_WEIGHT = 0.3, 60
_LONGEST_LABEL = 120
_LARGE_PICTURE = 100 * 100
_LARGE_MENU = 15  # links
_IDENTIFIER = re.compile(r"(?i)user|login|e-?mail|identifi|account|phone|benutzer|usuario")
_FORM_WORDS = re.compile(
    r"\b(passwor\w*|e ?mail|user ?name|account|remember me|(log|sign)(ged|ed|ing)? ?(in|up)"
    r"|terms|privacy|rights reserved|mot de passe|contrasena|senha)\b"
)


def login_prompt(url: str, page: Summary, *, is_logged_in: bool) -> str | None:
    """How the page asks for a login, as a clause. None if it does not, or its URL says so.

    `is_logged_in` says that the run has a login for it, which makes weaker signs count.
    """
    if addresses.is_login(url):
        return None
    has_moved = addresses.leads_to_login(url, page.url)
    if has_moved and looks_like_login(page.url):
        return f"it leads to {page.url.partition('?')[0]}"
    if addresses.is_for_credentials(url) and not has_moved:
        return None
    # A page that offers to log out only wants a password confirmed.
    if is_logged_in and page.has_password_field and not page.offers_logout:
        return "it shows a login form."
    is_headed = _is_headed_as_a_login(page)
    if page.is_long or _beside(page) > (_MOST_BESIDE_IF_HEADED if is_headed else _MOST_BESIDE):
        return None
    is_framed = any(looks_like_login(each.source) for each in page.shapes if not each.in_surround)
    if is_framed or _has_form(page, is_headed=is_headed, is_expected=is_logged_in or has_moved):
        return "it shows a login form."
    if _has_control(page, SINGLE_SIGN_ON) and not page.offers_logout:
        return "it shows only a button to sign in."
    is_request = _demands_login(page) and (is_headed or len(page.prose) <= 2)
    if is_request or (is_headed and _has_control(page, LOG_IN)):
        return "it shows only a request to log in."
    return None


def _is_headed_as_a_login(page: Summary) -> bool:
    def is_one(text: str) -> bool:
        return says_only(text, LOG_IN, LOGIN_DEMAND)

    headlines = page.headlines
    is_headline = bool(headlines) and all(is_one(each.text) for each in headlines)
    return is_headline or any(map(is_one, title_parts(page.title)))


def _beside(page: Summary) -> float:
    """How much it shows that is not about logging in, as a number of characters."""
    others = [each for each in page.content if not _is_about_logging_in(each)]
    links = length_of([each for each in others if each.role == "link"])
    pictures = sum(
        each.kind == "picture" and each.width * each.height > _LARGE_PICTURE
        for each in page.shapes
        if not each.in_surround
    )
    # A login page may have a logo and a backdrop.
    return length_of(others) - (1 - _LINKS_WEIGHT) * links + _PICTURE_WEIGHT * max(pictures - 2, 0)


def _is_about_logging_in(block: Block) -> bool:
    words = " ".join(sentences(block.text))
    is_label = len(words) <= _LONGEST_LABEL and bool(_FORM_WORDS.search(words))
    return block.role == "button" or is_label or says_only(block.text, LOG_IN, LOGIN_DEMAND)


def _has_form(page: Summary, *, is_headed: bool, is_expected: bool) -> bool:
    """With a password, or the first step of one that begins with an email address."""
    passwords = [each for each in page.inputs if each.type == "password"]
    names = [each for each in page.inputs if each.type != "password"]
    buttons = [each.text for each in page.content if each.role == "button"]
    signs_up = buttons and all(opens_with(SIGN_UP, each) for each in buttons)
    if signs_up or any(each.type == "textarea" for each in names):
        return False
    if len(passwords) > 1 or len(names) > 2:  # A form to sign up may stand beside it.
        labels = [*buttons, *(each.text for each in page.headlines)]
        return len(passwords) > 1 and any(says_only(each, LOG_IN) for each in labels)
    says_so = is_headed or _demands_login(page) or any(says_only(x, LOG_IN) for x in buttons)
    if not says_so and _is_another_form(page, is_expected=is_expected):
        return False
    if passwords:
        return "new-password" not in passwords[0].hints
    if len(names) != 1 or not _is_identifier(names[0]):
        return False
    is_marked = "username" in names[0].hints.split() or looks_like_login(f"/{names[0].action}")
    goes_on = any(says_only(each, NEXT) for each in buttons)
    return says_so or (goes_on and (is_expected or is_marked))


def _is_another_form(page: Summary, *, is_expected: bool) -> bool:
    """One to sign up, or one within an application whose whole menu shows."""
    menu = sum(each.in_surround and each.role == "link" for each in page.blocks)
    is_inside = page.offers_logout or (menu >= _LARGE_MENU and not is_expected)
    return is_inside or any(opens_with(SIGN_UP, each.text) for each in page.headlines)


def _is_identifier(field: Field) -> bool:
    return field.type in ("email", "tel") or bool(_IDENTIFIER.search(field.hints))


def _has_control(page: Summary, phrase: re.Pattern[str]) -> bool:
    controls = (each for each in page.content if each.role in ("link", "button"))
    return any(says_only(each.text, phrase) for each in controls)


def _demands_login(page: Summary) -> bool:
    return any(LOGIN_DEMAND.fullmatch(x) for each in page.prose for x in sentences(each.text))
