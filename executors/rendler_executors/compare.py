"""CompareExecutor: two captures in, their comparison out."""

import gc

from rendler.compare.captures import compare_captures
from rendler.store.blobs import Blobs
from rendler_executors.messages import CompareResult, CompareTask, recast


class CompareExecutor:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        # A comparison makes many objects that all live to its end. They are collected then, once.
        gc.freeze()

    def run(self, task: CompareTask) -> CompareResult:
        gc.disable()
        try:
            comparison, more_takes = compare_captures(
                (task.reference, *task.reference_retakes),
                (task.subject, *task.subject_retakes),
                self._blobs.get,
                task.ignore,
                audits_reference=task.audits_reference,
                state=task.state,
            )
        finally:
            gc.enable()
            gc.collect()
        return recast(comparison, CompareResult, task_id=task.task_id, more_takes=more_takes)

    def close(self) -> None:
        """It holds nothing."""
