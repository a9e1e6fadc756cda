"""Runs whose captures have the faults that a test names, made without a browser."""

from msgspec.structs import replace

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Verdict
from rendler.model.pages import Crawl
from rendler.model.plan import RenderOptions
from rendler.model.views import Side
from rendler_scheduler.core.verdicts import final
from tests.support.results import WHITE, Result, begin_run, finding
from tests.support.runs import VIEWS


def fault(message, kind="overlap", widths=(1280, 1280), image=None, **facts):
    """`image` is a PNG, which the run will keep as a blob."""
    made = replace(finding(message, kind, **facts), reference_box=None, widths=widths)
    return replace(made, image=image, worst_width=widths[0]) if image else made


def faulty_run(folder, *pages, views=VIEWS, lint=False, **plan):
    """A page has fields of a capture for each view, and may have `findings` in its last one."""
    render = RenderOptions(finds_faults=True, sweeps=lint)
    paths = [Result(str(number or "")) for number in range(len(pages))]
    with begin_run(folder, paths, views=views, render=render, **plan) as run:
        with run.transaction():
            for number, captures in enumerate(pages):
                _add_page(run, number, captures)
        run.finish()
    return folder


def _add_page(run, number, captures):
    def stored(faults):
        return tuple(replace(x, image=x.image and run.blobs.put(x.image, ".png")) for x in faults)

    url, findings = run.page(number).url, {}
    run.add_crawl(number, Side.SUBJECT, Crawl(url=url, status=200))
    for view, given in zip(run.plan.views, captures, strict=True):
        fields = {"faults": (), "minor_faults": (), "image": WHITE, "thumbnail": WHITE} | given
        findings[view] = fields.pop("findings", ())
        fields |= {name: stored(fields[name]) for name in ("faults", "minor_faults")}
        fields |= {name: run.blobs.put(fields[name], ".png") for name in ("image", "thumbnail")}
        run.add_capture(number, Capture(view=view.label, url=url, **fields))
    for reference, subject in run.plan.pairs():
        found, labels = findings[subject], {"reference": reference.label, "subject": subject.label}
        verdict = Verdict.DIFFER if found else Verdict.MATCH
        run.add_comparison(number, Comparison(**labels, verdict=verdict, findings=found))
    run.add_outcome(number, final(run.record(run.page(number)), run.plan))
