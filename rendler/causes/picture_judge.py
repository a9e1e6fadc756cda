"""The findings that a trial's picture has against the comparison's other side."""

import functools
import hashlib
from collections.abc import Sequence

from msgspec.structs import replace

from rendler.causes.tab import Picture
from rendler.compare.judge import Judge, Judgement, Read
from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Finding


class PictureJudge:
    """The same pixels have the same findings, so they are judged once. Many edits change none."""

    def __init__(self, comparison: Comparison, own: Capture, other: Capture, read: Read) -> None:
        self._own, self._other, self._read = own, other, functools.cache(read)
        self.is_of_subject = comparison.subject == own.view
        boxes = (box for x in comparison.masks for box in (x.reference_box, x.subject_box))
        self._noise = tuple(filter(None, boxes))
        self._judged: dict[bytes, tuple[Sequence[Finding], bool]] = {}

    def is_as_captured(self, picture: Picture) -> bool:
        return self._shows(picture, self._own)

    def findings(self, picture: Picture, *, is_trial: bool) -> Sequence[Finding] | None:
        if self._shows(picture, self._other):
            return ()
        if (key := hashlib.sha256(picture.png).digest()) not in self._judged:
            judgement = self._judge(picture)
            self._judged[key] = tuple(judgement.findings), judgement.is_incomplete
        findings, is_incomplete = self._judged[key]
        # What a trial has left unexamined may hold the finding. The control need only show it.
        return None if is_trial and is_incomplete else findings

    def _shows(self, picture: Picture, capture: Capture) -> bool:
        return capture.image is not None and picture.png == self._read(capture.image)

    def _judge(self, picture: Picture) -> Judgement:
        reading = picture.reading
        files = {"image": picture.png, "vdom": reading.vdom.encode(), "text": reading.text.encode()}
        masks = reading.masks + self._noise
        trial = replace(self._own, masks=masks, widgets=reading.widgets, **{x: x for x in files})
        other = replace(self._other, masks=self._other.masks + self._noise)
        sides = ([other], [trial]) if self.is_of_subject else ([trial], [other])
        return Judge(*sides, lambda x: files[x] if x in files else self._read(x)).judge()
