"""Which of the files that a replay lacks are held against it."""

import pytest

from rendler.compare.findings.messages import worded
from rendler.compare.rules.replay import with_replay_faults
from rendler.model.captures import Capture, Match, Resource
from rendler.model.reasons import Why


def blamed(page, url, type_, *loaded):
    resources = [Resource(url, type_, 404, "it is not in the archive", Match.MISSING)]
    resources += [Resource(each, type_, 200, None, Match.EXACT) for each in loaded]
    capture = Capture(view="chromium", url=page, resources=tuple(resources))
    return [each.missing_url for each in with_replay_faults([], capture, "Words", None)] == [url]


@pytest.mark.parametrize(
    ("page", "url", "expected"),
    [
        ("https://a.test/", "https://tracker.b.test/app.js", False),
        ("https://tracker.b.test/", "https://tracker.b.test/app.js", True),
        ("https://tracker.b.test/", "https://tracker.b.test/matomo.js", False),
        ("https://a.test/", "https://js.sentry.io/app.js", False),
        ("https://docs.sentry.io/", "https://js.sentry.io/app.js", True),
    ],
)
def test_a_site_with_a_trackers_name_needs_its_own_scripts(page, url, expected):
    assert blamed(page, url, "script") is expected


@pytest.mark.parametrize(
    ("why", "words"),
    [
        (Why.NOT_ARCHIVED, "is not in the archive"),
        (Why.DAMAGED_RECORD, "cannot be replayed: its record is damaged"),
    ],
)
def test_a_finding_says_why_a_file_is_lacking(why, words):
    resource = Resource("https://a.test/a.css", "stylesheet", 404, why().text, Match.MISSING)
    capture = Capture(view="chromium", url="https://a.test/", resources=(resource,))
    (finding,) = with_replay_faults([], capture, "Words", None)
    assert worded(finding).message == f"The stylesheet {resource.url} {words}."


def test_an_archived_check_for_bots_is_a_finding():
    capture = Capture(view="chromium", url="https://a.test/", title="Just a moment...")
    findings = with_replay_faults([], capture, "Verify you are human", None)
    assert [each.rule for each in findings] == ["archived-challenge"]


def test_only_another_format_of_a_font_stands_in_for_it():
    site = "https://a.test/"
    assert not blamed(site, f"{site}face.woff2", "font", f"{site}face.ttf")
    assert blamed(site, f"{site}font?kit=1", "font", f"{site}font?kit=2")
