"""Keeping the machines out of the verdicts, where they differ in fonts or browser versions.

A render goes where its page's other capture was taken, or to a machine like it. Two renders that
run at once cannot know of each other, so if they come out unlike, one is taken again.
"""

from collections.abc import Callable, Iterable

from rendler.model import Look, PageRecord, View
from rendler_executors.messages import Kind
from rendler_scheduler.core.jobs import Job

# A machine's look is known from its first picture on, so a retake can miss only a few times.
RETAKES_PER_PAIR = 8


def render_job(record: PageRecord, view: View, pairs: Iterable[tuple[View, View]]) -> Job:
    partners = tuple(a if b == view else b for a, b in pairs if view in (a, b))
    return Job(Kind.RENDER, record, view, partners=partners)


def retake(
    record: PageRecord,
    reference: View,
    subject: View,
    can_render: Callable[[str, Look], bool],
    *,
    keep_reference: bool,
) -> Job | None:
    """The render that would make two captures alike, if they are not and a machine can do it."""
    for view, partner in [(subject, reference), (reference, subject)][: 1 if keep_reference else 2]:
        job = Job(Kind.RENDER, record, view, partners=(partner,))
        is_unlike = not job.look.is_like(record.captures[view.label].look)
        if is_unlike and can_render(view.browser.label, job.look):
            return job
    return None
