"""The candidates across browsers: the CSS that one of them drops and the other keeps."""

import json
import re
from collections.abc import Iterator, Sequence

import msgspec

from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.causes.css import Block, Declaration
from rendler.causes.edits import CssEdit, Edits, Verb
from rendler.causes.page import StyledPage
from rendler.causes.removals import removals
from rendler.causes.tab import TrialTab
from rendler.model.searches import Dropped

_DESCRIPTORS = ("@font-face", "@property", "@page", "@counter-style", "@font-palette-values")
_STEP_SECONDS = 30
# All browsers apply these alike. Taking one away can make two pages alike only by chance.
_ORDINARY = re.compile(
    r"(--.*|color|background(-color)?|font(-.*)?|margin.*|padding.*|gap|line-height|text-align"
    r"|border(-(top|right|bottom|left|color|style|width|radius))*|box-sizing|top|right|bottom|left"
    r"|inset|cursor|transition.*|list-style.*|align-items|justify-content|fill|stroke(-width)?"
    r"|content|opacity|z-index): .*|display: (block|flex|grid|none|inline.*)|position: absolute"
    r"|(min-|max-)?(width|height): [\d.]+(px|r?em)?"
)
_SPECIAL_PART = re.compile(r"::(?!before|after)")
_NEAREST, _MOST_IGNORED = 30, 4


def feature_of(part: Block | Declaration) -> str:
    """As scripts/causes/drops.js takes it."""
    if isinstance(part, Declaration):
        return f"{part.name}: {part.value.removesuffix(' !important')}"
    return f"{part.prelude} {{}}"


def dropped_by(session: Session, page: StyledPage) -> Dropped:
    """The browser is asked in whatever tab is open."""
    parts = (x for sheet in page.sheets for each in sheet.declarations for x in _parts(each))
    call = f"({script('causes/drops.js')})({json.dumps(list(set(map(feature_of, parts))))})"
    session.connection.allow(_STEP_SECONDS)
    return msgspec.json.decode(session.evaluate(call, isolated=True), type=Dropped)


def unsupported_edits(page: StyledPage, own: Dropped, other: Dropped) -> list[CssEdit]:
    """Each drops a declaration or a block, as the other browser does."""
    found: dict[Block | Declaration, list[Declaration]] = {}
    for each in (each for sheet in page.sheets for each in sheet.declarations):
        features = {part: feature_of(part) for part in _parts(each)}
        part = next((x for x, feature in features.items() if feature in other), None)
        if part and own.keys().isdisjoint(features.values()):
            found.setdefault(part, []).append(each)
    return [
        CssEdit(
            verb=Verb.UNSUPPORTED, removes=tuple(some), block=x if isinstance(x, Block) else None
        )
        for x, some in found.items()
    ]


def ignored_edits(page: StyledPage, elements: Sequence[int], tab: TrialTab) -> Edits:
    """For what the other browser takes, but may apply otherwise or not at all."""

    def suspicion(declaration: Declaration) -> int | None:
        is_special = any(_SPECIAL_PART.search(each.prelude) for each in declaration.blocks)
        return 0 if is_special or not _ORDINARY.fullmatch(declaration.text) else None

    return tuple(removals(page, elements[:_NEAREST], tab, Verb.IGNORED, suspicion)[:_MOST_IGNORED])


def _parts(declaration: Declaration) -> Iterator[Block | Declaration]:
    """Those that a browser could drop, the outermost first."""
    for block in declaration.blocks:
        if block.prelude.startswith("@") or ":" in block.prelude:
            yield block
        if block.prelude.startswith(_DESCRIPTORS):
            return
    if not declaration.name.startswith(("--", "@")):
        yield declaration
