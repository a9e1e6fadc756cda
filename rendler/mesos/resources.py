"""CPUs and memory: adding them up, and taking them from an offer."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from rendler.mesos.messages import Resource, Scalar


@dataclass(frozen=True)
class Amount:
    """In whole numbers, since Mesos counts in thousandths and floats would drift from it."""

    millicpus: int = 0
    megabytes: int = 0

    @classmethod
    def of(cls, resources: Iterable[Resource]) -> "Amount":
        sums = {"cpus": 0, "mem": 0}
        for each in resources:
            if each.name in sums:
                sums[each.name] += _thousandths(each)
        return cls(sums["cpus"], sums["mem"] // 1000)

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.millicpus + other.millicpus, self.megabytes + other.megabytes)

    def __sub__(self, other: "Amount") -> "Amount":
        return self + other * -1

    def __mul__(self, times: int) -> "Amount":
        return Amount(self.millicpus * times, self.megabytes * times)

    def covers(self, other: "Amount") -> bool:
        return self.millicpus >= other.millicpus and self.megabytes >= other.megabytes

    def __str__(self) -> str:
        return f"{self.millicpus / 1000:g} CPUs and {self.megabytes:,} MB"


class Pool:
    """What is left of an agent's offers. One kind of resource may come in several pieces."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        # What is reserved for the role goes first, since nobody else can use it.
        self._pieces = sorted(resources, key=lambda each: each.role in (None, "*"))

    def take(self, amount: Amount) -> tuple[Resource, ...]:
        wanted = {"cpus": amount.millicpus, "mem": amount.megabytes * 1000}
        taken = []
        for index, piece in enumerate(self._pieces):
            if share := min(wanted.get(piece.name, 0), held := _thousandths(piece)):
                wanted[piece.name] -= share
                taken.append(replace(piece, scalar=Scalar(share / 1000)))
                self._pieces[index] = replace(piece, scalar=Scalar((held - share) / 1000))
        assert not any(wanted.values()), "more was taken than offered"
        return tuple(taken)


def usable_by(role: str, resources: Iterable[Resource]) -> list[Resource]:
    """What is not reserved, or is reserved for the role or for one above it."""
    return [
        each
        for each in resources
        if each.role in (None, "*") or f"{role}/".startswith(f"{each.role}/")
    ]


def _thousandths(resource: Resource) -> int:
    return round(resource.scalar.value * 1000) if resource.scalar else 0
