"""The outcomes as Markdown tables, beside the pixel baseline."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.accuracy.cases import Mode
from benchmarks.accuracy.trials import Outcome


def best_threshold(outcomes: Sequence[Outcome]) -> float:
    """The share of mismatched pixels above which `differ` would have been right most often."""

    def right(threshold: float) -> int:
        return sum(_is_above(each, threshold) == each.is_broken for each in outcomes)

    return max(sorted({0.0, *(each.mismatched or 0.0 for each in outcomes)}), key=right)


def tables(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for key in itertools.product((False, True), Mode, (False, True)):
        if part := [o for o in outcomes if (o.case.is_further, o.mode, o.case.held_out) == key]:
            is_further, mode, held_out = key
            sites, which = (
                "held-out" if held_out else "tuning",
                "further" if is_further else "first",
            )
            yield f"## {mode}, {sites} sites, {which} cases"
            yield from _tables_of(part)


def _tables_of(outcomes: Sequence[Outcome]) -> Iterator[str]:
    threshold = best_threshold(outcomes)
    broken = [each for each in outcomes if each.is_broken]
    sound = [each for each in outcomes if not each.is_broken]

    def verdicts(some: Sequence[Outcome]) -> str:
        return share([each.is_flagged for each in some])

    def by_pixels(some: Sequence[Outcome]) -> str:
        return share([_is_above(each, threshold) for each in some])

    def named(some: Sequence[Outcome]) -> str:
        return share([each.names_right_element for each in some if not each.case.wall])

    def others(some: Sequence[Outcome]) -> list[str]:
        return [share([x.verdict == each for x in some]) for each in ("unchecked", "error")]

    yield table(
        ["", "Faults found", "False alarms", "Right element"],
        [
            ["Rendler", verdicts(broken), verdicts(sound), named(broken)],
            [f"Pixels, above {threshold:.3%}", by_pixels(broken), by_pixels(sound), ""],
        ],
    )
    yield table(
        ["Pages", "`unchecked`", "`error`"],
        [["Broken", *others(broken)], ["Sound", *others(sound)]],
    )
    faults, noises = _group(broken, by_noise=False), _group(sound, by_noise=True)
    yield table(
        ["Fault", "Found", "Right element", "Found by pixels"],
        ([kind, verdicts(some), named(some), by_pixels(some)] for kind, some in faults),
    )
    yield table(
        ["Noise", "False alarms", "False alarms by pixels"],
        ([kind, verdicts(some), by_pixels(some)] for kind, some in noises),
    )


def _group(outcomes: Sequence[Outcome], *, by_noise: bool) -> list[tuple[str, list[Outcome]]]:
    groups: dict[str, list[Outcome]] = {}
    for each in outcomes:
        assert each.case.fault
        kinds = each.case.noise_kinds(each.mode) if by_noise else [each.case.fault.kind]
        for kind in kinds or ["none"]:
            groups.setdefault(kind, []).append(each)
    return sorted(groups.items())


def _is_above(outcome: Outcome, threshold: float) -> bool:
    return (outcome.mismatched or 0.0) > threshold


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.0%})" if flags else ""


def table(head: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])
