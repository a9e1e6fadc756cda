"""Run folders of any size and shape, made without a browser."""

from PIL import Image

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Finding, FindingKind, Outcome, Scores, Verdict
from rendler.model.pages import Crawl, Page
from rendler.model.plan import Plan
from rendler.model.views import Browser, BrowserType, Side, View
from rendler.store.writer import RunWriter
from tests.support.pictures import png

VIEWS = (View(), View(Browser("firefox", BrowserType.FIREFOX)))


def make_run(
    folder, parents, broken=(), title=lambda number: f"Page {number}", path=str, menu=1, pictures=()
):
    """Page n is linked from page `parents[n]`, and every page links to the first `menu`."""
    addresses = [f"http://site.test/{path(number)}" for number in range(len(parents))]
    links, depths = [addresses[:menu] for _ in parents], []
    for number, parent in enumerate(parents):
        depths.append(0 if parent is None else depths[parent] + 1)
        if parent is not None:
            links[parent].append(addresses[number])
    pages = [Page(number, url, depths[number]) for number, url in enumerate(addresses)]
    labels = {"reference": VIEWS[0].label, "subject": VIEWS[1].label}
    plan = Plan(views=VIEWS, seeds=(addresses[0],))
    with RunWriter.create(folder, plan, pages) as run:
        shades = (Image.new("RGB", (320, 200), (240, 230, shade)) for shade in range(150, 250, 10))
        thumbnails = [run.blobs.put(png(each), ".png") for each in pictures or shades]
        with run.transaction():
            for number, url in enumerate(addresses):
                verdict = Verdict.DIFFER if number in broken else Verdict.MATCH
                findings = (Finding(FindingKind.TEXT, title(number)),) if number in broken else ()
                crawl = Crawl(url=url, status=200, title=title(number), links=tuple(links[number]))
                run.add_crawl(number, Side.SUBJECT, crawl)
                for view in VIEWS:
                    thumbnail = thumbnails[number % len(thumbnails)]
                    run.add_capture(number, Capture(view=view.label, url=url, thumbnail=thumbnail))
                run.add_comparison(
                    number,
                    Comparison(
                        **labels, verdict=verdict, scores=Scores(0.97, 1), findings=findings
                    ),
                )
                run.add_outcome(number, Outcome(verdict))
        run.finish()
    return folder
