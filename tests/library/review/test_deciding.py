from concurrent.futures import ThreadPoolExecutor

from rendler.model.findings import Finding, FindingKind
from rendler.report.check import check_run
from rendler.store.run import Run
from tests.support.results import BOX, Result, finding, picture, run_of
from tests.support.reviewing import reviewing


def states(client):
    rows = client.page("/pages?sort=discovery").select("tr[data-item] .state")
    return [each["class"][-1] for each in rows]


def undo(client):
    client.post("/undo", action=client.page("/").select_one("[name=action]")["value"])


def test_a_group_settles_its_own_problem_only_and_each_step_can_be_undone(client):
    before = states(client)
    client.post("/groups/decision", group="footer", choice="approve")
    first = states(client)
    assert first == ["unreviewed", "approved", "partly", "unreviewed", "unreviewed", "approved"]
    client.post("/groups/decision", group="table", choice="reject")
    assert states(client)[2] == "rejected"
    pressed = client.page("/").select("[aria-pressed=true]")
    assert [each["id"] for each in pressed] == ["reject-group-table", "approve-group-footer"]
    client.post("/groups/decision", group="table", choice="approve")
    assert states(client)[2] == "approved"
    client.post("/pages/2/decision", choice="clear")
    assert states(client)[2] == "unreviewed"
    for _ in range(3):
        undo(client)
    assert states(client) == first
    undo(client)
    assert states(client) == before
    assert not client.page("/").select("#undo")


def test_approving_a_group_leaves_a_page_that_was_rejected_by_itself(client):
    client.post("/pages/1/decision", choice="reject")
    client.post("/groups/decision", group="footer", choice="approve")
    assert (client.listed(review="rejected"), client.listed(review="approved")) == ([1], [5])


def test_two_servers_on_one_folder_lose_nothing_and_see_each_other(folder, client):
    with reviewing(folder) as other, ThreadPoolExecutor(6) as pool:
        notes = pool.map(lambda n: (client, other)[n % 2].post("/pages/0/notes", text=n), range(12))
        assert len(list(notes)) == 12
        other.post("/pages/3/decision", choice="approve")
    assert client.listed(review="approved") == [3]
    written = client.page("/pages/0").select(".note .written")
    assert sorted(int(each.text) for each in written) == list(range(12))


def test_an_approval_holds_in_a_new_analysis_for_what_has_not_changed(tmp_path):
    def results(colour, message, path="a"):
        # Without fingerprints, as in format 1, its look is taken from the screenshot.
        looks = Finding(FindingKind.APPEARANCE, "The box looks different.", BOX, BOX, "div")
        return (
            Result("", (finding("The footer is red."),)),
            Result("look", (looks,), pictures=(picture(), picture(colour))),
            Result("words", (finding(message),)),
            Result(path, (finding("New."),) * (colour != "red")),
        )

    folder = run_of(tmp_path / "run", *results("red", "It is 20 px high."))
    with reviewing(folder) as client:
        for page in range(4):
            client.post(f"/pages/{page}/decision", choice="approve")
        client.post("/pages/2/notes", text="Wanted.")
        run_of(folder, *results("red", "It is 20 px high."))
        assert states(client) == ["approved"] * 4
        run_of(folder, *results("blue", "It is 90 px high."))
        assert states(client) == ["approved", "changed", "changed", "changed"]
        assert "Wanted." in client.page("/pages/2").select_one("#notes").text
        # From a tab that still shows the first analysis.
        client.post("/pages/2/decision", choice="approve", analysis=1)
        assert states(client)[2] == "changed"
    with Run(folder) as newest, Run(folder, 1) as first:
        assert check_run(newest).failure == "3 pages are broken."
        assert check_run(first).failure is None


def test_a_read_only_folder_is_shown_and_says_why_it_takes_no_decision(folder, client, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)  # Root may write anywhere.
    assert client.page("/pages/1").select_one("#heading fieldset").has_attr("disabled")
    assert b"read-only" in client.post("/pages/1/decision", 409, choice="approve").body
    assert not (folder / "review.sqlite").exists()


def test_bad_forms_change_nothing(client):
    client.post("/pages/1/decision", 400, choice="maybe")
    client.post("/pages/99/decision", 404, choice="approve")
    client.post("/groups/decision", 404, group="none", choice="approve")
    client.post("/pages/1/notes", 400, text=" \n")
    client.post("/pages/1/notes", 400, text="x" * 20_001)
    client.post("/finish", 400, rating="Superb")
    client.post("/undo", 400, action="last")
    assert set(states(client)) == {"unreviewed"}
    assert client.listed(review="commented") == []
