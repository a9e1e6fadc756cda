"""What a review can accept: differences, described so that another run knows them again.

A fingerprint is a digest, and for a finding that is about pixels also a look: a size, and in
base64 the mean colours of the parts of that area.
"""

import base64
import fnmatch
import glob
import hashlib
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct, json
from msgspec.structs import astuple

from rendler.common.dates import without_times
from rendler.model.findings import FindingKind
from rendler.model.reasons import Change

FORMAT = 2
# The kinds of difference that are no findings.
ERROR, UNCHECKED, UNLISTED = "error", "unchecked", "unlisted"
KINDS = (*FindingKind, ERROR, UNCHECKED, UNLISTED)
LOOK = re.compile(r"(\d{1,7})x(\d{1,7}) ((?:[A-Za-z0-9+/]{4})+)")
ANY = "…"  # in a value, for any text
# Enough for another rounding of an element's place, or a new browser's anti-aliasing.
_SIZE_SLACK, _SHADE_SLACK = 2, 3
# One change more makes these another difference.
_WITH_ALL_CHANGES = ("moved", "resized", "overlap", ERROR, UNCHECKED)
_ID = re.compile(r"(?<=\w)#[\w-]+")


class Difference(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """A finding, an error or why a page is unchecked, without hosts, ports and positions."""

    kind: str
    what: str = ""  # for people only
    rule: str = ""
    view: str = ""
    state: str = ""
    element: str = ""
    label: str = ""
    count: int = 1
    changes: tuple[Change, ...] = ()
    fingerprints: tuple[str, ...] = ()  # Where both differences have them, they alone decide.
    # These two come from format 1.
    digest: str = ""  # of the words that its changes abridge
    loose: bool = False  # It also covers the changes that format 1 did not list with it.


class Approval(Difference, frozen=True, gc=False, kw_only=True):
    look: str = ""  # from format 1: that of the finding's box
    pages: tuple[str, ...]  # paths on the site, or URLs


class Approvals(Struct, frozen=True, forbid_unknown_fields=True):
    """An approvals file."""

    format: int = 1
    site: str = ""  # the folder that was checked, if all pages had one host
    approved: tuple[Approval, ...] = ()


def digest(*parts: object) -> str:
    """Of texts, numbers, changes and tuples of those."""
    return hashlib.sha256(json.encode(parts)).hexdigest()[:12]


def fingerprint(*parts: object, look: str) -> str:
    return f"{digest(*parts)} {look}".rstrip()


def group_of(*parts: object) -> str:
    return hashlib.sha256(repr([str(each) for each in parts]).encode()).hexdigest()[:8]


def is_covered(seen: Difference, approved: Iterable[Difference]) -> bool:
    """Several approvals may each cover a part of it."""
    if not (related := [each for each in approved if overlaps(each, seen)]):
        return False
    fingerprints = [x for each in related for x in each.fingerprints]
    is_by_fields = not all(each.fingerprints for each in related)
    return is_by_fields or all(_are_among(seen.fingerprints, fingerprints))


def overlaps(approved: Difference, seen: Difference) -> bool:
    """Whether the approval is about any part of what was seen."""
    if (approved.view, approved.state) != (seen.view, seen.state):
        return False
    if approved.fingerprints and seen.fingerprints:
        return any(_are_among(seen.fingerprints, approved.fingerprints))
    old, new = (without_times(each.label) for each in (approved, seen))
    more = len(seen.changes) - len(approved.changes)
    return (
        (approved.kind, approved.count) == (seen.kind, seen.count)
        and approved.rule in ("", seen.rule)
        and approved.digest in ("", seen.digest)
        and _without_generated_ids(approved.element) == _without_generated_ids(seen.element)
        and (not (old and new) or _fits(old, new) or _fits(new, old))
        and (more == 0 if seen.kind in _WITH_ALL_CHANGES else more >= 0)
        and all(map(_is_same_change, approved.changes, seen.changes))
    )


def are_alike(approved: str, seen: str) -> bool:
    """For two looks. An approval without one accepts any."""
    a, b = LOOK.fullmatch(approved), LOOK.fullmatch(seen)
    if not (a and b and len(a[3]) == len(b[3])):
        return not approved
    shades = zip(base64.b64decode(a[3]), base64.b64decode(b[3]), strict=True)
    is_as_large = all(abs(int(a[side]) - int(b[side])) <= _SIZE_SLACK for side in (1, 2))
    return is_as_large and all(abs(old - new) <= _SHADE_SLACK for old, new in shades)


def _are_among(fingerprints: Sequence[str], known: Sequence[str]) -> Iterable[bool]:
    looks: dict[str, list[str]] = {}
    for key, _, look in (each.partition(" ") for each in known):
        looks.setdefault(key, []).append(look)
    parts = (each.partition(" ") for each in fingerprints)
    return (any(are_alike(x, look) for x in looks.get(key, ())) for key, _, look in parts)


def _is_same_change(approved: Change, seen: Change) -> bool:
    return all(map(_fits, astuple(approved), astuple(seen)))


def _fits(pattern: str | None, value: str | None) -> bool:
    if pattern is None or value is None or ANY not in pattern:
        return pattern in (value, ANY)
    return fnmatch.fnmatchcase(value, glob.escape(pattern).replace(ANY, "*"))


def _without_generated_ids(selector: str) -> str:
    return _ID.sub(lambda name: re.sub(r"\d+", "0", name[0]), selector)
