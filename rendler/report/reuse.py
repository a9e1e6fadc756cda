"""What reusing captures has saved, and why not more."""

from collections import Counter
from dataclasses import dataclass

from rendler.store.run import Run


@dataclass(frozen=True)
class Savings:
    reused: int  # pages that no browser saw on the side that reuses
    rendered: Counter[str]  # the other pages that have a capture, by why


def savings_of(run: Run) -> Savings:
    reused, rendered = 0, Counter[str]()
    labels = [view.label for view in run.plan.views if view.side is run.plan.reusing_side]
    for record in run.finished():
        captures = [x for x in map(record.captures.get, labels) if x and x.thumbnail]
        if fresh := [each for each in captures if not each.reused]:
            rendered[fresh[0].not_reused or "the other side has no screenshot of it"] += 1
        elif captures:
            reused += 1
    return Savings(reused, rendered)
