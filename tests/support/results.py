"""Runs with the findings, errors and pictures that a test names, made without a browser."""

from dataclasses import dataclass, field

from PIL import Image

from rendler.model.approvals import digest
from rendler.model.captures import Capture, Resource
from rendler.model.findings import Comparison, Finding, FindingKind, Outcome, Scores, Verdict, worst
from rendler.model.pages import Crawl, Found, Page
from rendler.model.plan import Plan
from rendler.model.reasons import Change
from rendler.model.states import State
from rendler.model.views import Box, Side
from rendler.store.writer import RunWriter
from tests.support.pictures import png
from tests.support.runs import VIEWS

SITE = "http://site.test/"
BOX = Box(10, 20, 60, 30)


def finding(message, kind="color", group=None, severity=0.5, selector="footer", box=BOX):
    """Its message stands for its change."""
    facts = FindingKind(kind), message, box, box, selector, severity, group or message
    data = {"changes": (Change("made up", None, message),), "fingerprints": (digest(message),)}
    return Finding(*facts, rule="made-up", **data)


def picture(colour="white", box=BOX, size=(200, 100)):
    image = Image.new("RGB", size, "white")
    image.paste(colour, (box.x, box.y, box.x + box.width, box.y + box.height))
    return png(image)


WHITE = picture()


@dataclass
class Result:
    path: str
    findings: tuple = ()  # in the last view
    minor: tuple = field(default=(), kw_only=True)  # in the last view too
    error: str | None = None
    skipped: str | None = None
    verdict: Verdict = Verdict.MATCH  # without findings; an error is the last capture's
    reason: str | None = None
    title: str = ""
    scores: Scores = field(default_factory=lambda: Scores(1, 1, 1))
    pictures: tuple = (WHITE, WHITE)
    texts: tuple = ("Same words", "Same words")
    masks: tuple = ()
    unlisted: tuple = ()
    links: tuple = ()
    state: str = ""
    vdom: str = ""
    faults: tuple = ()  # in every view
    resources: tuple = (Resource(f"{SITE}a.css", "stylesheet", 200),)


def begin_run(folder, results, site=SITE, views=VIEWS, **plan):
    """The run has its pages, and is open for `add_result`. In a run's folder, it is an analysis."""
    pages = [
        Page(number, site + each.path, state=State(each.state) if each.state else None)
        for number, each in enumerate(results)
    ]
    plan = Plan(views=views, seeds=(site,), **plan)
    if not folder.exists():
        return RunWriter.create(folder, plan, pages)
    run = RunWriter(folder)
    run.add_analysis(plan, pages, ())
    return run


def add_result(run, number, result):
    url = run.page(number).url
    if reason := result.error or result.skipped:
        run.add_crawl(number, Side.SUBJECT, Crawl(url=url, found=Found.ABSENT, reason=reason))
        run.add_outcome(number, Outcome(Verdict.ERROR if result.error else Verdict.SKIPPED, reason))
        return
    run.add_crawl(number, Side.SUBJECT, Crawl(url=url, status=200, links=result.links))
    for view in run.plan.views:
        side = view == run.plan.views[-1]
        image = run.blobs.put(result.pictures[side], ".png")
        text = run.blobs.put(result.texts[side].encode(), ".txt")
        blobs = {"image": image, "thumbnail": run.blobs.put(WHITE, ".png"), "text": text}
        blobs["vdom"] = run.blobs.put(result.vdom.encode(), ".vdom") if result.vdom else None
        facts = {"title": result.title, "resources": result.resources, "faults": result.faults}
        facts["error"] = result.reason if side and result.verdict is Verdict.ERROR else None
        run.add_capture(number, Capture(view=view.label, url=url, **facts, **blobs))
    verdicts = []
    for reference, subject in run.plan.pairs():
        findings = result.findings * (subject == run.plan.views[-1])
        verdicts.append(Verdict.DIFFER if findings else result.verdict)
        views = {"reference": reference.label, "subject": subject.label}
        facts = {"scores": result.scores, "findings": findings, "masks": result.masks}
        facts |= {"reason": result.reason, "unlisted": result.unlisted}
        facts["minor"] = result.minor * (subject == run.plan.views[-1])
        run.add_comparison(number, Comparison(**views, verdict=verdicts[-1], **facts))
    run.add_outcome(number, Outcome(worst(verdicts), result.reason))


def run_of(folder, *results, **options):
    with begin_run(folder, results, **options) as run:
        with run.transaction():
            for number, result in enumerate(results):
                add_result(run, number, result)
        run.finish()
    return folder
