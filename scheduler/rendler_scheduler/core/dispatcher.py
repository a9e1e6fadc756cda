"""From jobs to running tasks: the three queues, offers, retries and deadlines."""

import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from rendler.model.plan import Plan
from rendler.model.views import RenderEnvironment
from rendler.web import urls
from rendler_executors.messages import (
    CrawlResult,
    CrawlTask,
    Failure,
    Kind,
    RenderResult,
    RenderTask,
    Reply,
    Task,
)
from rendler_scheduler.core.events import Offer, Probe, ReadStored, Role, Supply
from rendler_scheduler.core.hosts import Hosts
from rendler_scheduler.core.jobs import Job
from rendler_scheduler.core.queues import JobQueue, Need

_BUSY_STATUSES, _BUSY_PAUSE = (429, 503), 2
# Executors keep the time limits themselves. One that is this much later counts as hung.
_GRACE_SECONDS = 600
_TIMEOUTS = 6  # A page may be loaded twice, and its requests waited for after its document.
# The machine may be to blame for a failure, so a retry waits this long for another machine.
_AVOID_SECONDS = 30
_MOST_SLOW_REQUESTS = 200


class Dispatcher:
    def __init__(self, plan: Plan, first_task: int = 0) -> None:
        self._plan = plan
        self.crawl_queue = JobQueue()
        self.render_queue = JobQueue()
        self.compare_queue = JobQueue()
        self._queues = {
            Kind.COMPARE: self.compare_queue,
            Kind.RENDER: self.render_queue,
            Kind.CRAWL: self.crawl_queue,
        }
        self._hosts = Hosts(plan.politeness)
        self.running: dict[str, Job] = {}
        self.held_up_by: str | None = None  # why the last offer left a browser idle
        self.now = 0.0
        self.next_number = first_task
        self.supply = Supply({})
        # By pattern, whether a slow request has never been seen to end.
        self._is_long_poll: dict[str, bool] = {}
        self._without_executor: set[str] = set()  # running tasks that the driver answers
        self._deadlines: dict[str, float] = {}
        self._retries: list[tuple[float, str, Job]] = []  # a heap, by when they are due

    @property
    def launched(self) -> int:
        """How many tasks the executors have."""
        return len(self.running) - len(self._without_executor)

    def submit(self, job: Job) -> list[ReadStored]:
        job.is_live = self._plan.is_live(job.view.side)
        if not job.is_stored(self._plan):
            self._queues[job.kind].add(job)
            return []
        task = self._start(job)
        assert isinstance(task, CrawlTask | RenderTask)
        self._without_executor.add(task.task_id)
        return [ReadStored(task, job.record.page, job.view.side)]

    def retry(self, job: Job, task_id: str) -> None:
        """Submit the job again after 1 s, then 4 s: long enough for a server to restart."""
        if job.place:
            job.failed_on, job.avoids_until = job.failed_on | {job.place}, self.now + _AVOID_SECONDS
        heapq.heappush(self._retries, (self.now + job.failures**2, task_id, job))

    def due(self) -> list[Job]:
        jobs = []
        while self._retries and self._retries[0][0] <= self.now:
            jobs.append(heapq.heappop(self._retries)[2])
        return jobs

    def overdue(self) -> list[str]:
        # All tasks are given the same time, so they stand in the order of their deadlines.
        late = itertools.takewhile(lambda item: item[1] < self.now, self._deadlines.items())
        return [task_id for task_id, _ in late]

    def start_clock(self, task_id: str) -> None:
        if task_id in self.running:
            allowed = (
                _TIMEOUTS * self._plan.render.timeout + self._plan.render.delay + _GRACE_SECONDS
            )
            self._deadlines.setdefault(task_id, self.now + allowed)

    def wanted(self) -> set[Role]:
        """The roles that have a job which could start now."""
        self._wake(self._hosts.after_pause(self.now))
        wanted = {
            Role(kind, need.browser)
            for kind, queue in self._queues.items()
            for need in queue.ready(self._is_open)
        }
        self.held_up_by = None if wanted else self._obstacle(self._queues, lambda _: True)
        return wanted

    def can_render(self, browser: str, environment: RenderEnvironment) -> bool:
        return any(map(environment.is_like, self.supply.environments.get(browser, ())))

    def fill(self, offer: Offer) -> tuple[Task, ...]:
        taken: Counter[str | None] = Counter()

        def suits(need: Need) -> bool:
            browser, limits = need.browser, offer.browsers
            is_avoided = (
                offer.places.get(browser) in need.failed_on and self.now < need.avoids_until
            )
            if is_avoided and self.supply.places - need.failed_on:
                return False
            if browser is None:
                return True
            if limits is not None and taken[browser] >= limits.get(browser, 0):
                return False
            # A render environment that no machine has is not waited for.
            is_like = need.environment.is_like(offer.environments.get(browser, RenderEnvironment()))
            return is_like or not self.can_render(browser, need.environment)

        self._wake(self._hosts.after_pause(self.now))
        tasks = []
        for kind, queue in self._queues.items():
            for _ in range(offer.slots.get(kind, 0)):
                if (job := queue.take(suits, self._is_open)) is None:
                    break
                taken[job.browser] += 1
                job.place = offer.places.get(job.browser)
                tasks.append(self._start(job))
                if not offer.queued:
                    self.start_clock(tasks[-1].task_id)
        idle = offer.slots.get(Kind.RENDER, 0) > len(tasks) - taken[None]
        offered = (kind for kind in self._queues if offer.slots.get(kind, 0) > 0)
        self.held_up_by = self._obstacle(offered, suits) if idle else None
        return tuple(tasks)

    def end(self, reply: Reply) -> Job | None:
        """The job that the reply is about, if its task was still running."""
        job = self.running.pop(reply.task_id, None)
        self._deadlines.pop(reply.task_id, None)
        self._without_executor.discard(reply.task_id)
        if isinstance(reply, RenderResult):
            self._note_slow_requests(reply.slow_requests)
        if job and (host := job.host):
            pause = 0.0
            if isinstance(reply, CrawlResult):
                self._hosts.set_crawl_delay(host, reply.delay)
            elif isinstance(reply, Failure):
                pause = reply.retry_after or _BUSY_PAUSE * (reply.status in _BUSY_STATUSES)
            self._hosts.ended(host, self.now, pause)
            self._wake([host])
        return job

    def note_probe(self, probe: Probe) -> None:
        host = urls.host(probe.url)
        if probe.crawl_delay:
            self._hosts.set_crawl_delay(host, probe.crawl_delay)
        self._hosts.pause(host, self.now, probe.retry_after)
        self._wake([host])

    def _note_slow_requests(self, found: Mapping[str, bool]) -> None:
        known = self._is_long_poll
        for pattern, is_long_poll in found.items():
            known[pattern] = known.pop(pattern, True) and is_long_poll
            if len(known) > _MOST_SLOW_REQUESTS:
                del known[next(iter(known))]

    def _wake(self, hosts: Iterable[str]) -> None:
        for host in hosts:
            self.render_queue.wake(host)
            self.crawl_queue.wake(host)

    def _is_open(self, host: str) -> bool:
        return not self._hosts.obstacle(host, self.now)

    def _obstacle(self, kinds: Iterable[Kind], suits: Callable[[Need], bool]) -> str | None:
        host = next(filter(None, (self._queues[kind].closed_host(suits) for kind in kinds)), None)
        return host and f"{host} ({self._hosts.obstacle(host, self.now)})"

    def _start(self, job: Job) -> Task:
        task_id = f"{self.next_number:05}-{job.kind}"
        self.next_number += 1
        self.running[task_id] = job
        if host := job.host:
            self._hosts.started(host)
        long_polls = tuple(each for each, is_one in self._is_long_poll.items() if is_one)
        return job.start(task_id, self._plan, long_polls)
