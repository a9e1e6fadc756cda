"""The findings of two captures, by the best means that both allow."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from rendler.common.images import Picture
from rendler.compare.findings.fingerprints import Fingerprints
from rendler.compare.findings.grouping import findings_of
from rendler.compare.matching.outline import Outline, read_outline
from rendler.compare.matching.sides import MOST_HITS
from rendler.compare.noise import masks
from rendler.compare.noise.evidence import Evidence
from rendler.compare.noise.extent import is_mostly_noise
from rendler.compare.noise.screenshots import noise_of
from rendler.compare.noise.takes import Take, Takes
from rendler.compare.pipeline import find_hits
from rendler.compare.pixels.raster import Raster, Rasters
from rendler.compare.pixels.score import screenshot_score
from rendler.compare.rules.blank import blank_finding
from rendler.compare.rules.page_text import page_text_findings
from rendler.compare.rules.screenshots import screenshot_findings
from rendler.compare.rules.stored_text import as_replayed, stored_text_findings
from rendler.compare.rules.under_masks import front_hits, varying_image_hits
from rendler.compare.suppressions import MASK, NATIVE, NOISE, Suppression, recording
from rendler.compare.tolerances import tolerance_for
from rendler.model.captures import Capture
from rendler.model.findings import Finding, Mask
from rendler.model.plan import MAX_TAKES, TAKES_WITHOUT_NOISE
from rendler.vdom import Rect

EQUAL = Suppression("equal-screenshots", "The screenshots are equal, so no markup was compared.")
_LEAST_TAKES = 2
Read = Callable[[str], bytes]
T = TypeVar("T")


@dataclass
class Judgement:
    findings: list[Finding] = field(default_factory=list)
    minor: list[Finding] = field(default_factory=list)
    masks: Iterable[Mask] = ()
    is_noisy: bool = False
    takes_wanted: int = _LEAST_TAKES  # before its findings are known not to be noise
    is_incomplete: bool = False
    screenshot: float | None = None


class Judge:
    def __init__(
        self, references: Sequence[Capture], subjects: Sequence[Capture], read: Read
    ) -> None:
        self._takes, self._read = (references, subjects), read
        self._firsts = reference, subject = references[0], subjects[0]
        self.tolerance = tolerance_for(reference, subject)
        self._outline = functools.cache(self._read_outline)
        self._is_crawlers = bool(reference.crawler_text and subject.crawler_text)
        names = [each.crawler_text if self._is_crawlers else each.text for each in self._firsts]
        self.texts = [read(name).decode() for name in names if name and all(names)]
        if self._is_crawlers:
            self.texts[0] = as_replayed(*self.texts, title=subject.title)

    def outline(self, side: int) -> Outline | None:
        return self._outline(self._firsts[side].vdom, self._firsts[side].image)

    def judge(self) -> Judgement:
        reference, subject = self._firsts
        if EQUAL.applies(reference.image == subject.image, "the page"):
            return Judgement(screenshot=1.0)
        known = self._by_crawlers_text() if self._is_crawlers else []
        if not (reference.image and subject.image):
            return Judgement(known)
        pictures = [Picture(self._read(name)) for name in (reference.image, subject.image)]
        if reference.is_screen:  # The subject is narrower where it has left room for a scrollbar.
            width = min(each.width for each in pictures)
            pictures = [each.corner(width, pictures[0].height) for each in pictures]
        # Other tools leave a page without a background transparent.
        pictures = [
            x if of.browser else x.flattened(subject.canvas)
            for x, of in zip(pictures, self._firsts, strict=True)
        ]
        widest = max(each.width for each in pictures)
        rasters = Raster(pictures[0], widest), Raster(pictures[1], widest)
        del pictures  # A tall page's PNG has 40 MB.
        before, after = self.outline(0), self.outline(1)
        if before and after:
            judgement = self._by_structure(Take(before, rasters[0]), Take(after, rasters[1]))
        else:
            judgement = self._by_pixels(rasters, known)
        judgement.screenshot = screenshot_score(*rasters, reference.masks + subject.masks)
        return judgement

    def _by_structure(self, *firsts: Take) -> Judgement:
        with recording(None):  # The rules also find what varies among one side's takes.
            before, after = (Takes(self._each_take(x, firsts[x], self._take)) for x in (0, 1))
        evidence = Evidence(before, after, self.tolerance)
        sides, areas = evidence.sides, evidence.areas
        noise = masks.boxes(sides, *areas)
        own_masks = [[Rect(*box) for box in each.masks] for each in self._firsts]
        found = find_hits(sides, noise, own_masks, share_a_size=bool(before.pages & after.pages))
        hits = [x for x in found if not NOISE.applies(x.kind in x.item.varies, x.item, *x.changes)]
        hits += evidence.hits.values()
        hits += varying_image_hits(sides, before, after)
        hits += front_hits(sides, before, after, noise)
        takes = _LEAST_TAKES
        if any(each.varied or each.late_items or each.areas for each in (before, after)):
            takes = MAX_TAKES  # More may show that what has been steady so far varies too.
        elif any(each.is_swap or each.has_other_source for each in hits):
            takes = TAKES_WITHOUT_NOISE  # An advert with few creatives often shows one twice.
        if hits and (blank := blank_finding(sides)):
            findings = [blank]
        else:
            findings = findings_of(
                hits, Fingerprints(sides, [x + y for x, y in zip(noise, own_masks, strict=True)])
            )
        is_noisy = is_mostly_noise(before) or is_mostly_noise(after)
        shown = masks.masks_of(sides, *areas)
        minor = findings_of([x for x in sides.minor[:MOST_HITS] if x.kind not in x.item.varies])
        return Judgement(findings, minor, shown, is_noisy, takes, sides.is_incomplete)

    def _by_pixels(self, rasters: Rasters, known: list[Finding]) -> Judgement:
        exact = self.tolerance.is_exact
        before, after = (
            self._each_take(side, first, functools.partial(self._raster, first=first))
            for side, first in enumerate(rasters)
        )
        has_other_words = len({"".join(each.split()) for each in self.texts}) == 2
        noise = noise_of(before, after, exact=exact, has_other_words=has_other_words)
        own_masks = [box for each in self._firsts for box in each.masks]
        controls = [box for each in self._firsts for box in each.widgets if not exact]
        for suppression, boxes in ((NOISE, noise.masks), (MASK, own_masks), (NATIVE, controls)):
            for box in boxes:
                suppression.note_area(box)
        findings = screenshot_findings(
            rasters,
            (self.outline(0), self.outline(1)),
            [*noise.masks, *own_masks, *controls],
            known,
            self.tolerance,
            is_screen=self._firsts[0].is_screen,
            changed=noise.changed,
        )
        if has_other_words and not self._is_crawlers:
            takes = ([self._read(x.text).decode() for x in side if x.text] for side in self._takes)
            findings += page_text_findings(*takes)
        masked = {box: box.width * box.height for box in noise.masks}
        is_noisy = 2 * sum(masked.values()) > rasters[1].page.area
        shown = [Mask(None, each, each) for each in masked]
        wanted = MAX_TAKES if noise.has_varied else _LEAST_TAKES
        return Judgement(findings, masks=shown, is_noisy=is_noisy, takes_wanted=wanted)

    def _by_crawlers_text(self) -> list[Finding]:
        takes = [self._read(x.crawler_text).decode() for x in self._takes[1] if x.crawler_text]
        return stored_text_findings(self.texts[0], takes, self.outline(1))

    def _each_take(self, side: int, first: T, load: Callable[[Capture], T | None]) -> list[T]:
        """Takes with equal screenshots are loaded once."""
        start = self._firsts[side]
        takes = [x for x in self._takes[side] if x.image and x.environment == start.environment]
        loaded: dict[str | None, T | None] = {start.image: first}
        for capture in takes:
            if capture.image not in loaded:
                loaded[capture.image] = load(capture)
        return [take for capture in takes if (take := loaded[capture.image])]

    def _take(self, capture: Capture) -> Take | None:
        outline = self._read_outline(capture.vdom, capture.image)
        return Take(outline, self._raster(capture)) if outline else None

    def _raster(self, capture: Capture, first: Raster | None = None) -> Raster:
        assert capture.image
        picture = Picture(self._read(capture.image))
        if first and self._firsts[0].is_screen:
            picture = picture.corner(first.width, first.height)
        return Raster(picture, picture.width)

    def _read_outline(self, dump: str | None, image: str | None) -> Outline | None:
        if not (dump and image):
            return None
        return read_outline(self._read(dump), Picture(self._read(image)))
