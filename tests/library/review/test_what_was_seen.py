"""Forms that are sent as a browser would send them, some time after they were drawn."""

import shutil
from urllib.parse import urlencode

import pytest

from rendler.model.approvals import Approval, Approvals
from rendler.store.writer import RunWriter
from tests.library.review.conftest import FOOTER
from tests.support.results import Result, add_result, begin_run, run_of
from tests.support.reviewing import reviewing
from tests.support.runs import VIEWS


def submit(client, button, status=303, **typed):
    form = button.find_parent("form")
    sent = [*form.select("input[type=hidden]"), button]
    fields = {each["name"]: each["value"] for each in sent if each.has_attr("name")}
    return client.post(form["action"], status, **fields | typed)


def button(client, path, css):
    return client.page(path).select_one(css)


def said(client):
    return button(client, "/", "#last bdi").text


@pytest.mark.parametrize(
    ("path", "css", "typed"),
    [
        ("/pages/1", ".approve", {}),
        ("/pages", "#reject-1", {}),
        ("/", "#approve-group-footer", {}),
        ("/", "#undo", {}),
        ("/pages/1", "#save-note", {"text": "Hm"}),
        ("/pages/1", ".note button", {}),
        ("/finish", "#submit", {"rating": "Good"}),
    ],
)
def test_a_form_of_another_run_is_refused(folder, client, tmp_path, path, css, typed):
    client.post("/pages/1/notes", text="First")
    stale = button(client, path, css)
    with reviewing(shutil.copytree(folder, tmp_path / "newer")) as newer:
        before = newer.request("GET", "/version").body
        assert b"another run" in submit(newer, stale, 409, **typed).body
        assert newer.request("GET", "/version").body == before
    with reviewing(folder) as restarted:
        submit(restarted, stale, **typed)


def test_a_page_that_was_checked_again_takes_no_decision_on_its_old_error(tmp_path):
    folder = run_of(tmp_path / "run", Result("", error="No answer."))
    with reviewing(folder) as client:
        stale = [button(client, "/pages/0", ".approve"), button(client, "/", ".approve")]
        for again in (Result("", error="No answer."), Result("", (FOOTER,))):
            with RunWriter(folder) as run:
                run.forget_errors()
                with run.transaction():
                    add_result(run, 0, again)
            assert b"has changed since it was shown" in submit(client, stale.pop(), 409).body
        assert client.listed(review="unreviewed") == [0]


def test_a_group_leaves_out_the_pages_that_were_finished_after_it_was_shown(tmp_path):
    results = [Result(str(number), (FOOTER,)) for number in range(3)]
    with begin_run(tmp_path / "run", results) as run, reviewing(run.folder) as client:
        for number in (2, 1, 0):
            shown = button(client, "/", ".approve")
            with run.transaction():
                add_result(run, number, results[number])
        submit(client, shown)
        assert client.listed(review="approved") == [1, 2]
        assert said(client) == "Approved on 2 pages: The footer is red."


def test_nobody_overrules_a_decision_or_a_rating_that_they_have_not_seen(client):
    page, group = (
        button(client, "/pages/1", ".approve"),
        button(client, "/", "#group-footer button"),
    )
    other, rating = button(client, "/pages/2", ".approve"), button(client, "/finish", "#submit")
    client.post("/pages/1/decision", choice="reject", author="Bo")
    client.post("/finish", rating="Bad", description="Not like this.", author="Bo")
    for stale in (page, group):
        assert b"Bo has just decided" in submit(client, stale, 409).body
    submit(client, rating, 409, rating="Good")
    assert "Not like this." in button(client, "/finish", "#signed").text
    submit(client, other)
    submit(client, other, choice="reject")
    submit(client, button(client, "/pages/1", ".approve"))
    assert (client.listed(review="approved"), client.listed(review="rejected")) == ([1], [2])


def test_a_groups_button_above_a_filtered_list_decides_on_the_listed_pages(client):
    path = "/pages?group=footer&q=caf"
    approve = button(client, path, ".group .approve")
    assert (approve.text.strip(), approve.has_attr("data-key")) == ("Approve 1 of 3", False)
    submit(client, approve)
    assert client.listed(review="unreviewed", group="footer") == [2, 1]
    assert said(client) == "Approved on 1 page: The footer is red."
    assert button(client, path, ".group .approve")["aria-pressed"] == "true"
    assert button(client, "/", "#approve-group-footer")["aria-pressed"] == "false"

    stale = button(client, "/pages?group=footer&review=approved", ".group .reject")
    client.post("/pages/1/decision", choice="approve")
    submit(client, stale, 409)


def test_a_group_says_which_pages_their_own_decisions_keep_as_they_are(client):
    def press():
        submit(client, button(client, "/", "#approve-group-footer"))
        return said(client).removesuffix(": The footer is red.")

    client.post("/pages/1/decision", choice="reject")
    client.post("/pages/5/decision", choice="approve")
    assert button(client, "/", "#approve-group-footer").text.strip() == "Approve 2 of 3"
    assert press() == "Approved on 2 of 3 pages (1 rejected by itself)"
    assert press() == "Reopened on 1 of 3 pages (1 rejected by itself and 1 approved by itself)"
    assert (client.listed(review="rejected"), client.listed(review="approved")) == ([1], [5])

    before = said(client)
    refusal = client.post("/groups/decision?q=caf", 409, group="footer", choice="clear")
    assert b"Reopened on 0 of 1 page (1 approved by itself)" in refusal.body
    assert said(client) == before


def test_reopening_says_so_if_the_approvals_file_still_decides(tmp_path):
    view = VIEWS[-1].label
    approvals = Approvals(
        2, approved=(Approval("color", fingerprints=FOOTER.fingerprints, view=view, pages=("/",)),)
    )
    with reviewing(run_of(tmp_path / "run", Result("", (FOOTER,)), approvals=approvals)) as client:
        client.post("/pages/0/decision", choice="reject")
        client.post("/pages/0/decision", choice="clear")
        assert (
            said(client) == "Took back the decision on /, which is approved in the approvals file"
        )


def test_undo_takes_back_ones_own_decisions_and_notes_in_order(client):
    def notes():
        return [each.text for each in client.page("/pages/1").select(".written")]

    client.post("/pages/1/notes", text="Keep this.", author="Bo")
    client.post("/pages/1/decision", choice="approve")
    client.post("/pages/1/notes", text="Mine")
    submit(client, button(client, "/pages/1", ".note button"))
    client.post("/pages/2/decision", choice="reject", author="Bo")
    steps = []
    while undo := button(client, "/", "#undo"):
        submit(client, undo, 409, author="Bo")
        steps.append((said(client), notes()))
        submit(client, undo)
        submit(client, undo, 409)
    assert steps == [
        ("Deleted a note: Keep this.", ["Mine"]),
        ("Wrote a note: Mine", ["Keep this.", "Mine"]),
        ("Approved /a", ["Keep this."]),
    ]
    assert (client.listed(review="approved"), client.listed(review="rejected")) == ([], [2])


def test_a_browsers_own_name_holds_for_this_run_and_author_alone(folder, client, tmp_path):
    def name_in(review):
        page = review.request("GET", "/finish", Cookie=cookie).body.decode()
        return page.partition('id="author" value="')[2].partition('"')[0]

    cookie = client.post("/pages/1/notes", text="Hm", author="Bø").headers["Set-Cookie"]
    cookie = cookie.partition(";")[0]
    with (
        reviewing(folder) as restarted,
        reviewing(folder, author="Cy") as renamed,
        reviewing(run_of(tmp_path / "later", Result(""))) as later,
    ):
        assert list(map(name_in, (restarted, renamed, later))) == ["Bø", "Cy", "reviewer"]
    form = urlencode({"text": "Hm", "author": "reviewer"})
    answer = client.request("POST", "/pages/1/notes", form, Cookie=cookie)
    assert "Max-Age=0" in answer.headers["Set-Cookie"]
