"""A page's stylesheets and markup, as one side has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rendler.browser.capture.styles import Element, Styles
from rendler.causes import css
from rendler.web import urls


@dataclass(frozen=True)
class Stylesheet:
    url: str | None  # None if it is inline, or made by a script
    text: str | None  # None if the file could not be read

    @property
    def declarations(self) -> Sequence[css.Declaration]:
        return css.parse(self.text or "")


@dataclass(frozen=True)
class StyledPage:
    url: str
    sheets: list[Stylesheet]  # in the order of scripts/read/styles.js, as are the elements
    elements: list[Element]

    @classmethod
    def of(cls, url: str, styles: Styles, files: Mapping[str, bytes]) -> "StyledPage":
        # A capture that --changed-only has reused may be from another origin.
        by_path = {urls.path(address): data for address, data in files.items()}
        sheets = []
        for each in styles.sheets:
            if address := each.url and urls.canonical(each.url):
                data = files.get(address, by_path.get(urls.path(address)))
                sheets.append(Stylesheet(address, None if data is None else css.decode(data)))
            else:
                sheets.append(Stylesheet(None, each.text))
        return cls(url, sheets, styles.elements)
