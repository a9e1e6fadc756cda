"""A run's login: tasks get it as they leave, so that the core and the store never see it."""

from msgspec.structs import replace

from rendler.auth.login import Login
from rendler.common.errors import RendlerError
from rendler.model.findings import Outcome, Verdict
from rendler.model.reasons import Why
from rendler_executors.messages import CompareTask, RenderTask, Task

MOST_REFUSALS = 5  # Fewer in a row may be pages that this user is just not let into.


class LoginWatch:
    def __init__(self, login: Login | None) -> None:
        self._login = login
        self._refusals = 0

    def with_login(self, task: Task) -> Task:
        """A replayed page is untrusted, and gets no login."""
        is_replay = isinstance(task, RenderTask) and task.visit
        if self._login is None or isinstance(task, CompareTask) or is_replay:
            return task
        return replace(task, login=self._login)

    def note(self, outcome: Outcome) -> None:
        if outcome.why and outcome.why.involves(Why.LOGIN_LOST):
            self._refusals += 1
        elif outcome.verdict not in (Verdict.SKIPPED, Verdict.ERROR):
            self._refusals = 0

    def check(self) -> None:
        if self._refusals >= MOST_REFUSALS:
            raise RendlerError(
                f"The login is lost: {self._refusals} pages in a row asked for it. "
                "Resume the run with a new one, and --retry-errors."
            )
