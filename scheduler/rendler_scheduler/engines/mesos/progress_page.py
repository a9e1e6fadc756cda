"""The page behind the framework's link in Mesos's UI. It needs no token, so it names no URL."""

import html
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from string import Template

from rendler.common.wording import count, duration
from rendler.model.findings import Verdict
from rendler_scheduler.engines.engine import Status
from rendler_scheduler.engines.mesos.books import Agent

_PAGE = Template(Path(__file__).with_name("progress_page.html").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Snapshot:
    """A copy of the figures, which the endpoint's threads can read while the run goes on."""

    verdicts: Counter[Verdict]
    pages: int = 0
    seconds: float = 0
    agents: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, status: Status, agents: Iterable[Agent], seconds: float) -> "Snapshot":
        rows = tuple(_row(each) for each in agents if each.executors or each.answers or each.bars)
        return cls(Counter(status.verdicts), status.pages, seconds, rows)

    def html(self) -> str:
        shown = [(each, self.verdicts[each]) for each in Verdict if self.verdicts[each]]
        done = self.verdicts.total()
        rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in self.agents)
        return _PAGE.substitute(
            headline=f"{done:,} of {count(self.pages, 'page')}",
            elapsed=duration(self.seconds),
            bar="".join(f'<i class="{each}" style="flex: {number}"></i>' for each, number in shown),
            left=self.pages - done,
            verdicts="".join(f'<li class="{each}">{number:,} {each}' for each, number in shown),
            agents="".join(f"<tr>{row}</tr>" for row in rows),
        )


def _row(agent: Agent) -> tuple[str, ...]:
    roles = Counter(str(each.role) for each in agent.executors if each.is_live)
    running = ", ".join(f"{number} {role}" for role, number in sorted(roles.items())) or "none"
    left_out = f" (left out for {', '.join(map(str, agent.bars))})" * bool(agent.bars)
    tasks = sum(len(each.tasks) for each in agent.executors)
    return agent.hostname, running + left_out, f"{tasks:,}", f"{agent.answers:,}"
