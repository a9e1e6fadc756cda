"""What is known of a cluster's machine: its render environments, and what it cannot do."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rendler.model.plan import Plan
from rendler.model.views import RenderEnvironment
from rendler_executors.messages import Kind
from rendler_scheduler.core.events import Offer, Role
from rendler_scheduler.engines.engine import Notice

EXCLUSION_SECONDS = 300
MAX_FAILED_STARTS = 3


@dataclass(frozen=True)
class Exclusion:
    reason: str
    until: float


@dataclass(eq=False)
class Machine:
    id: str
    hostname: str
    environments: dict[Role, RenderEnvironment] = field(default_factory=dict, kw_only=True)
    failed_starts: Counter[Role] = field(default_factory=Counter, kw_only=True)
    exclusions: dict[Role, Exclusion] = field(default_factory=dict, kw_only=True)

    def why_excluded(self, role: Role, now: float) -> str | None:
        """Why it is not to be used for this role, however much room it has."""
        exclude = self.exclusions.get(role)
        return exclude.reason if exclude and now < exclude.until else None

    def exclude(self, role: Role, reason: str, now: float) -> Iterator[Notice]:
        if role not in self.exclusions:
            yield Notice(f"{self.hostname} is left out for {role}: {reason}")
        self.exclusions[role] = Exclusion(reason, now + EXCLUSION_SECONDS)

    def environment(self, role: Role) -> RenderEnvironment:
        fonts = next((each.fonts for each in self.environments.values()), "")
        return self.environments.get(role, RenderEnvironment(fonts=fonts))


class EnvironmentCheck:
    """Records each machine's render environments, and warns once if machines differ."""

    def __init__(self, machines: Mapping[str, Machine]) -> None:
        self._machines = machines
        self._has_warned = False
        self._seen: set[tuple[Role, RenderEnvironment]] = set()

    def record(self, machine: Machine, role: Role, found: RenderEnvironment) -> Iterator[Notice]:
        is_first, machine.environments[role] = role not in machine.environments, found
        if self._has_warned or not is_first or (role, found) in self._seen:
            return
        self._seen.add((role, found))
        unlike = (x for x in self._machines.values() if not x.environment(role).is_like(found))
        if other := next(unlike, None):
            self._has_warned = True
            what = "fonts" if other.environment(role).fonts != found.fonts else f"their {role}"
            yield Notice(
                f"{other.hostname} and {machine.hostname} differ in {what}. Each page's "
                "pictures are taken alike where a machine can, so some are taken twice."
            )


def offer_of(machines: Mapping[Role, Machine], *, queued: bool = False) -> Offer:
    """Room for one task, in any of these roles. They are all of one kind."""
    environments = {x.browser: machines[x].environment(x) for x in machines if x.browser}
    places = {role.browser: machine.id for role, machine in machines.items()}
    slots = {role.kind: 1 for role in machines}
    return Offer("cluster", slots, dict.fromkeys(environments, 1), environments, places, queued)


def roles_of(plan: Plan) -> list[Role]:
    labels = dict.fromkeys(view.browser.label for view in plan.views)
    compare = [Role(Kind.COMPARE)] if plan.pairs() else []
    return [*compare, *(Role(Kind.RENDER, label) for label in labels), Role(Kind.CRAWL)]
