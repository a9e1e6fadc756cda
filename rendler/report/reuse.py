"""What --changed-only has saved, and why not more."""

from collections import Counter
from dataclasses import dataclass

from rendler.store.run import Run


@dataclass(frozen=True)
class Savings:
    reused: int  # pages that no browser saw
    rendered: Counter[str]  # the other pages that have a capture, by why


def savings_of(run: Run) -> Savings:
    reused, rendered = 0, Counter[str]()
    labels = [view.label for view in run.plan.subject_views]
    for record in run.finished():
        captures = [x for x in map(record.captures.get, labels) if x and x.thumbnail]
        if fresh := [each for each in captures if not each.reused]:
            rendered[fresh[0].not_reused or "the earlier run has no screenshot of it"] += 1
        elif captures:
            reused += 1
    return Savings(reused, rendered)
