"""Which faults count against a page, on records that need no browser."""

import pytest
from msgspec.structs import replace

from rendler.model.captures import Capture
from rendler.model.faults import faults_of
from rendler.model.findings import Comparison, Finding, FindingKind, Mask, Verdict
from rendler.model.pages import Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.views import Box, Side, View

_HERE, _ELSEWHERE = Box(0, 0, 100, 20), Box(0, 900, 100, 20)
_CUT = Finding(FindingKind.CLIPPED, subject_box=_HERE, severity=0.4, group="cut", widths=(390, 390))
_VIEWS = View(side=Side.REFERENCE), View()


def counted(reference_faults, findings=(), masks=()):
    """Of a subject that has one fault."""
    old, new = (view.label for view in _VIEWS)
    captures = {
        old: Capture(view=old, url="", image="a", faults=reference_faults),
        new: Capture(view=new, url="", image="b", faults=(_CUT,)),
    }
    verdict = Verdict.DIFFER if findings else Verdict.MATCH
    comparison = Comparison(
        reference=old, subject=new, verdict=verdict, findings=findings, masks=masks
    )
    record = PageRecord(Page(0, ""), captures=captures, comparisons={(old, new): comparison})
    return [each.finding for each in faults_of(record, Plan(views=_VIEWS)).counted]


@pytest.mark.parametrize(
    ("old", "counts"),
    [
        (_CUT, False),
        (replace(_CUT, severity=0.6, count=3), False),
        (replace(_CUT, severity=0.3), True),
        (replace(_CUT, count=0), True),
        (replace(_CUT, group="another"), True),
    ],
)
def test_a_fault_counts_unless_the_reference_has_it_as_badly_and_as_often(old, counts):
    assert counted((old,)) == [_CUT] * counts


@pytest.mark.parametrize(("box", "counts"), [(_HERE, True), (_ELSEWHERE, False)])
def test_against_a_reference_that_was_not_examined_it_counts_where_the_page_differs(box, counts):
    assert counted(None, (Finding(FindingKind.TEXT, subject_box=box),)) == [_CUT] * counts


def test_a_fault_in_what_varies_between_loads_does_not_count():
    assert counted((), masks=(Mask("#advert", _HERE, _HERE),)) == []


def test_a_fault_joins_the_group_of_a_finding_that_says_the_same():
    findings = (replace(_CUT, group="finding", widths=None),)
    assert [each.group for each in counted((), findings)] == ["finding"]
