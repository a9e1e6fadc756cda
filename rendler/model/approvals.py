"""What a review can accept: differences, described so that another run knows them again."""

import re

from msgspec import Struct

from rendler.model.findings import FindingKind

# The kinds of difference that are no findings.
ERROR, UNCHECKED, UNLISTED = "error", "unchecked", "unlisted"
KINDS = (*FindingKind, ERROR, UNCHECKED, UNLISTED)
# With these the quoted words are the difference. With the rest they only name the element.
_ABOUT_WORDS = ("text", "missing", "added", "image", ERROR)
_NAMES = re.compile(r"“[^”]*”|(?<=\w)#[\w-]+")  # quoted words, and ids
_SIZE = re.compile(r"[\d,]+ x [\d,]+ px")


class Difference(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """A finding, an error or why a page is unchecked, without hosts, ports and positions."""

    kind: str
    what: str
    view: str = ""
    element: str = ""
    digest: str = ""  # of the words that `what` abridges

    @property
    def key(self) -> tuple[str, ...]:
        """Equal for one difference, though an id is generated or the element holds a clock."""
        what = self.what if self.kind in _ABOUT_WORDS else _without_numbers(self.what)
        if self.kind == "appearance":  # Its look has the size, with room for rounding.
            what = _SIZE.sub("", what)
        return (
            self.kind,
            " ".join(what.split()),
            self.view,
            _without_numbers(self.element),
            self.digest,
        )


class Approval(Difference, frozen=True, gc=False, kw_only=True):
    look: str = ""  # how the element looked, where words cannot say
    pages: tuple[str, ...]  # paths on the site, or URLs


class Approvals(Struct, frozen=True, forbid_unknown_fields=True):
    """An approvals file."""

    site: str = ""  # the folder that was checked, if all pages had one host
    approved: tuple[Approval, ...] = ()


def _without_numbers(text: str) -> str:
    return _NAMES.sub(lambda name: re.sub(r"\d+", "0", name[0]), text)
