import gzip
from types import SimpleNamespace
from unittest import mock

from rendler.causes import picture_judge
from rendler.causes.tab import Picture
from tests.library.compare.rules.pages import FAULTS, PAGE
from tests.support.stored_captures import BLOBS, capture_of, compare


def picture_of(body):
    capture = capture_of(body)
    vdom, text = gzip.decompress(BLOBS[capture.vdom]).decode(), BLOBS[capture.text].decode()
    return Picture(
        SimpleNamespace(vdom=vdom, text=text, masks=(), widgets=()), BLOBS[capture.image]
    )


def test_each_picture_has_its_own_findings_and_equal_ones_are_judged_once():
    gone, new = FAULTS["gone"][0], FAULTS["new"][0]
    sides = compare(PAGE, gone), capture_of(gone), capture_of(PAGE)
    judge = picture_judge.PictureJudge(*sides, BLOBS.__getitem__)
    with mock.patch.object(picture_judge, "Judge", wraps=picture_judge.Judge) as judging:
        found = [judge.findings(picture_of(x), is_trial=True) for x in (gone, new, gone, PAGE)]
    assert [[x.rule for x in each] for each in found] == [["missing"], ["added"], ["missing"], []]
    assert judging.call_count == 2
