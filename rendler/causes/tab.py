"""A loaded page in which edits are undone and looked at."""

import json
import time
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple, TypeVar

import msgspec

from rendler.browser.capture.reading import Reading
from rendler.browser.capture.rendering import Loaded
from rendler.browser.capture.settle import command
from rendler.browser.scripts import parts, script
from rendler.causes import css
from rendler.causes.edits import Draft, Edit, Edits, declarations_of
from rendler.model.findings import Finding
from rendler.model.views import Box

_T = TypeVar("_T")
Blocks = tuple[css.Block, ...]
_STEP_SECONDS, _FILE_SECONDS, _POLL_SECONDS = 30, 5, 0.02
_MOST_PIXELS = 1280 * 50_000  # A trial's screenshots are compared in the browser's executor.


class Aspect(StrEnum):
    """What scripts/causes/probes.js can tell of an element."""

    SIZE = "size"
    PLACE = "place"
    SHOWN = "shown"
    NAMED = "named"  # the properties that the finding names
    LOOK = "look"
    SURROUNDINGS = "surroundings"


class Probe(NamedTuple):
    element: str | int | None  # a selector or a number; None is the body
    aspect: Aspect
    properties: tuple[str, ...] = ()

    @classmethod
    def of(cls, finding: Finding, aspect: Aspect) -> "Probe":
        return cls(finding.selector, aspect, tuple(each.property for each in finding.changes))


class Picture(NamedTuple):
    reading: Reading
    png: bytes


class OutOfTimeError(Exception):
    pass


class TrialTab:
    """The page's `rendlerStyles` must have been read."""

    def __init__(self, loaded: Loaded, seconds: float) -> None:
        self.session, self.options = loaded.session, loaded.options
        self._loaded = loaded._replace(options=msgspec.structs.replace(self.options, picture=True))
        self._give_up_at = time.monotonic() + seconds
        command(self.session, "freeze")
        self.viewport = self.session.hold_layout(loaded.viewport)
        settings = {
            "hide": self.options.hide,
            "hasSteps": self.options.has_steps,
            **self.session.traffic.failures(),
        }
        scripts = f"{parts('read', 'tree', 'stabilize')}, {parts('causes', 'undo', 'probes')}"
        self._setup = f"({script('causes/try.js')})({scripts}, {json.dumps(settings)}), "
        self._draft = Draft({})
        self._undone: Collection[Edit] = ()

    def edit(self, draft: Draft, edits: Edits) -> None:
        """From now on these can be undone. The sheets that they are in are written anew."""
        self.undo(())
        self._draft = draft
        sheets = sorted({draft.sheet_of(each) for each in declarations_of(edits)})
        self._await_files(self._ask("unlock", bool, sheets))
        self._await_files(self._ask("rewrite", bool, [[x, draft.texts(x)] for x in sheets]))

    def undo(self, edits: Collection[Edit]) -> None:
        """These, and no others."""
        if time.monotonic() > self._give_up_at:
            raise OutOfTimeError
        if set(edits) != set(self._undone):
            texts = self._draft.texts_after(self._undone, edits)
            rules = [[*number, text] for number, text in texts.items()]
            operations = [each for edit in edits for each in edit.operations]
            self._await_files(self._ask("undo", bool, [rules, operations]))
            self._undone = edits

    def ranks(
        self, rules: Iterable[Blocks], elements: Collection[int] | None = None
    ) -> dict[Blocks, int]:
        """The rules that apply, each with the index of the first of `elements` that it styles."""
        queries = {
            blocks: (
                css.element_selector(blocks),
                [
                    x.prelude.removeprefix("@media")
                    for x in blocks
                    if x.prelude.startswith("@media")
                ],
            )
            for blocks in rules
        }
        ranks = self._ask("ranks", list[int], [list(queries.values()), elements])
        return {blocks: rank for blocks, rank in zip(queries, ranks, strict=True) if rank >= 0}

    def near(self, finding: Finding, box: Box | None = None) -> list[int]:
        """Its element, then those in it, around it and in the box, the nearest first."""
        return self._ask("near", list[int], [finding.selector, box])

    def probe(self, probe: Probe) -> int:
        """A hash. It takes far less time than a screenshot."""
        return self._ask("probe", int, probe)

    def picture(self) -> Picture | None:
        """None if the page is too large."""
        self.session.connection.listen(0)
        self._await_files(False)
        self._ask("save", type(None))
        reading = self._loaded.read()
        is_small = reading.width * reading.height <= _MOST_PIXELS
        png = self._loaded.screenshot(reading, self.viewport, _STEP_SECONDS) if is_small else b""
        self._ask("restore", bool)
        return Picture(reading, png) if png else None

    def _await_files(self, is_loading: bool) -> None:
        """What an undone edit has made the page ask for."""
        until, traffic = time.monotonic() + _FILE_SECONDS, self.session.traffic
        while time.monotonic() < until and (
            is_loading or any(each.type != "fetch" for each in traffic.open_requests())
        ):
            self.session.connection.listen(_POLL_SECONDS)
            is_loading = self._ask("isLoading", bool)

    def _ask(self, name: str, answer: type[_T], given: object = None) -> _T:
        """One of the commands of scripts/causes/try.js."""
        self.session.connection.allow(_STEP_SECONDS)
        setup, self._setup = self._setup, ""
        call = f"({setup}rendlerTry({json.dumps(name)}, {json.dumps(given)}))"
        return msgspec.json.decode(self.session.evaluate(call, isolated=True), type=answer)
