"""What the core is told, and what it asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Outcome
from rendler.model.pages import Crawl, Page
from rendler.model.plan import Limit
from rendler.model.views import RenderEnvironment, Side
from rendler_executors.messages import CrawlTask, Kind, RenderTask, Reply, Task


class Role(NamedTuple):
    """What one executor does. A render executor holds one browser, named by its label."""

    kind: Kind
    browser: str | None = None

    @classmethod
    def of(cls, task: Task) -> "Role":
        browser = task.view.browser.label if isinstance(task, RenderTask) else None
        return cls(Kind.of(task.task_id), browser)

    def __str__(self) -> str:
        return self.browser or self.kind.name.lower()


@dataclass(frozen=True)
class Tick:
    """The time, in seconds on any steady clock."""

    now: float


@dataclass(frozen=True)
class Offer:
    """Room for tasks. `browsers` limits the renders per browser label; None takes any."""

    id: str
    slots: Mapping[Kind, int]
    browsers: Mapping[str, int] | None = None
    environments: Mapping[str, RenderEnvironment] = field(default_factory=dict)  # where known
    places: Mapping[str | None, str] = field(default_factory=dict)  # by browser; None for the rest
    queued: bool = False  # its tasks wait for their turn, and have no deadline until `Started`


@dataclass(frozen=True)
class Started:
    task_id: str


@dataclass(frozen=True)
class Supply:
    """What offers to expect from now on: each browser's environments, and the machines."""

    environments: Mapping[str, frozenset[RenderEnvironment]]
    places: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Probe:
    """A URL was just fetched outside any task, and its host asked for these waits, in seconds."""

    url: str
    crawl_delay: float = 0
    retry_after: float = 0


Event = Tick | Offer | Started | Supply | Probe | Reply


@dataclass(frozen=True)
class Launch:
    offer_id: str
    tasks: tuple[Task, ...]


@dataclass(frozen=True)
class Decline:
    offer_id: str


@dataclass(frozen=True)
class Kill:
    task_id: str


@dataclass(frozen=True)
class ReadStored:
    """Answer this task from an earlier run, or from what an archive holds. It needs no offer."""

    task: CrawlTask | RenderTask
    page: Page
    side: Side


@dataclass(frozen=True)
class RecordPage:
    page: Page


@dataclass(frozen=True)
class RecordCut:
    limit: Limit
    patterns: tuple[str, ...] = ()  # of the URLs that it left out, or whose states it did


@dataclass(frozen=True)
class RecordCrawl:
    page_id: int
    side: Side
    crawl: Crawl


@dataclass(frozen=True)
class Record:
    page_id: int
    fact: Capture | Comparison | Outcome


@dataclass(frozen=True)
class Amend:
    """Replace what was recorded by the same, with the causes of its findings."""

    page_id: int
    fact: Capture | Comparison


@dataclass(frozen=True)
class Forget:
    """Remove a first take and its comparisons. It will be taken again."""

    page_id: int
    view: str


# The records that answer one event must be stored together or not at all.
Instruction = (
    Launch
    | Decline
    | Kill
    | ReadStored
    | RecordPage
    | RecordCut
    | RecordCrawl
    | Record
    | Amend
    | Forget
)
