"""An image that is broken on one side, or is another file."""

from collections.abc import Iterator

from rendler.compare.findings.messages import fill
from rendler.compare.findings.naming import file_name
from rendler.compare.matching.sides import Sides
from rendler.compare.noise.aspects import SOURCE
from rendler.compare.registry import Hit, Rule, Stage, check
from rendler.compare.rules.resources import failure_phrase
from rendler.compare.suppressions import Suppression
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.reasons import Change


def _phrase(finding: Finding) -> str:
    first = finding.changes[0]
    if first.property == "src":
        phrase = fill("shows {new}, not {old}", first)
    else:
        phrase = "is broken" if first.subject == "broken" else "loads, and was broken"
    return ": ".join(filter(None, (phrase, failure_phrase(finding))))


BROKEN = Rule("image-broken", Kind.IMAGE, "The image loads on one side only.", _phrase)
OTHER_FILE = Rule(
    "image-source", Kind.IMAGE, "The image is another file.", _phrase, needs_look=True
)
OTHER_FORMAT = Suppression(
    "image-format", "Browsers choose among an image's sizes and formats, so its pixels decide."
)


@check(Stage.CONTENT)
def images(sides: Sides) -> Iterator[Hit]:
    for a, b in sides.steady():
        if not (a.tag == "IMG" and a.is_seen and b.is_seen):
            continue
        states = ["loaded" if each.style.get("loaded") else "broken" for each in (a, b)]
        old, new = (file_name(each.own("src")) for each in (a, b))
        is_noticed = max(a.box.area, b.box.area) >= sides.tolerance.least_area
        if a.style.get("loaded") != b.style.get("loaded") and is_noticed:
            yield BROKEN.hit(a, b, Change("image", *states), detail=new)
        elif old != new and SOURCE not in a.varies:
            change = Change("src", old, new)
            if not OTHER_FORMAT.applies(not sides.tolerance.is_exact, b, change):
                yield OTHER_FILE.hit(a, b, change, detail=new, is_swap=True)
