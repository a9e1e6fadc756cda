"""Running a task so that no value of its login is in its result or its error."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from rendler.auth.redaction import Redactor, values_of
from rendler.common.errors import PageError
from rendler.model.reasons import Explanation
from rendler_executors.messages import CrawlResult, CrawlTask, RenderResult, RenderTask

_Task = TypeVar("_Task", CrawlTask, RenderTask)
_Result = TypeVar("_Result", CrawlResult, RenderResult)


def redacted(task: _Task, run: Callable[[_Task, Redactor], _Result]) -> _Result:
    """A link that held a token is stored with its placeholder, and gets the token back here."""
    if task.login is None:
        return run(task, Redactor())
    redactor = Redactor(values_of(task.login), public=task.url)
    url = Redactor(values_of(task.login.part_for(task.url))).restore(task.url)
    try:
        return redactor.hide_in(run(replace(task, url=url), redactor))
    except PageError as error:
        text, why = Explanation.of_error(error)
        reason = Explanation(redactor.hide(text), redactor.hide_in(why))
        raise PageError(reason, status=error.status, retry_after=error.retry_after) from None
