"""Scanning the page in a tab for suspects, and trying them on it."""

import json
from collections.abc import Iterable, Iterator
from typing import TypeVar

import msgspec
from msgspec import Struct

from rendler.browser.drivers.session import Session
from rendler.browser.faults.evidence import Proof, Scan, Sight, Suspect
from rendler.browser.faults.proofs import Part, may_be_harm, sight_of
from rendler.browser.scripts import parts, script
from rendler.common import images
from rendler.model.plan import RenderOptions
from rendler.model.views import Box
from rendler.vdom import Rect

_T = TypeVar("_T")
_MOST_SCREENS = 40  # places to scroll to, at one width
_STEP_SECONDS = 30
_READING = (
    *("tree", "fixed", "restyle", "stabilize", "runs", "paint", "glyphs", "names"),
    *("describe", "vdom"),
)
_PARTS = (
    *("rects", "letters", "layout", "paint", "meetings", "intent", "layering", "cropping"),
    *("sideways", "cuts", "fields", "spills", "overlaps", "lines", "panels", "contrast"),
    *("images", "glyphs", "scan", "changes", "trials", "queries", "signs", "head"),
)


class _InView(Struct, frozen=True):
    """A suspect on the screen."""

    index: int
    trials: int
    area: Box
    part: Box


class _Description(Struct, frozen=True):
    vdom: str
    elements: list[tuple[int, int | None]]


class Examiner:
    def __init__(
        self,
        session: Session,
        options: RenderOptions,
        *,
        keeps_screens: bool = False,
        is_part: bool = False,
    ) -> None:
        self._session, self._keeps_screens = session, keeps_screens
        self.is_whole = True
        settings = {
            "mask": options.mask,
            "hide": options.hide,
            "scripts": options.scripts,
            "isState": bool(options.state),
            "isPart": is_part,  # Its screenshot does not begin with the page's first screen.
            **session.traffic.failures(),
        }
        scripts = f"{parts('read', *_READING)}, {parts('faults', *_PARTS)}"
        self._setup = f"({script('faults/examine.js')})({scripts}, {json.dumps(settings)}), "

    def ask(self, command: str, answer: type[_T], given: object = None) -> _T:
        """One of the commands of scripts/faults/examine.js."""
        self._session.connection.allow(_STEP_SECONDS)
        setup, self._setup = self._setup, ""
        call = f"({setup}rendlerExamine({json.dumps(command)}, {json.dumps(given)}))"
        return msgspec.json.decode(self._session.evaluate(call, isolated=True), type=answer)

    def scan(self) -> Scan:
        scan = self.ask("scan", Scan)
        self.is_whole &= scan.is_whole
        return scan

    def prove(self, suspects: Iterable[Suspect], width: int) -> list[Proof]:
        """They are of the last scan. Of those with one key, the first that is proved is given."""
        waiting: dict[str, list[Suspect]] = {}
        for each in suspects:
            waiting.setdefault(each.key, []).append(each)
        if not waiting:
            return []
        seen = dict[Suspect, Sight]()
        for _ in range(_MOST_SCREENS):
            if not waiting:
                break
            for suspect, sight in self._try([alike[0] for alike in waiting.values()]):
                rest = waiting.pop(suspect.key)[1:]
                if sight is not Sight.NOTHING:
                    seen[suspect] = sight
                elif rest:
                    waiting[suspect.key] = rest
        self.is_whole &= not waiting
        pictures = self._pictures([each.index for each in seen] if self._keeps_screens else [])
        self.ask("end", type(None))
        if not seen:
            return []
        found = self.ask("describe", _Description, [each.index for each in seen])
        proofs = []
        for (suspect, sight), elements in zip(seen.items(), found.elements, strict=True):
            box, screen = pictures.get(suspect.index, (suspect.box, b""))
            proofs.append(
                Proof(suspect, sight, (width, width), width, found.vdom, elements, box, screen)
            )
        return proofs

    def _try(self, suspects: list[Suspect]) -> Iterator[tuple[Suspect, Sight]]:
        """The first, and all that are on the same screen."""
        by_index = {each.index: each for each in suspects}
        in_view = self.ask("show", list[_InView], list(by_index))
        x, y, width, height = Rect.around(Rect(*each.area) for each in in_view)
        whole = Box(x, y, max(width, 1), max(height, 1))
        screens = [self._session.screen_part(whole)]
        tried = [
            x for x in in_view if may_be_harm(by_index[x.index], screens[0][_slices(x.area, whole)])
        ]
        for trial in range(max((each.trials for each in tried), default=0)):
            self.ask("apply", type(None), trial)
            screens.append(self._session.screen_part(whole))
        for each in in_view:
            suspect, crops = by_index[each.index], [x[_slices(each.area, whole)] for x in screens]
            part = _slices(each.part, each.area)
            yield suspect, sight_of(suspect, crops, part) if each in tried else Sight.NOTHING

    def _pictures(self, indices: list[int]) -> dict[int, tuple[Box, bytes]]:
        """A screen with each of these suspects, and its box in that."""
        pictures: dict[int, tuple[Box, bytes]] = {}
        while left := [each for each in indices if each not in pictures]:
            boxes = self.ask("frame", dict[int, Box], left)
            png = images.encode_bands([self._session.screen()])
            pictures |= {index: (box, png) for index, box in boxes.items()}
        return pictures


def _slices(box: Box, origin: Box) -> Part:
    x, y = box.x - origin.x, box.y - origin.y
    return slice(max(y, 0), max(y + box.height, 0)), slice(max(x, 0), max(x + box.width, 0))
