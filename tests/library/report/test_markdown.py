"""--format markdown, as GitHub's own parser reads it."""

import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from rendler.report.exports.markdown import markdown_of
from rendler.store.review import Choice, Review
from rendler.store.run import Run
from tests.support.results import SITE, Result, finding, run_of

MARKUP = [
    "@someone #12 owner/repo#3 :tada: www.a.test http://a.test/ a@b.test $x$",
    "` <img src=x> ``` [a](http://a.test/) **b** \\` </code> <!-- -->",
    "a\n\n# b\r/merge\n```\n- [ ] c\u2028> d\\",
    "`",
]


def markdown(tmp_path, *results):
    folder = tmp_path / "run"
    with Run(run_of(folder, *results) if results else folder) as run:
        return markdown_of(run)


def test_it_has_the_verdict_then_errors_and_the_worst_problems_and_last_what_is_approved(tmp_path):
    red, gone = finding("Red.", severity=0.9), finding("Gone.", "missing")
    pages = [Result(name, (gone,), links=(f"{SITE}dead",)) for name in "abcde"]
    markdown(tmp_path, *pages, Result("f", (red,)), Result("dead", error="Not found."), Result(""))
    with Run(tmp_path / "run") as run, Review(run.folder, writing=True) as review:
        decided = [(5, run.summary(5).problems)]
        review.decide(Choice.APPROVE, decided, analysis=1, label="", author="reviewer")
    title, counts, _, error, missing, colour = markdown(tmp_path).split("\n\n")
    assert title == "### ❌ Rendler: the check fails. 6 pages are broken."
    assert counts == "**8 pages:** 6 differ, 1 error, 1 match. What is wrong on 1 page is approved."
    assert error.endswith("`Not found.`\\\n  Linked from `/a`")
    assert missing.startswith("- **missing** on `/a`, `/b`, `/c` and 2 more · group `Gone.`")
    assert colour.startswith("- **color** on `/f` · group `Red.` · approved")


def test_a_sound_run_passes(tmp_path):
    assert markdown(tmp_path, Result("")).startswith("### ✅ Rendler: the check passes")


def test_it_fits_in_a_comment_and_counts_what_is_left_out(tmp_path):
    long = "`" * 90 + "🫖" * 5000
    findings = [finding(f"{number}{long}", group=str(number)) for number in range(30)]
    text = markdown(tmp_path, *(Result(f"{x}", tuple(findings), state=long) for x in range(4)))
    assert len(text.encode()) <= 60_000
    assert text.endswith(f"And {30 - text.count('**color**')} more problems.\n")


@pytest.mark.slow
def test_a_pages_text_is_only_ever_code(tmp_path):
    if not shutil.which("cmark-gfm"):
        pytest.skip("cmark-gfm is not installed.")
    pages = [Result(f"{n}", (finding(x, group="g" * n),), state=x) for n, x in enumerate(MARKUP, 1)]
    text = markdown(tmp_path, *pages, Result("dead", error=MARKUP[1]))
    extensions = ["-e", "autolink", "-e", "table", "-e", "strikethrough", "-e", "tasklist"]
    html = subprocess.check_output(["cmark-gfm", "--unsafe", *extensions], input=text, text=True)
    body = BeautifulSoup(html, "lxml").body
    assert {x.name for x in body.find_all()} == {"h3", "p", "strong", "ul", "li", "br", "code"}
    spans = [each.extract().text for each in body.select("code")]
    assert all(any(each in span for span in spans) for each in MARKUP[:2])
    assert not set(body.text) & set("@#`$<>[]/\\*")
