import pytest

from rendler_executors.messages import Kind, RenderTask
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.dask.workers import Executor, Worker, executor_to_evict, hosts_for

CHROMIUM, FIREFOX = Role(Kind.RENDER, "chromium"), Role(Kind.RENDER, "firefox")
TASK = RenderTask("00000-rndr", "http://site.test/")


def fill(worker):
    while hosts_for(CHROMIUM, [worker], 0):
        worker.executors.append(Executor("", worker, CHROMIUM, 0, TASK, is_ready=True))
    return worker.executors


@pytest.mark.parametrize(
    ("threads", "memory", "browsers"), [(4, None, 4), (2, 64e9, 2), (8, 4e9, 2), (8, 1e9, 1)]
)
def test_threads_and_memory_bound_the_browsers(threads, memory, browsers):
    assert len(fill(Worker("a", "a", threads, memory))) == browsers


def test_browsers_take_turns_on_a_full_worker():
    worker = Worker("a", "a", 1, None)
    (executor,) = fill(worker)
    assert (hosts_for(FIREFOX, [worker], 5), executor_to_evict(FIREFOX, [worker], 5)) == ([], None)
    executor.task = None
    assert executor_to_evict(FIREFOX, [worker], 5) is executor


def test_a_worker_that_is_busy_with_other_work_holds_up_no_other():
    busy, free = Worker("a", "a", 4, None), Worker("b", "b", 1, None)
    busy.executors.append(Executor("", busy, CHROMIUM, since=0))
    assert hosts_for(CHROMIUM, [busy, free], 0) == []
    assert hosts_for(CHROMIUM, [busy, free], 5) == [free]


def test_a_large_cluster_fills_in_steps_that_at_most_double():
    workers, numbers = [Worker(str(n), "", 1, None) for n in range(100)], []
    while hosts := hosts_for(CHROMIUM, workers, 0):
        numbers.append(len(hosts))
        for each in hosts:
            each.executors.append(Executor("", each, CHROMIUM, 0, TASK, is_ready=True))
    assert numbers == [1, 1, 2, 4, 8, *[10] * 8, 4]
