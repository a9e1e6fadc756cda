"""Resource arithmetic. Scalars are whole thousandths, as in Mesos, so that sums are exact."""

import itertools
import math


def _reserved_for(resource):
    if "reservations" in resource:
        return resource["reservations"][-1].get("role", "")
    return resource.get("role", "*")


def _ranges(numbers):
    runs = itertools.groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(run) for _, run in runs)]


def resource_error(resource):
    kind = resource["type"].lower()
    if not resource["name"]:
        return "Empty resource name"
    if [key for key in ("scalar", "ranges", "set") if key in resource] != [kind]:
        return f"Invalid {kind} resource"
    if kind == "scalar" and not 0 <= resource["scalar"]["value"] < math.inf:
        return "Invalid scalar resource: value < 0"
    spans = resource.get("ranges", {}).get("range", [])
    if any(not 0 <= span["begin"] <= span["end"] < 2**16 for span in spans):
        return "Invalid ranges resource"
    if kind == "set" or resource.keys() & {"disk", "reservation", "revocable", "shared"}:
        return "The stand-in offers only plain and statically reserved scalars and ranges"
    return None


class Resources:
    """Amounts by (name, role reserved for). An amount is thousandths, or a set of ports."""

    def __init__(self, amounts=()):
        self.amounts = {key: amount for key, amount in dict(amounts).items() if amount}

    @classmethod
    def scalars(cls, values, role="*"):
        return cls({(name, role): int(value * 1000 + 0.5) for name, value in values.items()})

    @classmethod
    def read(cls, resources):
        total = cls()
        for resource in resources:
            name, role = resource["name"], _reserved_for(resource)
            if "scalar" in resource:
                total += cls.scalars({name: resource["scalar"]["value"]}, role)
            for span in resource.get("ranges", {}).get("range", []):
                total += cls({(name, role): frozenset(range(span["begin"], span["end"] + 1))})
        return total

    def __add__(self, other):
        amounts = dict(self.amounts)
        for key, amount in other.amounts.items():
            if type(amounts.get(key)) is not type(amount):
                amounts[key] = amount
            elif isinstance(amount, int):
                amounts[key] += amount
            else:
                amounts[key] |= amount
        return Resources(amounts)

    def __sub__(self, other):
        taken = {key: self.amounts[key] - amount for key, amount in other.amounts.items()}
        return Resources(self.amounts | taken)

    def __contains__(self, other):
        return all(
            type(self.amounts.get(key)) is type(amount) and amount <= self.amounts[key]
            for key, amount in other.amounts.items()
        )

    def __eq__(self, other):
        return self.amounts == other.amounts

    def __bool__(self):
        return bool(self.amounts)

    def quantity(self, name):
        return sum(amount for key, amount in self.amounts.items() if key[0] == name) / 1000

    def open_to(self, role):
        """A reservation also serves the roles below its own."""
        return Resources(
            (key, amount)
            for key, amount in self.amounts.items()
            if key[1] == "*" or f"{role}/".startswith(f"{key[1]}/")
        )

    def write(self, allocated_to=None, *, refined=True):
        """`refined` is the format of RESERVATION_REFINEMENT, which agents always use."""
        written = []
        for (name, role), amount in self.amounts.items():
            if isinstance(amount, int):
                resource = {"name": name, "type": "SCALAR", "scalar": {"value": amount / 1000}}
            else:
                spans = [{"begin": begin, "end": end} for begin, end in _ranges(amount)]
                resource = {"name": name, "type": "RANGES", "ranges": {"range": spans}}
            if not refined:
                resource["role"] = role
            elif role != "*":
                resource["reservations"] = [{"role": role, "type": "STATIC"}]
            if allocated_to:
                resource["allocation_info"] = {"role": allocated_to}
            written.append(resource)
        return written

    def describe(self, allocated_to):
        return "; ".join(
            f"{name}(allocated: {allocated_to})"
            + ("" if role == "*" else f"(reservations: [(STATIC,{role})])")
            + f":{_in_words(amount)}"
            for (name, role), amount in self.amounts.items()
        )

    def summary(self):
        """The short form of the state endpoints."""
        summary = {name: self.quantity(name) for name in ("disk", "mem", "gpus", "cpus")}
        if ports := self.amounts.get(("ports", "*")):
            summary["ports"] = _in_words(ports)
        return summary


def _in_words(amount):
    if isinstance(amount, int):
        return f"{amount / 1000:.15g}"
    return "[" + ", ".join(f"{begin}-{end}" for begin, end in _ranges(amount)) + "]"


def total_of(holders):
    return sum((holder.resources for holder in holders), Resources())
