"""Errors that reach the user. Each message is one line: the cause, then the fix."""

import errno


class RendlerError(Exception):
    """The work could not be finished."""

    exit_status = 3


class InputError(RendlerError):
    """Wrong usage or unreadable input."""

    exit_status = 2


class DiskFullError(RendlerError):
    """No page is to blame, so the run stops rather than record errors."""


class PageError(RendlerError):
    """One attempt at one page failed. Another may succeed.

    `reason` is an `Explanation` wherever it can become a page's verdict.
    """

    def __init__(
        self, reason: object, *, status: int | None = None, retry_after: float = 0
    ) -> None:
        super().__init__(reason)
        self.status = status
        self.retry_after = retry_after


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
