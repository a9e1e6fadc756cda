"""A case is one page, the fault of its broken version, and the noise of all its versions."""

import os
from enum import StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct

from benchmarks.accuracy.walls import WALLS

SETS = {"first": "cases", "further": "further-cases"}  # with their folders
Steps = tuple[tuple[str, int], ...]  # from the body down: each tag, and its :nth-of-type


class Mode(StrEnum):
    TWO_SOURCES = "two-sources"
    TWO_BROWSERS = "two-browsers"


class Fault(Struct, frozen=True):
    kind: str  # with `variant`, a key of faults.js; in a further case, of panels.js or WALLS
    variant: str
    size: int  # 0 to 2, for the variants that come in sizes
    pick: int  # settles whatever else is left to choose, such as the word
    target: Steps | None = None  # None for a lost stylesheet or a wall. A panel follows it.
    file: str | None = None  # the path for which the server answers 404
    # Where the element to blame is in the sound page and in the broken one, if it is there.
    before: Steps | None = None
    after: Steps | None = None


class Noise(Struct, frozen=True):
    kind: str  # with `variant`, a key of noise.js
    variant: str
    anchor: Steps = ()
    creatives: int = 0


class Case(Struct, frozen=True):
    id: str
    site: str
    page: str  # from the site's root
    held_out: bool = False
    fault: Fault | None = None  # None only while it is being seeded
    noise: tuple[Noise, ...] = ()
    # These two are on the subject side of two sources only.
    renamed: tuple[str, ...] = ()  # class names
    wrapped: tuple[Steps, ...] = ()  # elements whose children get a wrapper
    is_further: bool = False  # It belongs to the second set, which has tables of its own.

    @property
    def wall(self) -> str | None:
        """The kind of page that stands in the broken version's place, if one does."""
        return self.fault.kind if self.fault and self.fault.kind in WALLS else None

    def noise_kinds(self, mode: Mode) -> list[str]:
        kinds = [each.kind for each in self.noise]
        if mode == Mode.TWO_SOURCES:
            markup = {"renamed": self.renamed, "wrappers": self.wrapped}
            kinds += [name for name in markup if markup[name]]
        return kinds


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rendler-accuracy")


def cases_file(site: str, which: str) -> Path:
    return cache_folder() / SETS[which] / f"{site}.json"


def save_cases(path: Path, cases: list[Case]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    partial.write_bytes(msgspec.json.encode(cases))
    partial.replace(path)


def load_cases(sites: str) -> list[Case]:
    """The seeded cases of the `tuning` sites, or the `held-out` ones."""
    return [
        case
        for which in SETS
        for path in sorted((cache_folder() / SETS[which]).glob("*.json"))
        for case in msgspec.json.decode(path.read_bytes(), type=list[Case])
        if case.held_out == (sites == "held-out")
    ]
