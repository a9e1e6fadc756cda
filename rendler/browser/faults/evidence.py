"""What the search for a page's faults finds. rendler/faults/ makes findings of it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from msgspec import Struct, structs

from rendler.auth.redaction import Redactor
from rendler.common.wording import shorten
from rendler.model.captures import ScriptError
from rendler.model.views import Box

_LONGEST_MESSAGE = 300


class Suspicion(StrEnum):
    """Each is a file of scripts/faults/, or a part of one."""

    SIDEWAYS = "sideways"
    CUT = "cut"
    FIELD = "field"
    LINES = "lines"
    SPILL = "spill"
    OVERLAP = "overlap"
    PANELS = "panels"
    FAINT = "faint"
    BROKEN_IMAGE = "broken-image"
    STRETCHED = "stretched"
    GLYPH = "glyph"


class Sight(StrEnum):
    """What the pixels show of a suspect."""

    NOTHING = "nothing"  # that a visitor would notice
    HARM = "harm"
    COVERED = "covered"  # of an overlap: the lower one is hidden
    EMPTY_SPACE = "empty-space"  # the page scrolls sideways, to where nothing is


class Suspect(Struct, frozen=True):
    """Something that the boxes of a page say may be a fault."""

    index: int  # in its scan
    suspicion: Suspicion
    key: str  # equal for those with one cause, at any width
    amount: int  # how bad it is, mostly in px
    count: int  # of elements with its key
    box: Box  # from the corner of the first screen
    detail: str = ""
    pictured: Box | None = None  # where the page's screenshot shows words that may be faint
    length: int = 0  # px that a field's value must have in the direction of its cut, to be whole


class Scan(Struct, frozen=True):
    """A page at one width."""

    suspects: tuple[Suspect, ...]
    is_whole: bool = True
    shape: int = 0  # equal at two widths between which the page is only centred anew
    containers: str = ""  # equal at two widths at which the same container queries hold

    def is_like(self, other: "Scan") -> bool:
        keys = [{each.key for each in scan.suspects} for scan in (self, other)]
        return (self.shape, self.containers, keys[0]) == (other.shape, other.containers, keys[1])

    def amount_of(self, key: str) -> int | None:
        return next((each.amount for each in self.suspects if each.key == key), None)


class Head(Struct, frozen=True):
    viewport_tag: str | None = None
    font_families: str = ""  # of its running text
    idle: tuple[str, ...] = ()  # the URLs of stylesheets that are not for the screen
    strictly_typed: tuple[str, ...] = ()  # of files that a browser refuses under another media type


@dataclass(frozen=True)
class Proof:
    suspect: Suspect
    sight: Sight
    widths: tuple[int, int]
    width: int  # at which it was proved
    vdom: str  # of the page at that width
    elements: tuple[int, int | None]  # its own and the other one, by their order in `vdom`
    box: Box  # in `screen`, or else in the page's screenshot
    screen: bytes = b""  # a PNG, from a sweep


@dataclass
class Evidence:
    widths: tuple[int, int]  # at which the page was examined
    proofs: list[Proof] = field(default_factory=list)
    is_whole: bool = True
    head: Head = field(default_factory=Head)
    html_answers: frozenset[str] = frozenset()  # the URLs that a server answered with a page
    script_errors: tuple[ScriptError, ...] = ()
    unfinished_sign: str = ""  # what shows that scripts have not done their work, as a clause

    def redacted(self, redactor: Redactor) -> Self:
        """A login's tokens must be hidden before a text is cut short, or half of one would stay."""
        vdoms = {text: redactor.hide(text) for text in {each.vdom for each in self.proofs}}
        errors = map(redactor.hide_in, self.script_errors)
        return replace(
            self,
            proofs=[
                replace(x, vdom=vdoms[x.vdom], suspect=redactor.hide_in(x.suspect))
                for x in self.proofs
            ],
            head=redactor.hide_in(self.head),
            html_answers=frozenset(map(redactor.hide, self.html_answers)),
            script_errors=tuple(
                structs.replace(x, message=shorten(x.message, _LONGEST_MESSAGE)) for x in errors
            ),
        )
