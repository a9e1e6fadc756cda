"""Made-up browsers that each show a page in their own way, and a judge that compares them."""

from rendler.compare import odd_one_out
from rendler.model.approvals import digest
from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Finding, FindingKind, Outcome, Verdict, worst
from rendler.model.pages import Crawl, Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Change
from rendler.model.views import Box, Browser, BrowserType, Side, View, Viewport
from rendler.store.writer import RunWriter
from tests.support.results import SITE, WHITE

BOXES = {"page": Box(0, 0, 200, 100), "logo": Box(0, 0, 40, 20), "menu": Box(100, 50, 60, 20)}
DESKTOP = Viewport()
SOUND = dict.fromkeys(BOXES, "blue")


def views_of(*browsers, sizes=(DESKTOP,)):
    return tuple(View(Browser(x, BrowserType.CHROMIUM), size) for size in sizes for x in browsers)


THREE = views_of("chromium", "firefox", "webkit")


def judged(reference, subject, faults):
    """`faults` has for some views the colours of some elements. One with None is missing."""
    before, after = (SOUND | faults.get(view, {}) for view in (reference, subject))
    findings = tuple(_finding(x, before[x], after[x]) for x in BOXES if before[x] != after[x])
    verdict = Verdict.DIFFER if findings else Verdict.MATCH
    return Comparison(reference=reference, subject=subject, verdict=verdict, findings=findings)


def _finding(name, old, new):
    kind, words = ("color", f"is {new}, not {old}") if old else ("added", "is new")
    kind, words = (kind, words) if new else ("missing", "is missing")
    boxes = (colour and BOXES[name] for colour in (old, new))
    return Finding(
        FindingKind(kind),
        f"The {name} {words}.",
        *boxes,
        selector=name,
        severity={"missing": 0.9, "added": 0.6, "color": 0.5}[kind],
        group=f"{kind}-{name}",
        rule=kind,
        changes=(Change("color", old, new),),
        fingerprints=(digest(name, old, new),),
    )


def record_of(faults, views=THREE, given=()):
    """As a run leaves it. The comparisons that are `given` stand in for the judge's."""
    known = {(each.reference, each.subject): each for each in given}
    record, firsts = PageRecord(Page(0, SITE)), {}
    for a, b in Plan(views=views).pairs():
        pair = a.label, b.label
        firsts.setdefault(a, []).append(known.get(pair) or judged(*pair, faults))
    for some in firsts.values():
        further = {
            x: known.get(x) or judged(*x, faults) for x in odd_one_out.pairs_to_compare(some)
        }
        for each in filter(None, [*some, odd_one_out.blame(some, further)]):
            record.comparisons[each.reference, each.subject] = each
    return record


def run_with(folder, *pages, views=THREE, given=()):
    """Each page is given by its faults."""
    numbered = [Page(number, f"{SITE}{number}") for number in range(len(pages))]
    with RunWriter.create(folder, Plan(views=views, seeds=(SITE,)), numbered) as run:
        blobs = dict.fromkeys(("image", "thumbnail"), run.blobs.put(WHITE, ".png"))
        with run.transaction():
            for page, faults in zip(numbered, pages, strict=True):
                run.add_crawl(page.id, Side.SUBJECT, Crawl(url=page.url, status=200))
                for view in views:
                    run.add_capture(page.id, Capture(view=view.label, url=page.url, **blobs))
                comparisons = record_of(faults, views, given).comparisons.values()
                for each in comparisons:
                    run.add_comparison(page.id, each)
                run.add_outcome(page.id, Outcome(worst(each.verdict for each in comparisons)))
        run.finish()
    return folder
