"""A page that its scripts have left blank, or at a spinner, a skeleton or an error message."""

import re
from collections.abc import Iterable

from rendler.common.wording import http_status, shorten
from rendler.model.captures import Resource
from rendler.model.reasons import Explanation, Why
from rendler.substitutes.phrases import CRASH, LOADING, says_only
from rendler.substitutes.summary import Block, Shape, Summary, length_of
from rendler.web.trackers import is_report, is_tracker

SPINNER_SIDES = range(16, 150)  # px
_LOGO_AREA = 300 * 200
_BAR = 80  # px; the height of an application's empty header
_LONGEST_CAPTION = 150  # characters of headings and links beside a spinner
_LONGEST_CAUSE = 200
_ELLIPSES = ("…", "...")
_RGB = re.compile(r"rgba?\((\d+), (\d+), (\d+)")


def blank_reason(
    page: Summary, resources: Iterable[Resource], *, is_plain: bool
) -> Explanation | None:
    """`is_plain` says that the page's picture is all of one colour."""
    if is_plain and not (page.has_markup or page.blocks):
        return Why.BLANK(Why.EMPTY_DOCUMENT())
    if cause := _failure(page, resources):
        state = Why.BLANK if is_plain else _unfinished_state(page)
        return state(cause) if state else None
    # A script may also have caught its own error.
    if page.has_scripts and page.has_empty_mount and is_plain:
        return Why.BLANK(Why.NOTHING_DRAWN())
    is_loading = len(page.content) == 1 and _says_loading(page.content[0])
    if page.has_scripts and is_loading and _unfinished_state(page):
        return Why.LOADING(Why.NOTHING_DRAWN())
    return None


def no_route_reason(page: Summary) -> Explanation | None:
    """For a page that has no file. A router draws just the app's frame for a path it lacks."""
    shapes = [x for x in page.shapes if not (x.kind == "box" and is_backdrop(x, page.window))]
    is_frame = all(x.in_surround for x in shapes) and all(x.in_surround for x in page.fields)
    if page.is_long or page.content or not is_frame:
        return None
    return Why.SOFT_404(detail="the folder has no such file, and its app shows no content for it.")


def _failure(page: Summary, resources: Iterable[Resource]) -> Explanation | None:
    """A script is a likelier cause than data, and a report is none."""
    for each in sorted(resources, key=lambda each: each.type != "script"):
        is_needless = is_report if each.type == "fetch" else is_tracker
        if each.failed and each.type in ("script", "fetch") and not is_needless(each.url, page.url):
            url = shorten(each.url.partition("?")[0], _LONGEST_CAUSE)
            detail = each.error or http_status(each.status or 0)
            return Why.REQUEST_FAILED(url=url, status=each.status, detail=detail)
    error = " ".join(page.script_error.split())
    named = re.search(r"https?://[^\s/]+/\S*$", error)
    if not error or (named and is_tracker(named[0], page.url)):
        return None
    return Why.OTHER(text=shorten(error, _LONGEST_CAUSE).rstrip("."))


def _says_loading(block: Block) -> bool:
    text = block.text.strip()
    is_topic = block.role == "heading" and " " in text and not text.endswith(_ELLIPSES)
    return text in (*_ELLIPSES, "⏳", "⌛") or (says_only(text, LOADING) and not is_topic)


def _unfinished_state(page: Summary) -> Why | None:
    """None if it shows content of its own."""
    if page.is_long or page.inputs:
        return None
    shapes = [each for each in page.shapes if not each.in_surround]
    pictures = [each for each in shapes if each.kind == "picture" and not _is_spinner(each)]
    boxes = [each for each in shapes if each.kind == "box" and not is_backdrop(each, page.window)]
    has_crashed = any(says_only(each.text, CRASH) for each in page.content)
    has_spinner = page.has_loading_indicator or any(map(_is_spinner, shapes))
    if has_crashed or has_spinner or any(map(_says_loading, page.content)):
        # A logo, the page's heading and a few links may have been there from the start.
        is_logo = sum(each.width * each.height for each in pictures) <= _LOGO_AREA
        if not (is_logo and _has_only_captions(page)):
            return None
        return Why.ERROR_MESSAGE if has_crashed else Why.LOADING
    if page.content or pictures or not all(map(is_pale, boxes)):
        return None
    if len(boxes) > 1:
        return Why.SKELETON
    # Otherwise the picture has something that the DOM does not tell of, or the header is the page.
    has_backdrop_only = bool(shapes) and not (boxes or page.blocks)
    return Why.EMPTY_LAYOUT if page.has_empty_mount or has_backdrop_only else None


def _has_only_captions(page: Summary) -> bool:
    rest = [
        each
        for each in page.content
        if re.search(r"[^\W\d]", each.text)  # unlike "40%"
        and not (says_only(each.text, LOADING, CRASH) or each.text.rstrip().endswith(_ELLIPSES))
    ]
    is_prose = any(each.role in ("text", "item") for each in rest)
    return not is_prose and length_of(rest) <= _LONGEST_CAPTION


def _is_spinner(shape: Shape) -> bool:
    return shape.is_animated and round(max(shape.width, shape.height)) in SPINNER_SIDES


def is_backdrop(box: Shape, window: tuple[int, int]) -> bool:
    width, height = window
    return box.height >= 0.95 * height or (box.width >= 0.95 * width and box.height <= _BAR)


def is_pale(box: Shape) -> bool:
    """As the bars of a skeleton are."""
    colours = [[int(channel) for channel in each] for each in _RGB.findall(box.colour)]
    return bool(colours) and all(min(x) >= 190 and max(x) - min(x) <= 20 for x in colours)
