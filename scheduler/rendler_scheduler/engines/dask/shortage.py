"""Work that no Dask worker takes: explains why, and ends the run where waiting will not help."""

from collections.abc import Collection, Iterator

from rendler.common.errors import RendlerError
from rendler.common.wording import duration
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.dask.workers import Worker
from rendler_scheduler.engines.engine import Notice

# Time for workers that have just been started to register, and for an executor to start.
_GRACE_SECONDS, _NOTICE_SECONDS = 3, 10
_MAX_NAMED = 3
_BUSY = "The workers are busy or paused, or Dask's scheduler is silent."


class Shortage:
    def __init__(self, offer_timeout: float) -> None:
        self._offer_timeout = offer_timeout
        self._since: dict[Role, float] = {}
        self._warned: set[Role] = set()
        self._answered: set[Role] = set()

    def note_answer(self, role: Role) -> None:
        self._answered.add(role)
        self._since.pop(role, None)
        self._warned.discard(role)

    def check(
        self, wanted: Collection[Role], workers: Collection[Worker], now: float
    ) -> Iterator[Notice]:
        """Raises RendlerError when the run cannot go on."""
        is_busy = any(each.task for worker in workers for each in worker.executors)
        self._since = {role: self._since.get(role, now) for role in sorted(wanted, key=str)}
        for role, since in self._since.items():
            exclusions = {each.why_excluded(role, now): each.hostname for each in workers}
            is_impossible = bool(workers) and None not in exclusions
            reasons = [f"{name}: {reason}" for reason, name in exclusions.items() if reason]
            other = _BUSY if workers else "The cluster has no workers."
            what = (
                f"the {role} executor. {' '.join(reasons[:_MAX_NAMED]) if is_impossible else other}"
            )
            # If the role has run before, the worker that ran it may come back.
            if is_impossible and role not in self._answered:
                if now - since > _GRACE_SECONDS:
                    raise RendlerError(f"No worker can run {what}")
            elif is_busy:
                self._since[role] = now
            elif now - since > self._offer_timeout:
                waited = f"{duration(now - since)} (see --offer-timeout)"
                raise RendlerError(f"Gave up after {waited} on a worker for {what}")
            elif now - since > _NOTICE_SECONDS and role not in self._warned:
                self._warned.add(role)
                yield Notice(f"Waiting for a worker for {what}")
