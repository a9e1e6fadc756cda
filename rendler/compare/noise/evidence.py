"""Which differences between the sides are noise, going by the takes of both."""

from rendler.compare.api import Change, Hit, Item, Sides
from rendler.compare.matching.pairing import unmatched
from rendler.compare.noise import aspects, images, words
from rendler.compare.noise.aspects import COUNT, LOADED, ORDER, OWN_PIXELS, SHOWN, SOURCE, WORDS
from rendler.compare.noise.presence import SLOT, content_of, may_be_absent
from rendler.compare.noise.takes import Takes, Version, free_places, place_of
from rendler.compare.rules.text import TEXT, reworded
from rendler.compare.suppressions import MASK, NOISE, is_recording
from rendler.compare.tolerances import Tolerance

_INEXACT = aspects.PLACE | aspects.SIZE | {OWN_PIXELS}  # Two browsers never quite agree on these.
_CELL = 3  # items, up to which an element is one value, as a table's cell is
_SHRUNK = 0.4  # of its entries; a list that is left with no more has lost the others
_LONGEST_LINE = 40  # items


class Evidence:
    """Pairs the two first takes, and marks their items with what the rules are to skip."""

    def __init__(self, before: Takes, after: Takes, tolerance: Tolerance) -> None:
        self._before, self._after, self._is_exact = before, after, tolerance.is_exact
        self.hits: dict[Item, Hit] = {}  # for texts that vary, and whose steady words differ
        for takes in (before, after):
            varying = (x for x, varied in takes.varied.items() if x.text and WORDS in varied)
            takes.outline.rekey({x: words.template(_readings(x, takes)) for x in varying})
        rasters = before.first.raster, after.first.raster
        self.sides = Sides(before.outline, after.outline, rasters, tolerance, self._loose_tags)
        for a, b in self.sides.pairs:
            if a.is_masked or b.is_masked:
                _mask(a, b)
            elif before.varied or after.varied or before.late_items or after.late_items:
                self._judge_pair(a, b)
        for a, b in self.sides.reordered:
            if may_be_absent(a, before, after) and may_be_absent(b, after, before):
                aspects.skip(a, b, aspects.PLACE)
        self._judge_unmatched()
        self.areas = images.varying_areas(before, after, is_exact=self._is_exact)
        if is_recording():
            self._note_what_is_skipped()

    def _note_what_is_skipped(self) -> None:
        """With each value that a side's takes have."""
        sides = self._before, self._after
        for item in (*self._before.outline.items, *self._after.outline.items):
            if item.twin and item.outline is self._before.outline:
                continue
            if item.is_masked and not (item.parent and item.parent.is_masked):
                (MASK if item.style.get("masked") else NOISE).note(item)
            elif item.varies and item.twin and not item.is_masked:
                both = list(zip((item.twin, item), sides, strict=True))
                changes = (Change(x, *(_values(*y, x) for y in both)) for x in sorted(item.varies))
                NOISE.note(item, *changes)
        for item, areas in (*self.areas[0].items(), *self.areas[1].items()):
            NOISE.applies(areas, item, *(Change("pixels", None, str(list(x))) for x in areas))

    def _loose_tags(self, a: Item, b: Item) -> set[str]:
        """The tags of the children that may stand in any order, or have equal words by chance."""
        cells = (
            child
            for parent, takes in ((a, self._before), (b, self._after))
            for child in (parent.children if takes.varied else ())
            if child.tag and child.end - child.order <= _CELL
            if any(WORDS in takes.varied.get(x, ()) for x in takes.outline.within(child))
        )
        are_alike = [x.tag for x in a.children] == [x.tag for x in b.children]
        return self._shuffled_tags(a, b) | {each.tag for each in cells if are_alike}

    def _shuffled_tags(self, a: Item, b: Item) -> set[str]:
        tags = self._before.shuffled.get(a, set()) | self._after.shuffled.get(b, set())
        return tags if tags and self._is_noise(a, b, ORDER) else set()

    def _judge_pair(self, a: Item, b: Item) -> None:
        before, after = self._before, self._after
        if a.parent and b.parent and self._is_one_of_several(a, b):
            _mask(a, b)
            return
        differing = aspects.differing(a, b) if a.is_seen or b.is_seen else set()
        varied = before.varied.get(a, set()) | after.varied.get(b, set())
        if before.is_in_shuffled(a) or after.is_in_shuffled(b):
            varied |= {x for x in aspects.PLACE | aspects.SIZE if self._do_most_peers_vary(a, b, x)}
        noise = {each for each in (varied | differing) - {COUNT} if self._is_noise(a, b, each)}
        if SHOWN in differing and not self._is_count_noise(a.parent, b.parent):
            noise -= {SHOWN, "opacity"}
        if noise & differing & {SHOWN, LOADED}:
            _mask(a, b)
        if WORDS in varied - noise and a.is_seen and b.is_seen:
            noise.add(WORDS)
            self.hits[a] = self._text_hit(a, b)
        if before.is_retaken != after.is_retaken and noise & {SOURCE, "backgroundColor"}:
            noise |= aspects.SIZE  # The single take may show an advert that no other does.
        if ORDER in noise:
            free_places(a, self._shuffled_tags(a, b))
        if noise:
            aspects.skip(a, b, noise)

    def _is_noise(self, a: Item, b: Item, aspect: str) -> bool:
        before, after = self._before, self._after
        varies = aspect in before.varied.get(a, ()) or aspect in after.varied.get(b, ())
        if not varies and self._may_vary_unseen(a, b, aspect):
            return True
        if not (varies or self._do_most_peers_vary(a, b, aspect)):
            return False
        if aspect in _INEXACT and not self._is_exact:
            return True
        if aspect == OWN_PIXELS:
            return not images.is_steady_and_unlike(a, b, before, after)
        olds, news = before.values(a, aspect), after.values(b, aspect)
        if not set(olds).isdisjoint(news):
            return True
        is_retaken = max(len(olds), len(news)) > 1
        if aspect != WORDS and varies and before.comes_and_goes(a) and after.comes_and_goes(b):
            return True  # It may be one of several adverts, and alike in two takes by chance.
        # A side that always shows one value differs, unless noise was seen to take that value.
        steady = [
            (values[0], theirs, twin)
            for values, theirs, twin in ((olds, after, b), (news, before, a))
            if len(set(values)) == 1 and (len(values) > 1 if varies else is_retaken)
        ]
        pools = before.pool(a, aspect), after.pool(b, aspect)
        is_seen = all(
            any(value in each for each in pools) or theirs.has_among_shuffled(twin, aspect, value)
            for value, theirs, twin in steady
        )
        if aspect == WORDS and varies and not (steady and is_seen):
            return not words.differ(_readings(a, before), _readings(b, after))
        return is_seen

    def _may_vary_unseen(self, a: Item, b: Item, aspect: str) -> bool:
        """Against a single take, which may show an entry or a slide that the other side has not."""
        if self._before.is_retaken == self._after.is_retaken:
            return False
        item, takes = (a, self._before) if self._before.is_retaken else (b, self._after)
        if aspect == SHOWN and item.parent:
            alike = (each for each in item.parent.children if each.tag == item.tag)
            return sum(SHOWN in takes.varied.get(each, ()) for each in alike) > 1
        return bool(takes.pool(item, aspect)) and takes.is_in_shuffled(item)

    def _do_most_peers_vary(self, a: Item, b: Item, aspect: str) -> bool:
        before, after = self._before, self._after
        return before.do_most_peers_vary(a, aspect) or after.do_most_peers_vary(b, aspect)

    def _is_count_noise(self, a: Item | None, b: Item | None) -> bool:
        """Whatever comes and goes in it, a list must not have lost entries in every take."""
        if not (a and b) or any(each.is_wrapper for each in (*a.children, *b.children)):
            return True
        olds, news = _counts(a, self._before), _counts(b, self._after)
        # One take of a list whose length varies may be short by chance, but hardly empty.
        shrinkage = _SHRUNK if min(len(olds), len(news)) > 1 else 0
        for longer, shorter in ((olds, news), (news, olds)):
            if min(longer) and max(shorter) <= shrinkage * min(longer):
                return False
        return olds[0] == news[0] or self._is_noise(a, b, COUNT)

    def _is_one_of_several(self, a: Item, b: Item) -> bool:
        """Whether they are two of the contents that take turns in a slot, paired for their tags."""
        before, after = self._before, self._after
        is_replaced = any(
            item.parent in takes.late_items and takes.comes_and_goes(item)
            for item, takes in ((a, before), (b, after))
        )
        is_known = min(len(before.versions(a)), len(after.versions(b))) > 1
        return (
            is_replaced
            and not is_known
            and max(a.box.area, b.box.area) <= SLOT
            and content_of(Version(a, before.first)) != content_of(Version(b, after.first))
            and may_be_absent(a, before, after)
            and may_be_absent(b, after, before)
        )

    def _judge_unmatched(self) -> None:
        before, after = self._before, self._after
        for ours, theirs in ((before, after), (after, before)):
            places: dict[tuple[Item, Item], list[Item]] = {}
            for item in unmatched(ours.outline):
                if (place := place_of(item)) and place.twin:
                    pair = (place.twin, place) if ours is before else (place, place.twin)
                    places.setdefault(pair, []).append(item)
            for (a, b), items in places.items():
                if self._is_regrouped(a, b):
                    absent = [each for each in items if ours.outline.words(each)]
                else:
                    absent = [each for each in items if may_be_absent(each, ours, theirs)]
                    absent = absent if absent and self._is_count_noise(a, b) else []
                for item in absent:
                    aspects.mask(item)
            # An element that is new or gone is the same finding, whatever id it holds.
            for item, varied in ours.varied.items():
                if item.text and not item.twin and WORDS in varied:
                    item.varies |= {WORDS}

    def _is_regrouped(self, a: Item, b: Item) -> bool:
        """Whether a line has the same words in other pieces, say with its clock wrapped."""
        sides = (a, self._before), (b, self._after)
        if max(each.end - each.order for each in (a, b)) > _LONGEST_LINE:
            return False
        inside = [(x, takes) for item, takes in sides for x in takes.outline.within(item)[1:]]
        is_line = all(x.text or x.display == "inline" for x, _ in inside)
        if not (is_line and any(WORDS in takes.varied.get(x, ()) for x, takes in inside)):
            return False
        olds, news = (list(map(content_of, takes.versions(item))) for item, takes in sides)
        if words.is_prose(olds) or words.is_prose(news) or words.differ(olds, news):
            return False
        for text in (x for x in self._before.outline.within(a) if x.text):
            self.hits.pop(text, None)
            if text.twin:
                aspects.skip(text, text.twin, {WORDS})
        return True

    def _text_hit(self, a: Item, b: Item) -> Hit:
        """Without the parts that vary, so that it is the same finding in each run."""
        olds, news = _readings(a, self._before), _readings(b, self._after)
        old, new = words.template(olds), words.template(news)
        change = reworded(*((olds[0], news[0]) if old == new else (old, new)))
        return TEXT.hit(a, b, change, detail=f"{old}\n{new}")


def _mask(*items: Item) -> None:
    for item in items:
        if not item.is_masked:
            aspects.mask(item)


def _values(item: Item, takes: Takes, aspect: str) -> str | None:
    values = () if aspect == ORDER else dict.fromkeys(takes.values(item, aspect))
    return " | ".join(str(each) for each in values if each is not None) or None


def _readings(item: Item, takes: Takes) -> words.Readings:
    return list(map(str, takes.values(item, WORDS)))


def _counts(item: Item, takes: Takes) -> list[int]:
    return [sum(x.is_seen for x in each.item.children) for each in takes.versions(item)]
