"""A made-up web and store around the core, so that its rules are tested with no I/O."""

import copy
from collections import Counter

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Outcome, Verdict
from rendler.model.pages import Found, Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.views import USUAL_BROWSERS, Browser, Side, View
from rendler.web import urls
from rendler.web.scope import Scope
from rendler_executors.messages import (
    CompareResult,
    CrawlResult,
    CrawlTask,
    Kind,
    RenderResult,
    RenderTask,
)
from rendler_scheduler.core import events
from rendler_scheduler.core.crawler import LOOKAHEAD, RenderingCrawler

BROWSERS = tuple(View(Browser(engine.value, engine)) for engine in USUAL_BROWSERS)
TWO_SIDES = (View(side=Side.REFERENCE), View())


def plan_for(*seeds, views=BROWSERS, mirror=None, **options):
    scope = Scope(urls.folders(seeds), **({"mirror": mirror} if mirror else {}))
    return Plan(views=views, seeds=seeds, scope=scope, **options)


class World:
    """`web` gives for each URL its links, or the fields of its crawl. Any other is a 404."""

    def __init__(self, web, plan, scripted=None, lookahead=LOOKAHEAD, reference_urls=()):
        self.web, self.plan, self.scripted, self.lookahead = web, plan, scripted or {}, lookahead
        mirror = plan.scope.mirror
        self.records = {
            number: PageRecord(
                Page(number, url, 0, mirror.to_reference(url) if mirror.bases else None)
            )
            for number, url in enumerate(plan.seeds)
        }
        self.recorded = Counter()
        self.takes_needed = {}  # by URL, until its noise has shown itself
        self.images = {}  # by URL, an iterator of its takes' screenshots
        self.cuts, self.launched, self.killed = set(), [], []
        self.cut_patterns, self.reference_urls = (), reference_urls
        self.now = 0
        self.restart()

    def restart(self):
        """Forget all but the store, as after `kill -9`."""
        self.running = {}
        self.core = RenderingCrawler(
            self.plan, lookahead=self.lookahead, reference_urls=self.reference_urls
        )
        records = copy.deepcopy(list(self.records.values()))
        self.core.restore([record.page for record in records], records, self.now)
        self.tick(0)

    def send(self, event):
        self.running.pop(getattr(event, "task_id", None), None)
        instructions = self.core.handle(event)
        for instruction in instructions:
            self._carry_out(instruction)
        return instructions

    def tick(self, seconds):
        self.now += seconds
        self.send(events.Tick(self.now))

    def offer(self, crawl=99, render=99, compare=99, browsers=None):
        slots = {Kind.CRAWL: crawl, Kind.RENDER: render, Kind.COMPARE: compare}
        (answer,) = self.send(events.Offer("offer", slots, browsers))
        return list(answer.tasks) if isinstance(answer, events.Launch) else []

    def succeed(self, *tasks):
        for task in tasks:
            self.send(self.result_of(task))

    def finish(self):
        for _ in range(10_000):
            if self.core.is_done:
                return self.outcomes()
            self.offer()
            self.succeed(*self.running.values())
            self.tick(1)
        raise AssertionError("the run does not end")

    def outcomes(self):
        return {record.page.url: record.outcome for record in self.records.values()}

    def verdicts(self):
        return {urls.path(url): outcome.verdict for url, outcome in self.finish().items()}

    def result_of(self, task):
        if isinstance(task, CrawlTask):
            entry = self.web.get(task.url, {"found": Found.ABSENT, "reason": "404"})
            fields = entry if isinstance(entry, dict) else {"links": tuple(entry)}
            return CrawlResult(task_id=task.task_id, url=task.url, **fields)
        if isinstance(task, RenderTask):
            links = tuple(self.scripted.get(task.url, ()))
            fields = {"url": task.url, "view": task.view.label, "links": links, "image_url": None}
            entry = self.web.get(task.url)
            fields["redirect"] = entry.get("redirect") if isinstance(entry, dict) else None
            fields["image"] = next(self.images.get(task.url, iter(())), None)
            return RenderResult(task_id=task.task_id, **fields)
        views = {"reference": task.reference.view, "subject": task.subject.view}
        takes = 1 + len(task.subject_retakes)
        more_takes = max(0, self.takes_needed.get(task.subject.url, 1) - takes)
        verdict = Verdict.DIFFER if more_takes else Verdict.MATCH
        return CompareResult(task_id=task.task_id, verdict=verdict, more_takes=more_takes, **views)

    def _carry_out(self, instruction):
        match instruction:
            case events.Launch(_, tasks):
                self.launched += tasks
                self.running |= {task.task_id: task for task in tasks}
            case events.Kill(task_id):
                self.killed.append(self.running.pop(task_id))
            case events.RecordPage(page):
                self.recorded["page", page.url] += 1
                self.records[page.id] = PageRecord(page)
            case events.Forget(page_id, view):
                self.recorded["capture", page_id, view] -= 1
                record = self.records[page_id]
                del record.captures[view]
                record.comparisons = {k: x for k, x in record.comparisons.items() if view not in k}
            case events.RecordCut(limit, patterns):
                self.cut_patterns = patterns or self.cut_patterns
                self.cuts.add(limit)
            case events.RecordCrawl(page_id, side, crawl):
                self.recorded["crawl", page_id, side] += 1
                self.records[page_id].crawls[side] = crawl
            case events.Record(page_id, Capture() as capture) if capture.take > 1:
                self.records[page_id].retakes.setdefault(capture.view, []).append(capture)
            case events.Record(page_id, Capture() as capture):
                self.recorded["capture", page_id, capture.view] += 1
                self.records[page_id].captures[capture.view] = capture
            case events.Record(page_id, Comparison() as comparison):
                self.recorded["comparison", page_id, comparison.subject] += 1
                self.records[page_id].comparisons[comparison.reference, comparison.subject] = (
                    comparison
                )
            case events.Amend(page_id, Comparison() as fact):
                self.records[page_id].comparisons[fact.reference, fact.subject] = fact
            case events.Record(page_id, Outcome() as outcome):
                self.recorded["outcome", page_id] += 1
                self.records[page_id].outcome = outcome
