"""Where a declaration, an attribute or a script's line stands in the files that the site sent."""

import functools
import re
from collections.abc import Mapping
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
    is_gone: bool = False  # it was in a sheet of the reference's that the page no longer has

    def __str__(self) -> str:
        if self.url is None:
            return ""
        name, path = file_name(self.url), urls.path(self.url)
        if self.is_gone:
            return f"{name or path} of the reference"
        if self.line is None:
            built = f"set by a script of {name or path}"
        elif name:
            built = f"{name}:{self.line}" + f":{self.column}" * self.is_minified
        else:
            built = f"line {self.line}{f', column {self.column}' * self.is_minified} of {path}"
        return f"{self.source.file}:{self.source.line}; {built}" if self.source else built


class _Tag(NamedTuple):
    name: str
    attributes: dict[str, str | None]
    text: str
    line: int
    column: int


class _StartTags(HTMLParser):
    """lxml knows no columns, and no lines past 65,535."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: list[_Tag] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line, column = self.getpos()
        self.tags.append(_Tag(tag, dict(attrs), self.get_starttag_text() or "", line, column + 1))


class Places:
    def __init__(self, page: StyledPage, files: Mapping[str, bytes], fetch: Fetch) -> None:
        self._page, self._files, self._fetch = page, files, functools.cache(fetch)

    def in_sheet(self, number: int, line: int, column: int) -> Place:
        sheet, page = self._page.sheets[number], self._page.url
        source = source_of(sheet.text or "", sheet.url or page, line, column, self._fetch)
        if sheet.url:
            return _place(sheet.url, sheet.text or "", line, column, source)
        if not sheet.text or (start := self._html.find(sheet.text)) < 0:
            return Place(page, source=source)
        return _place(page, self._html, *_from(_after(self._html[:start]), (line, column)), source)

    def in_markup(self, number: int, attribute: str, word: str) -> Place:
        """That of a word in an element's attribute or, if that lacks it, of the attribute."""
        element, page = self._page.elements[number], self._page.url
        value, name = element.attributes.get(attribute), element.tag.lower()
        tags = [each for each in self._tags if each.name == name]
        alike = [
            at
            for at, each in enumerate(self._page.elements)
            if (each.tag, each.attributes.get(attribute)) == (element.tag, value)
        ]
        key, pattern = attribute.lower(), re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        same = [
            x for x in tags if (x.attributes[key] or "" if key in x.attributes else None) == value
        ]
        if len(same) == len(alike):
            tag = same[alike.index(number)]
        elif len(same) == 1 or (len(tags) == 1 and pattern.search(tags[0].text)):
            tag = (same or tags)[0]  # Scripts have copied it, or added to its attribute.
        else:
            return Place(page)
        start = max(tag.text.lower().find(f"{key}="), 0)
        found = pattern.search(tag.text, start)
        within = _after(tag.text[: found.start() if found else start])
        return _place(page, self._html, *_from((tag.line, tag.column), within))

    def in_script(self, url: str, line: int, column: int) -> Place:
        text = self._files.get(url, b"").decode(errors="replace")
        is_file = url != self._page.url
        source = source_of(text, url, line, column, self._fetch) if is_file else None
        return _place(url, text, line, column, source)

    @functools.cached_property
    def _html(self) -> str:
        data = self._files.get(self._page.url, b"")
        text = UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup
        return re.sub(r"\r\n?", "\n", text or "")

    @functools.cached_property
    def _tags(self) -> list[_Tag]:
        return _StartTags(self._html).tags


def _place(url: str, text: str, line: int, column: int, source: Source | None = None) -> Place:
    is_minified = column > _MINIFIED or len(text) > _MINIFIED * (text.count("\n") + 1)
    return Place(url, line, column, source, is_minified)


def _after(text: str) -> tuple[int, int]:
    """The line and column at its end."""
    return text.count("\n") + 1, len(text) - text.rfind("\n")


def _from(start: tuple[int, int], within: tuple[int, int]) -> tuple[int, int]:
    return start[0] + within[0] - 1, within[1] + (start[1] - 1 if within[0] == 1 else 0)
