"""What is known of a cluster's machine: how its pictures look, and what it cannot do."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rendler.model.plan import Plan
from rendler.model.views import RenderEnvironment
from rendler_executors.messages import Kind
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.engine import Notice

BAR_SECONDS = 300
FALSE_STARTS = 3


@dataclass(frozen=True)
class Bar:
    reason: str
    until: float


@dataclass(eq=False)
class Machine:
    id: str
    hostname: str
    environments: dict[Role, RenderEnvironment] = field(default_factory=dict, kw_only=True)
    false_starts: Counter[Role] = field(default_factory=Counter, kw_only=True)
    bars: dict[Role, Bar] = field(default_factory=dict, kw_only=True)

    def objection(self, role: Role, now: float) -> str | None:
        """Why it is not to be used for this role, however much room it has."""
        bar = self.bars.get(role)
        return bar.reason if bar and now < bar.until else None

    def bar(self, role: Role, reason: str, now: float) -> Iterator[Notice]:
        if role not in self.bars:
            yield Notice(f"{self.hostname} is left out for {role}: {reason}")
        self.bars[role] = Bar(reason, now + BAR_SECONDS)

    def environment(self, role: Role) -> RenderEnvironment:
        fonts = next((each.fonts for each in self.environments.values()), "")
        return self.environments.get(role, RenderEnvironment(fonts=fonts))


class Likeness:
    """Says once that machines differ."""

    def __init__(self) -> None:
        self._has_told = False
        self._seen: set[tuple[Role, RenderEnvironment]] = set()

    def note(
        self,
        machine: Machine,
        role: Role,
        environment: RenderEnvironment,
        machines: Iterable[Machine],
    ) -> Iterator[Notice]:
        is_news, machine.environments[role] = role not in machine.environments, environment
        if is_news and not self._has_told and (role, environment) not in self._seen:
            self._seen.add((role, environment))
            unlike = (each for each in machines if not each.environment(role).is_like(environment))
            if other := next(unlike, None):
                self._has_told = True
                what = (
                    "fonts"
                    if other.environment(role).fonts != environment.fonts
                    else f"their {role}"
                )
                yield Notice(
                    f"{other.hostname} and {machine.hostname} differ in {what}. Each page's "
                    "pictures are taken alike where a machine can, so some are taken twice."
                )


def roles_of(plan: Plan) -> list[Role]:
    labels = dict.fromkeys(view.browser.label for view in plan.views)
    compare = [Role(Kind.COMPARE)] if plan.pairs() else []
    return [*compare, *(Role(Kind.RENDER, label) for label in labels), Role(Kind.CRAWL)]
