"""What the core is told, and what it asks for."""

from collections.abc import Mapping
from dataclasses import dataclass

from rendler.model import Capture, Comparison, Crawl, Outcome, Page, Side
from rendler.plan import Limit
from rendler_executors.messages import CrawlTask, Kind, RenderTask, Reply, Task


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


@dataclass(frozen=True)
class Probe:
    """A URL was just fetched outside any task, and its host asked for these waits, in seconds."""

    url: str
    crawl_delay: float = 0
    retry_after: float = 0


Event = Tick | Offer | Probe | Reply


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
class Recall:
    """Answer this task from the earlier run that is the reference. It needs no offer."""

    task: CrawlTask | RenderTask


@dataclass(frozen=True)
class RecordPage:
    page: Page


@dataclass(frozen=True)
class RecordCut:
    limit: Limit


@dataclass(frozen=True)
class RecordCrawl:
    page_id: int
    side: Side
    crawl: Crawl


@dataclass(frozen=True)
class Record:
    page_id: int
    fact: Capture | Comparison | Outcome


# The records that answer one event must be stored together or not at all.
Instruction = Launch | Decline | Kill | Recall | RecordPage | RecordCut | RecordCrawl | Record
