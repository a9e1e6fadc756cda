"""The run's log, which answers "why did it do that?". It holds no secret."""

import contextlib
import logging
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from rendler.auth.login import Login
from rendler.auth.redaction import Redactor, values_of
from rendler.common.wording import printable
from rendler.model.plan import ATTEMPTS, Plan
from rendler.model.states import with_state
from rendler_executors.messages import CompareResult, Failure, Kind, Lost, RenderResult, Reply
from rendler_scheduler.core.jobs import Job

LOGGER = logging.getLogger("rendler.run")  # At the level INFO, it hears all runs' logs.
_PASSWORD = re.compile(r"://[^\s/]*@")
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&;#][\w.-]{,40}(token|secret|pass|auth|sess|credential|jwt|key|sig|ticket)[\w.-]{,40}=)"
    r'[^\s&"]+'
)
_LONG_OPTIONS = ("script", "approvals", "rejected", "extra_urls", "states")


class _File(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk ends the run with one line, where logging would print a traceback."""
        raise


class RunLog:
    """Lines that come together become one record, which keeps the scheduler fast."""

    def __init__(self, handler: logging.Handler | None = None, login: Login | None = None) -> None:
        self._handler = handler or logging.NullHandler()
        self._redactor = Redactor(values_of(login or Login()))
        self._lines: list[str] = []
        self._flushed_at = 0.0
        self._launched_at: dict[str, float] = {}

    @classmethod
    @contextlib.contextmanager
    def open(cls, path: Path, login: Login | None) -> Iterator["RunLog"]:
        with contextlib.closing(_File(path, encoding="utf-8")) as handler:
            log = cls(handler, login)
            try:
                yield log
            except Exception as error:
                log.add(f"The run failed: {error}")
                raise
            finally:
                log.flush()

    def add(self, line: str) -> None:
        self._lines.append(line)

    def flush(self, unless_within: float = 0) -> None:
        if not self._lines or time.monotonic() - self._flushed_at < unless_within:
            return
        lines, self._lines, self._flushed_at = self._lines, [], time.monotonic()
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        text = self._redactor.hide("\n".join(f"{now} {printable(each)}" for each in lines))
        text = _SECRET_PARAMETER.sub(r"\1…", _PASSWORD.sub("://…@", text))
        record = LOGGER.makeRecord(LOGGER.name, logging.INFO, "", 0, text, (), None)
        self._handler.handle(record)
        if LOGGER.isEnabledFor(logging.INFO):
            LOGGER.handle(record)

    def options(self, plan: Plan) -> None:
        fields = msgspec.to_builtins(plan)
        for name in _LONG_OPTIONS:
            fields.pop(name, None)
            fields["render"].pop(name, None)
        for route in (fields["crawl"]["route"], fields["render"]["route"]):
            route["authorities"] = route["authorities"].count("BEGIN")
        self.add(f"Options: {msgspec.json.encode(fields).decode()}")

    def launched(self, task_id: str, job: Job) -> None:
        self._launched_at[task_id] = time.monotonic()
        view = "" if job.kind is Kind.CRAWL else f" in {job.view.label}"
        view += f" against {job.reference.label}" if job.reference else ""
        take = ", for causes" if job.search else f", take {job.take}" if job.take > 1 else ""
        machine = f", on {job.place}" if job.place else ""
        name = with_state(job.url, job.record.page.state_name)
        self.add(f"{task_id} started: {name}{view}{take}{machine}")

    def killed(self, task_id: str) -> None:
        seconds = time.monotonic() - self._launched_at.pop(task_id)
        self.add(f"{task_id} after {seconds:.2f} s: failed, since its executor stopped answering")

    def ended(self, reply: Reply, job: Job) -> None:
        """Before the core counts it."""
        seconds = time.monotonic() - self._launched_at.pop(reply.task_id)
        match reply:
            case Failure(reason=text) if job.search:
                result = f"failed, so its causes stay unknown: {text}"
            case RenderResult(error=str(text)) if not job.is_live:
                result = text
            case Failure(reason=text) | RenderResult(error=str(text)):
                result = f"failed, attempt {job.failures + 1} of {ATTEMPTS}: {text}"
            case Lost():
                result = "lost, through no fault of its own. It runs again."
            case CompareResult() if reply.more_takes:
                result = f"{reply.verdict}. Another take may show that to be noise."
            case RenderResult(unfinished=str(text)):
                result = f"done, though {text}"
            case _:
                result = "done"
        self.add(f"{reply.task_id} after {seconds:.2f} s: {result}")
        if isinstance(reply, Failure):
            self._lines += (f"{reply.task_id} | {each}" for each in reply.traceback.splitlines())
