"""What differs between two sides, by the best means that they allow: structure, pixels or text."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rendler import vdom
from rendler.compare import noise
from rendler.compare.changes import ONE_BROWSER, OTHER_FONTS, TWO_BROWSERS, Sides, Tolerance
from rendler.compare.content import text_phrase
from rendler.compare.findings import findings_of, group_of
from rendler.compare.masks import masks_of
from rendler.compare.outline import Outline
from rendler.compare.pixels import count_in_bands
from rendler.compare.raster import Raster
from rendler.compare.rules import find_changes
from rendler.compare.screenshots import changed_areas, screenshot_findings
from rendler.compare.stored_text import stored_text_findings, without_title
from rendler.images import Picture
from rendler.model import Capture, Finding, FindingKind, Mask

Read = Callable[[str], bytes]


@dataclass
class Judgement:
    findings: list[Finding] = field(default_factory=list)
    masks: list[Mask] = field(default_factory=list)
    is_noisy: bool = False
    has_swaps: bool = False
    screenshot: float | None = None


class Judge:
    def __init__(
        self, references: Sequence[Capture], subjects: Sequence[Capture], read: Read
    ) -> None:
        self._takes, self._read = (references, subjects), read
        self._firsts = reference, subject = references[0], subjects[0]
        self._tolerance = _tolerance(reference, subject)
        self._retakes = [_other_takes(*each) for each in self._takes]
        self._outline = functools.cache(self._read_outline)
        self._is_crawlers = bool(reference.crawler_text and subject.crawler_text)
        names = [each.crawler_text if self._is_crawlers else each.text for each in self._firsts]
        self.texts = [read(name).decode() for name in names if name and all(names)]
        if self._is_crawlers:
            self.texts[0] = without_title(*self.texts, title=subject.title)

    def outline(self, side: int) -> Outline | None:
        return self._outline(self._firsts[side].vdom, self._firsts[side].image)

    def judge(self) -> Judgement:
        reference, subject = self._firsts
        if reference.image == subject.image:
            return Judgement(screenshot=1.0)
        words = self._by_crawlers_text() if self._is_crawlers else []
        if not (reference.image and subject.image):
            return Judgement(words)
        pictures = [Picture(self._read(name)) for name in (reference.image, subject.image)]
        if reference.is_screen:
            pictures[1] = pictures[1].corner(pictures[0].width, pictures[0].height)
        if not reference.browser:  # Other crawlers leave a page without a background transparent.
            pictures[0] = pictures[0].on_white()
        widest = max(each.width for each in pictures)
        rasters = Raster(pictures[0], widest), Raster(pictures[1], widest)
        before, after = self.outline(0), self.outline(1)
        if before and after:
            judgement = self._by_structure(before, after, rasters)
        else:
            judgement = self._by_pixels(rasters, words)
        judgement.screenshot = count_in_bands(*rasters, reference.masks + subject.masks).score
        return judgement

    def _by_structure(
        self, before: Outline, after: Outline, rasters: tuple[Raster, Raster]
    ) -> Judgement:
        noises = [noise.Noise(before), noise.Noise(after)]
        for each, raster, retakes in zip(noises, rasters, self._retakes, strict=True):
            each.mark_masked(each.outline)
            for capture in retakes:
                if later := self._read_outline(capture.vdom, capture.image):
                    each.learn(raster, later, self._raster(capture))
        is_noisy = any(map(noise.is_mostly_noise, noises))
        sides = Sides(before, after, self._tolerance)
        for each in noises:
            each.spread(sides)
        areas = [
            [*noise.boxes(outline, *noises), *(vdom.Rect(*box) for box in capture.masks)]
            for outline, capture in zip((before, after), self._firsts, strict=True)
        ]
        found = find_changes(sides, rasters, areas)
        changes = [each for each in found if not noise.is_stretched(each, *noises)]
        changes += [*noise.lasting_changes(sides, *noises), *noise.steady_word_changes(*noises)]
        has_swaps = any(each.is_swap or each.has_other_source for each in changes)
        return Judgement(findings_of(changes, sides), masks_of(sides, noises), is_noisy, has_swaps)

    def _by_pixels(self, rasters: tuple[Raster, Raster], words: list[Finding]) -> Judgement:
        exact = self._tolerance.is_exact
        restless = [
            box
            for raster, retakes in zip(rasters, self._retakes, strict=True)
            for capture in retakes
            for box, _ in changed_areas(raster, self._raster(capture, raster), (), exact=True)
        ]
        masks = [
            *restless,
            *(box for each in self._firsts for box in each.masks + each.widgets * (not exact)),
        ]
        outlines = self.outline(0), self.outline(1)
        is_screen = self._firsts[0].is_screen
        findings = screenshot_findings(
            rasters, outlines, masks, words, exact=exact, is_screen=is_screen
        )
        has_other_words = len({"".join(each.split()) for each in self.texts}) == 2
        if has_other_words and not (restless or self._is_crawlers):
            phrase = text_phrase(*self.texts)
            message = f"The page {phrase}."
            findings.append(
                Finding(FindingKind.TEXT, message, severity=0.3, group=group_of(phrase))
            )
        is_noisy = 2 * sum(box.width * box.height for box in restless) > rasters[1].page.area
        return Judgement(findings, [Mask(None, box, box) for box in restless], is_noisy)

    def _by_crawlers_text(self) -> list[Finding]:
        takes = [self._read(x.crawler_text).decode() for x in self._takes[1] if x.crawler_text]
        return stored_text_findings(self.texts[0], takes, self.outline(1))

    def _raster(self, capture: Capture, first: Raster | None = None) -> Raster:
        assert capture.image
        picture = Picture(self._read(capture.image))
        if first and self._firsts[0].is_screen:
            picture = picture.corner(first.width, first.height)
        return Raster(picture, picture.width)

    def _read_outline(self, dump: str | None, image: str | None) -> Outline | None:
        if not (dump and image):
            return None
        document = (window := vdom.parse(self._read(dump))).document
        if not (document and document.body) or document.get("cut"):
            return None
        picture = Picture(self._read(image))
        return Outline(window, picture.width, picture.height)


def _tolerance(reference: Capture, subject: Capture) -> Tolerance:
    if reference.look == subject.look:
        return ONE_BROWSER
    return TWO_BROWSERS if reference.fonts == subject.fonts else OTHER_FONTS


def _other_takes(first: Capture, *later: Capture) -> list[Capture]:
    """One for each other picture."""
    fitting = (x for x in later if x.image not in (None, first.image) and x.look == first.look)
    return list({each.image: each for each in fitting}.values())
