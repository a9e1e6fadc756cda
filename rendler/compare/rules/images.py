"""An image that is broken on one side, or is another file."""

from collections.abc import Iterator

from rendler.compare.api import Change, Finding, Hit, Kind, Rule, Sides, Stage, check
from rendler.compare.findings.messages import fill
from rendler.compare.findings.naming import file_name
from rendler.compare.noise.aspects import SOURCE
from rendler.compare.rules.resources import failure_phrase
from rendler.compare.suppressions import TOO_SMALL, Suppression
from rendler.compare.tolerances import LEAST_AREA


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
    "image-format", "Each browser picks a size and format, so pixels decide."
)


@check(Stage.CONTENT)
def images(sides: Sides) -> Iterator[Hit]:
    for a, b in sides.steady():
        if not (a.tag == "IMG" and a.is_seen and b.is_seen):
            continue
        states = ["loaded" if each.style.get("loaded") else "broken" for each in (a, b)]
        old, new = (file_name(each.own("src")) for each in (a, b))
        change, is_small = Change("image", *states), max(a.box.area, b.box.area) < LEAST_AREA
        is_broken = a.style.get("loaded") != b.style.get("loaded")
        if is_broken and not TOO_SMALL.applies(is_small, b, change):
            yield BROKEN.hit(a, b, change, detail=new)
        elif old != new and SOURCE not in a.varies:
            change = Change("src", old, new)
            if not OTHER_FORMAT.applies(not sides.tolerance.is_exact, b, change):
                yield OTHER_FILE.hit(a, b, change, detail=new, is_swap=True)
