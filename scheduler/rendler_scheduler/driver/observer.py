"""Who watches a run, and may stop it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from rendler.common.errors import RendlerError
from rendler.model.findings import Outcome
from rendler.model.pages import Page
from rendler.report.overview import Overview
from rendler.store.run import Run
from rendler_scheduler.engines.engine import Status


class Observer:
    """This one ignores everything. A subclass overrides what it needs."""

    def indexing(self, files: Sequence[Path]) -> AbstractContextManager[Callable[[int, int], None]]:
        """Gives the function that is told the bytes done and the bytes in all."""
        return nullcontext(lambda done, total: None)

    def running(self, run: Run, where: str) -> AbstractContextManager[None]:
        """Entered for as long as tasks run."""
        return nullcontext()

    def should_stop(self) -> bool:
        """Asked between two events. A run that is stopped can be resumed."""
        return False

    def update(self, status: Status) -> None: ...

    def finished(self, page: Page, outcome: Outcome) -> None: ...

    def warn(self, message: str) -> None: ...

    def reported(self, run: Run, overview: Overview | None, no_graph: RendlerError | None) -> None:
        """The reports are written. A run of `rendler vdom` has no overview."""
