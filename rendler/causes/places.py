"""Where a declaration, an attribute or a script's line stands in the files that the site sent."""

import functools
import re
from collections.abc import Iterable, Mapping
from html.parser import HTMLParser
from typing import NamedTuple

from bs4 import UnicodeDammit

from rendler.causes.page import StyledPage
from rendler.causes.source_maps import Fetch, source_of
from rendler.compare.findings.naming import file_name
from rendler.model.causes import Source
from rendler.web import urls

_MINIFIED = 160  # a column from which the line alone does not lead to a place


class Place(NamedTuple):
    url: str | None
    line: int | None = None  # None if a script has made it
    column: int | None = None
    source: Source | None = None
    is_minified: bool = False
    is_gone: bool = False  # `url` is the reference's, and the page no longer has that sheet

    def __str__(self) -> str:
        if self.url is None:
            return ""
        name, path = file_name(self.url), urls.path(self.url)
        if self.is_gone:
            return f"its stylesheet is gone: {name or path}"
        if self.line is None:
            built = f"set by a script of {name or path}"
        elif name:
            built = f"{name}:{self.line}" + f":{self.column}" * self.is_minified
        else:
            built = f"line {self.line}{f', column {self.column}' * self.is_minified} of {path}"
        return f"{self.source.file}:{self.source.line}; {built}" if self.source else built


class _Tag(NamedTuple):
    name: str
    attributes: dict[str, str]
    text: str
    url: str
    start: tuple[int, int]


class _StartTags(HTMLParser):
    """lxml knows no columns, and no lines past 65,535."""

    def __init__(self, url: str, html: str) -> None:
        super().__init__()
        self._url, self.tags = url, list[_Tag]()
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes, (line, column) = {name: value or "" for name, value in attrs}, self.getpos()
        text = self.get_starttag_text() or ""
        self.tags.append(_Tag(tag, attributes, text, self._url, (line, column + 1)))


class Places:
    def __init__(
        self, page: StyledPage, files: Mapping[str, bytes], frames: Iterable[str], fetch: Fetch
    ) -> None:
        """`files` are what the tab has loaded, and `frames` the URLs of those that are frames."""
        self._page, self._files, self._fetch = page, files, functools.cache(fetch)
        self._documents = [each for each in dict.fromkeys([page.url, *frames]) if each in files]

    def in_sheet(self, number: int, line: int, column: int) -> Place:
        sheet, page = self._page.sheets[number], self._page.url
        text = sheet.text or ""
        source = source_of(text, sheet.url or page, line, column, self._fetch)
        if sheet.url:
            return _place(sheet.url, text, line, column, source)
        for url, html in self._html.items():
            if (start := html.find(text)) >= 0:
                return _place(url, html, *_from(_after(html[:start]), (line, column)), source)
        return Place(page, source=source)

    def in_markup(self, number: int, attribute: str, word: str) -> Place:
        """That of a word in an element's attribute or, if that lacks it, of the attribute."""
        element, key = self._page.elements[number], attribute.lower()
        value = element.attributes.get(attribute)
        alike = [
            at
            for at, each in enumerate(self._page.elements)
            if (each.tag, each.attributes.get(attribute)) == (element.tag, value)
        ]
        tags = [each for each in self._tags if each.name == element.tag.lower()]
        same = [each for each in tags if each.attributes.get(key) == value]
        pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        if len(same) == len(alike):
            tag = same[alike.index(number)]
        elif len(same) == 1 or (len(tags) == 1 and pattern.search(tags[0].text)):
            tag = (same or tags)[0]  # Scripts have copied it, or added to its attribute.
        else:
            return Place(self._page.url)
        start = max(tag.text.lower().find(f"{key}="), 0)
        found = pattern.search(tag.text, start)
        within = _after(tag.text[: found.start() if found else start])
        return _place(tag.url, self._html[tag.url], *_from(tag.start, within))

    def in_script(self, url: str, line: int, column: int) -> Place:
        text = self._files.get(url, b"").decode(errors="replace")
        is_file = url not in self._documents
        source = source_of(text, url, line, column, self._fetch) if is_file else None
        return _place(url, text, line, column, source)

    @functools.cached_property
    def _html(self) -> dict[str, str]:
        def decoded(data: bytes) -> str:
            return UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup or ""

        return {url: re.sub(r"\r\n?", "\n", decoded(self._files[url])) for url in self._documents}

    @functools.cached_property
    def _tags(self) -> list[_Tag]:
        return [tag for each in self._html.items() for tag in _StartTags(*each).tags]


def _place(url: str, text: str, line: int, column: int, source: Source | None = None) -> Place:
    is_minified = column > _MINIFIED or len(text) > _MINIFIED * (text.count("\n") + 1)
    return Place(url, line, column, source, is_minified)


def _after(text: str) -> tuple[int, int]:
    """The line and column at its end."""
    return text.count("\n") + 1, len(text) - text.rfind("\n")


def _from(start: tuple[int, int], within: tuple[int, int]) -> tuple[int, int]:
    return start[0] + within[0] - 1, within[1] + (start[1] - 1 if within[0] == 1 else 0)
