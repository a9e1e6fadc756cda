"""From two sides' takes to a comparison. The first takes are judged; later ones show the noise."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rendler import vdom
from rendler.compare import naming, noise
from rendler.compare.changes import ONE_BROWSER, OTHER_FONTS, TWO_BROWSERS, Sides, Tolerance
from rendler.compare.content import text_phrase
from rendler.compare.findings import box_of, findings_of, group_of, layout_score
from rendler.compare.outline import Item, Outline
from rendler.compare.pixels import count_in_bands
from rendler.compare.raster import Raster
from rendler.compare.resources import with_causes
from rendler.compare.rules import find_changes
from rendler.compare.screenshots import changed_areas, screenshot_findings
from rendler.compare.text import text_score
from rendler.images import Picture
from rendler.model import Box, Capture, Comparison, Finding, FindingKind, Mask, Scores, Verdict

Read = Callable[[str], bytes]
_MOST_MASKS = 100
_NOISY = "Most of the page changes from one load to the next, so there is little to compare."
_CUT = "The page is larger than a picture can be. The part in the picture matches."


@dataclass
class _Judgement:
    findings: list[Finding]
    masks: list[Mask]
    is_noisy: bool = False
    has_swaps: bool = False


def compare_captures(
    references: Sequence[Capture],
    subjects: Sequence[Capture],
    read: Read,
    ignore: Collection[FindingKind] = (),
) -> tuple[Comparison, bool]:
    """Also says whether another take of each side could change the verdict."""
    reference, subject = references[0], subjects[0]
    assert reference.image
    assert subject.image
    texts = [read(each.text).decode() for each in (reference, subject) if each.text]
    text = text_score(*texts) if len(texts) == 2 else None
    has_vdoms = bool(reference.vdom and subject.vdom)
    judgement, screenshot = _Judgement([], []), 1.0
    if reference.image != subject.image:
        pictures = [Picture(read(name)) for name in (reference.image, subject.image)]
        widest = max(each.width for each in pictures)
        rasters = Raster(pictures[0], widest), Raster(pictures[1], widest)
        judgement = _Judge((references, subjects), rasters, read).judge(texts)
        screenshot = count_in_bands(*rasters, reference.masks + subject.masks).score

    findings = with_causes(judgement.findings, reference, subject)
    ignored = {each.group for each in findings if each.kind in ignore}
    findings = [
        each
        for each in findings
        if each.kind not in ignore
        and not (FindingKind.RESOURCE in ignore and each.group in ignored)
    ]
    verdict, reason = Verdict.DIFFER if findings else Verdict.MATCH, None
    if not findings and (judgement.is_noisy or reference.cut or subject.cut):
        verdict, reason = Verdict.UNCHECKED, _NOISY if judgement.is_noisy else _CUT
    comparison = Comparison(
        reference=reference.view,
        subject=subject.view,
        verdict=verdict,
        scores=Scores(screenshot, text, layout_score(findings) if has_vdoms else None),
        findings=tuple(findings),
        masks=tuple(judgement.masks[:_MOST_MASKS]),
        reason=reason,
    )
    # An advert with few creatives often shows the same one twice.
    return comparison, bool(findings) and (len(subjects) == 1 or judgement.has_swaps)


def _tolerance(reference: Capture, subject: Capture) -> Tolerance:
    if reference.look == subject.look:
        return ONE_BROWSER
    return TWO_BROWSERS if reference.fonts == subject.fonts else OTHER_FONTS


class _Judge:
    def __init__(
        self, takes: Sequence[Sequence[Capture]], rasters: tuple[Raster, Raster], read: Read
    ) -> None:
        self._firsts = [each[0] for each in takes]
        self._rasters, self._read = rasters, read
        self._tolerance = _tolerance(*self._firsts)
        self._retakes = [
            {
                each.image: each
                for each in later
                if each.image not in (None, first.image) and each.look == first.look
            }.values()
            for first, *later in takes
        ]

    def judge(self, texts: Sequence[str]) -> _Judgement:
        before, after = map(self._outline, self._firsts, self._rasters)
        return (
            self._by_structure(before, after)
            if before and after
            else self._by_pixels((before, after), texts)
        )

    def _by_structure(self, before: Outline, after: Outline) -> _Judgement:
        noises = [noise.Noise(before), noise.Noise(after)]
        for each, raster, retakes in zip(noises, self._rasters, self._retakes, strict=True):
            each.mark_masked(each.outline)
            for capture in retakes:
                picture = self._raster(capture)
                if later := self._outline(capture, picture):
                    each.learn(raster, later, picture)
        is_noisy = any(map(noise.is_mostly_noise, noises))
        sides = Sides(before, after, self._tolerance)
        for each in noises:
            each.spread(sides)
        areas = [
            [*noise.boxes(outline, *noises), *(vdom.Rect(*box) for box in capture.masks)]
            for outline, capture in zip((before, after), self._firsts, strict=True)
        ]
        changes = find_changes(sides, self._rasters, areas)
        changes += [*noise.lasting_changes(sides, *noises), *noise.steady_word_changes(*noises)]
        findings = findings_of(changes, sides)
        return _Judgement(
            findings, _masks(sides, noises), is_noisy, any(each.is_swap for each in changes)
        )

    def _by_pixels(self, outlines: Sequence[Outline | None], texts: Sequence[str]) -> _Judgement:
        exact = self._tolerance.is_exact
        restless = [
            box
            for raster, retakes in zip(self._rasters, self._retakes, strict=True)
            for capture in retakes
            for box, _ in changed_areas(raster, self._raster(capture), (), exact=True)
        ]
        masks = [
            *restless,
            *(box for each in self._firsts for box in each.masks + each.widgets * (not exact)),
        ]
        findings = screenshot_findings(self._rasters, outlines, masks, exact=exact)
        if len(texts) == 2 and not restless and len({"".join(each.split()) for each in texts}) == 2:
            phrase = text_phrase(*texts)
            findings.append(
                Finding(
                    FindingKind.TEXT, f"The page {phrase}.", severity=0.3, group=group_of(phrase)
                )
            )
        is_noisy = sum(box.width * box.height for box in restless) > self._rasters[1].page.area
        return _Judgement(findings, [Mask(None, box, box) for box in restless], is_noisy)

    def _raster(self, capture: Capture) -> Raster:
        assert capture.image
        picture = Picture(self._read(capture.image))
        return Raster(picture, picture.width)

    def _outline(self, capture: Capture, raster: Raster) -> Outline | None:
        if not capture.vdom:
            return None
        document = (window := vdom.parse(self._read(capture.vdom))).document
        if not (document and document.body) or document.get("cut"):
            return None
        return Outline(window, raster.width, raster.height)


def _masks(sides: Sides, noises: Sequence[noise.Noise]) -> list[Mask]:
    def mask(a: Item | None, b: Item | None) -> Mask:
        selector = (
            naming.selector(b, sides.after)
            if b
            else naming.selector(a, sides.before)
            if a
            else None
        )
        boxes = [
            Box(*item.box) if item and item.text else box_of(item, sides, is_before=item is a)
            for item in (a, b)
        ]
        return Mask(selector, *boxes)

    pairs: list[tuple[Item | None, Item | None]]
    pairs = [(each, each.twin) for each in noise.roots_of(sides.before)]
    pairs += [(None, each) for each in noise.roots_of(sides.after) if not each.twin]
    masks = [
        mask(a, b)
        for a, b in pairs[:_MOST_MASKS]
        if not any(x and x.style.get("masked") for x in (a, b))
    ]
    for index, each in enumerate(noises):
        for item, area in each.areas:
            box = Box(*area)
            masks.append(
                Mask(naming.selector(item, each.outline), *((None, box) if index else (box, None)))
            )
    return masks
