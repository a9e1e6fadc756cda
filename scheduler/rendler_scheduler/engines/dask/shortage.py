"""Work that no Dask worker does: saying why, and giving up where waiting is no use."""

from collections.abc import Collection, Iterator

from rendler.common.errors import RendlerError
from rendler.common.wording import duration
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.dask.workers import Worker
from rendler_scheduler.engines.engine import Notice

# Time for workers that have just been started to register, and for an executor to start.
_PATIENCE_SECONDS, _NOTICE_SECONDS = 3, 10
_NAMED = 3
_BUSY = "The workers are busy or paused, or Dask's scheduler is silent."


class Shortage:
    def __init__(self, offer_timeout: float) -> None:
        self._offer_timeout = offer_timeout
        self._since: dict[Role, float] = {}
        self._told: set[Role] = set()
        self._answered: set[Role] = set()

    def note_answer(self, role: Role) -> None:
        self._answered.add(role)
        self._since.pop(role, None)
        self._told.discard(role)

    def review(
        self, wanted: Collection[Role], workers: Collection[Worker], now: float
    ) -> Iterator[Notice]:
        """Raises RendlerError when the run cannot go on."""
        is_busy = any(each.task for worker in workers for each in worker.executors)
        self._since = {role: self._since.get(role, now) for role in sorted(wanted, key=str)}
        for role, since in self._since.items():
            objections = {each.objection(role, now): each.hostname for each in workers}
            is_hopeless = bool(workers) and None not in objections
            reasons = [f"{name}: {reason}" for reason, name in objections.items() if reason]
            other = _BUSY if workers else "The cluster has no workers."
            what = f"the {role} executor. {' '.join(reasons[:_NAMED]) if is_hopeless else other}"
            # Where it has worked, the worker that did it may come back.
            if is_hopeless and role not in self._answered:
                if now - since > _PATIENCE_SECONDS:
                    raise RendlerError(f"No worker can run {what}")
            elif is_busy:
                self._since[role] = now
            elif now - since > self._offer_timeout:
                waited = f"{duration(now - since)} (see --offer-timeout)"
                raise RendlerError(f"Gave up after {waited} on a worker for {what}")
            elif now - since > _NOTICE_SECONDS and role not in self._told:
                self._told.add(role)
                yield Notice(f"Waiting for a worker for {what}")
