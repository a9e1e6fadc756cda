"""CompareExecutor: two captures in, their comparison out."""

from rendler.compare.captures import compare_captures
from rendler.store.blobs import Blobs
from rendler_executors.messages import CompareResult, CompareTask, recast


class CompareExecutor:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def run(self, task: CompareTask) -> CompareResult:
        comparison, wants_take = compare_captures(
            (task.reference, *task.reference_retakes),
            (task.subject, *task.subject_retakes),
            self._blobs.get,
            task.ignore,
            audits_reference=task.audits_reference,
        )
        return recast(comparison, CompareResult, task_id=task.task_id, wants_take=wants_take)

    def close(self) -> None:
        """It holds nothing."""
