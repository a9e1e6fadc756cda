"""Making an executor, and turning the result or the exception of a task into a message."""

import traceback
from typing import Any, Protocol

from rendler.archive.replay import Ask
from rendler.auth.redaction import Redactor, values_of
from rendler.common.errors import PageError, RendlerError, is_disk_full
from rendler.model.reasons import Explanation, Why
from rendler.net.folders import Folders
from rendler.store.blobs import Blobs
from rendler_executors.messages import (
    Breakdown,
    CompareTask,
    Failure,
    Kind,
    Result,
    SubstituteError,
    Task,
)

# For an executor's process. Executors already fill the cores; thread pools would only cost memory.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "VIPS_CONCURRENCY": "1", "MALLOC_ARENA_MAX": "2"}


class Executor(Protocol):
    def run(self, task: Any) -> Result: ...

    def close(self) -> None: ...


def make_executor(kind: Kind, blobs: Blobs, folders: Folders, ask: Ask | None = None) -> Executor:
    # A process pays for the libraries of its own kind only.
    match kind:
        case Kind.CRAWL:
            from rendler_executors.crawl import CrawlExecutor

            return CrawlExecutor(folders)
        case Kind.RENDER:
            from rendler_executors.render import RenderExecutor

            return RenderExecutor(blobs, folders, ask)
        case Kind.COMPARE:
            from rendler_executors.compare import CompareExecutor

            return CompareExecutor(blobs)


def attempt(executor: Executor, task: Task) -> Result | Failure | Breakdown:
    try:
        return executor.run(task)
    except SubstituteError as error:
        return error.result
    except PageError as error:
        reason, why = Explanation.of_error(error)
        return Failure(task.task_id, reason, error.status, error.retry_after, why)
    except RendlerError as error:
        return Breakdown(str(error))
    except Exception as error:  # noqa: BLE001 - one page must not end the run
        if isinstance(error, OSError) and is_disk_full(error):
            return Breakdown(str(error), disk_full=True)
        reason, why = Why.INTERNAL_ERROR(detail=f"{type(error).__name__}: {error}")
        login = None if isinstance(task, CompareTask) else task.login
        redactor = Redactor(values_of(login) if login else ())
        reason, trace = (
            redactor.hide(text).encode(errors="replace").decode()
            for text in (reason, traceback.format_exc())
        )
        return Failure(task.task_id, reason, why=why, traceback=trace)
