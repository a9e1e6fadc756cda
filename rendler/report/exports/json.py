"""--format json: one document, whose pages are result.jsonl's lines with their review."""

from pathlib import Path

from rendler import __version__
from rendler.model.findings import Verdict
from rendler.report.jsonl import ascii_json, line_of
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.store.files import replacing
from rendler.store.review import Review
from rendler.store.run import Run


def write_json(run: Run, target: Path) -> None:
    verdicts = run.verdicts()
    with Review(run.folder) as review, replacing(target) as draft, draft.open("w") as file:
        head = {
            "rendler": __version__,
            "analysis": run.analysis,
            "started": run.started,
            "finished": run.is_finished,
            "views": [view.label for view in run.plan.views],
            "verdicts": {verdict: verdicts[verdict] for verdict in Verdict},
            "review": review.signoff,
        }
        # The pages are streamed into the open object, since they need not fit in memory.
        file.write(ascii_json(head).removesuffix("}") + ', "pages": [')
        for number, page in enumerate(reviewed_pages(run, review)):
            line = line_of(run.record(run.page(page.summary.page)), run.plan)
            file.write(
                ("," if number else "") + "\n" + ascii_json({**line, "review": _review(page)})
            )
        file.write("\n]}\n")


def _review(page: Reviewed) -> dict[str, object]:
    decision = page.standing.decision
    return {
        "state": page.standing.state,
        "fails_check": page.standing.fails,
        "author": decision and decision.author,
        "time": decision and decision.time,
        "notes": [{"author": x.author, "time": x.time, "text": x.text} for x in page.notes],
    }
