"""What passes between the scheduler and the executors, as JSON."""

from enum import StrEnum
from typing import TypeVar

import msgspec
from msgspec import Struct

from rendler.auth.login import Login
from rendler.common.errors import PageError
from rendler.model.captures import Capture, Visit
from rendler.model.findings import Comparison, FindingKind
from rendler.model.pages import Crawl
from rendler.model.plan import ArchiveFiles, CrawlOptions, RenderOptions
from rendler.model.reasons import Explanation, Reason, Why
from rendler.model.searches import Search, SearchResult
from rendler.model.states import State
from rendler.model.views import View
from rendler.web.scope import Scope

_Value = TypeVar("_Value", bound=Struct)


class Kind(StrEnum):
    """The kinds of task and executor, most urgent first. The value ends a task's id."""

    COMPARE = "cmpr"
    RENDER = "rndr"
    CRAWL = "crwl"

    @classmethod
    def of(cls, task_id: str) -> "Kind":
        return cls(task_id.rpartition("-")[2])


class Sources(Struct, frozen=True):
    """What a worker on the scheduler's machine reads from the disk."""

    folders: dict[str, str]
    archives: tuple[ArchiveFiles, ...]
    spa: bool


class CrawlTask(Struct, frozen=True, tag=True, rename="camel"):
    task_id: str
    url: str
    options: CrawlOptions = CrawlOptions()
    scope: Scope | None = None  # redirects that leave it are not followed
    login: Login | None = None


class RenderTask(Struct, frozen=True, tag=True, rename="camel"):
    task_id: str
    url: str
    view: View = View()
    options: RenderOptions = RenderOptions()
    visit: Visit | None = None  # with this, the page comes from an archive
    login: Login | None = None
    earlier: Capture | None = None  # which may stand for the page, if nothing has changed
    follows_changes: bool = False  # it may also if files are renamed, or rules that cannot match
    long_polls: tuple[str, ...] = ()  # patterns of requests that are not to be waited for
    search: Search | None = None  # With this, it looks for causes, and makes no capture.


class CompareTask(Struct, frozen=True, tag=True, rename="camel"):
    task_id: str
    reference: Capture
    subject: Capture
    reference_retakes: tuple[Capture, ...] = ()
    subject_retakes: tuple[Capture, ...] = ()
    ignore: tuple[FindingKind, ...] = ()
    audits_reference: bool = False  # both are replays of the archive that is being checked
    state: State | None = None


class CrawlResult(Crawl, frozen=True, kw_only=True, tag=True, rename="camel"):
    task_id: str


class RenderResult(Capture, frozen=True, kw_only=True, tag=True, rename="camel"):
    task_id: str
    image_url: str | None
    # By their patterns, whether each is a long poll.
    slow_requests: dict[str, bool] = msgspec.field(default_factory=dict)
    found: SearchResult | None = None


class SubstituteError(PageError):
    """The browser showed a substitute for the page. The result has its screenshot."""

    def __init__(self, result: RenderResult) -> None:
        super().__init__(str(result.error))
        self.result = result


class CompareResult(Comparison, frozen=True, kw_only=True, tag=True, rename="camel"):
    task_id: str
    more_takes: int = 0  # of each side, that might show the findings to be noise


class Failure(Struct, frozen=True, tag=True, rename="camel"):
    """An attempt failed."""

    task_id: str
    reason: str
    status: int | None = None
    retry_after: float = 0  # seconds that the host asked us to stay away
    # An executor gives its own. The default is for an engine that finds the executor dead or hung.
    why: Reason | None = Reason(Why.EXECUTOR_FAILED.id)
    traceback: str = ""  # of a programming error

    @property
    def explanation(self) -> Explanation:
        return Explanation.of(self.reason, self.why)


class Lost(Struct, frozen=True, tag=True, rename="camel"):
    """The task is to run again, and is not to blame: the attempt does not count."""

    task_id: str


class Breakdown(Struct, frozen=True, tag=True, rename="camel"):
    """The machine cannot do this kind of work, whatever the page."""

    reason: str
    disk_full: bool = False


Task = CrawlTask | RenderTask | CompareTask
Result = CrawlResult | RenderResult | CompareResult
Reply = Result | Failure | Lost


def recast(value: Struct, kind: type[_Value], **more: object) -> _Value:
    """A crawl, capture or comparison as its result, or the other way round."""
    fields = {**msgspec.structs.asdict(value), **more}
    return kind(**{name: fields[name] for name in kind.__struct_fields__ if name in fields})
