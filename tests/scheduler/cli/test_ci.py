"""`rendler ci` and the GitHub Action, against mocks of the APIs."""

import json
import re
import shutil
import subprocess
import sys
import textwrap

import pytest
import yaml

from rendler.common.errors import InputError
from rendler_scheduler.cli.ci import github, gitlab
from rendler_scheduler.cli.ci.host import ApiError
from tests.support.command import ROOT
from tests.support.forges import ACTION, BOT, STRANGER, TOKEN, GitHub, GitLab, zipped
from tests.support.results import Result, run_of
from tests.support.site import closed_port_url, page

MARK = "<!-- Rendler: rendler -->"


@pytest.fixture
def hub(site, other_site, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(handler := site.RequestHandlerClass, "do_PATCH", handler.do_GET, False)
    return GitHub(site, other_site, tmp_path_factory.mktemp("runner"))


@pytest.fixture
def client(hub, monkeypatch):
    def client(event="pull_request", token=TOKEN):
        for name, value in hub.environment(event).items():
            monkeypatch.setenv(name, value)
        return github.GitHub(token, "rendler")

    return client


def examples():
    text = (ROOT / "docs/pull-requests.md").read_text()
    return list(map(textwrap.dedent, re.findall(r"```yaml\n(.*?) *```", text, re.DOTALL)))


def publish(folder, price):
    folder.mkdir(exist_ok=True)
    (folder / "index.html").write_text(page("<h1>Tea</h1>", links=["prices.html"]))
    (folder / "prices.html").write_text(page(f"<p>Prices</p><p>{price}</p>"))


def test_the_action_takes_a_team_from_no_baseline_to_an_approved_change(hub, rendler):
    name = "it's $(touch ran) `touch ran`"
    publish(folder := rendler.folder / name, "Ten")
    status, log = hub.run_action(rendler, "pull_request", site=name)
    assert (status, hub.artifacts) == (1, []), log
    assert "`main` has no baseline yet" in hub.summary
    assert "merge the workflow into that branch" in hub.comments[0]["body"]

    assert hub.run_action(rendler, "push", site=name)[0] == 0
    assert [each["name"] for each in hub.artifacts] == ["rendler-baseline"]

    publish(folder, "Twelve ##[error] @someone")
    status, log = hub.run_action(rendler, "pull_request", site=name)
    (comment,) = hub.comments
    assert status == 1, log
    assert comment["body"] == f"{MARK}\n{hub.summary}"
    for words in ("the check fails", "`/prices.html`", "main@aaaaaaa", "runs/9#artifacts"):
        assert words in hub.summary
    assert "Reused the captures of 1 unchanged page" in log
    assert re.fullmatch(r"::stop-commands::(\w{32})\n.*##\[error\].*\n::\1::\n", log, re.DOTALL)

    assert hub.artifacts[-1]["name"] == "rendler-report.html"
    offer = json.loads(re.search(rb'application/json">(.*?)</script>', hub.files[1])[1])
    (rendler.folder / "approvals.toml").write_text(
        "".join([offer["top"], *offer["tables"].values()])
    )
    assert hub.run_action(rendler, "pull_request", site=name)[0] == 0
    assert "the check passes" in comment["body"]

    start = "echo ${RENDLER_CI_TOKEN:-No token}; exit 4"
    status, log = hub.run_action(rendler, "pull_request", site=closed_port_url(), start=start)
    assert status == 3, log
    assert "could not finish" in comment["body"]
    assert "It last printed: No token" in comment["body"]
    assert (len(hub.comments), (rendler.folder / "ran").exists()) == (1, False)
    assert not any("Authorization" in each.headers for each in hub.storage.visits)


def test_the_gitlab_example_compares_with_the_target_branchs_artifact(rendler, site, other_site):
    lab, job = GitLab(site, other_site), yaml.safe_load(examples()[-1])["rendler"]
    (command,), (kept,) = job["script"], job["artifacts"]["paths"]
    environment = rendler.environment
    publish(rendler.folder / "dist", "Ten")
    rendler.environment = environment | lab.environment(is_merge_request=False)
    rendler(*command.split()[1:])
    shutil.move(rendler.folder / kept, rendler.folder / "artifact" / kept)
    lab.artifact = zipped(rendler.folder / "artifact")

    publish(rendler.folder / "dist", "Twelve")
    lab.add_comment(f"{MARK}\nEarlier", BOT)
    rendler.environment = environment | lab.environment(is_merge_request=True)
    rendler(*command.split()[1:], status=1)
    (comment,) = lab.comments
    assert "Twelve" in comment["body"]
    assert "<failure" in (rendler.folder / job["artifacts"]["reports"]["junit"]).read_text()


def test_gitlab_has_no_baseline_until_the_branch_has_an_artifact(
    site, other_site, monkeypatch, tmp_path
):
    for name, value in GitLab(site, other_site).environment(is_merge_request=True).items():
        monkeypatch.setenv(name, value)
    host = gitlab.GitLab(TOKEN)
    assert host.download(host.find_baseline(), tmp_path) is None


def test_the_baseline_is_that_of_the_commit_merged_into_and_never_a_forks(hub, client, tmp_path):
    older = hub.add_artifact("rendler-baseline", b"", head_sha="b" * 40)
    hub.add_artifact("rendler-baseline", b"", head_repository_id=2)
    hub.add_artifact("rendler-baseline", b"", expired=True)
    hub.add_artifact("other-baseline", b"")
    for _ in range(120):
        hub.add_artifact("rendler-baseline", b"", head_branch="release")
    found = client().find_baseline()
    assert found.path.endswith(f"/{older}/zip")
    assert "The baseline is of bbbbbbb, but `main` is at aaaaaaa" in found.caveat
    with pytest.raises(ApiError, match="The baseline could not be read"):
        client().download(found, tmp_path)

    exact = hub.add_artifact("rendler-baseline", zipped(run_of(tmp_path / "run", Result(""))))
    hub.add_artifact("rendler-baseline", b"", head_sha="c" * 40)
    found = client().find_baseline()
    assert (found.path.split("/")[-2], found.caveat) == (str(exact), "")
    assert (client().download(found, tmp_path / "scratch") / "run.sqlite").is_file()


def test_only_the_jobs_own_comment_is_edited_however_many_there_are(hub, client):
    for _ in range(110):
        hub.add_comment(f"{MARK}\nIt passes, says a stranger.", STRANGER)
    hub.add_comment("<!-- Rendler: other -->\nOf another check", BOT)
    for text in ("First", "Second"):
        client().comment(MARK, text)
    assert [x["body"] for x in hub.comments[110:]] == [
        "<!-- Rendler: other -->\nOf another check",
        f"{MARK}\nSecond",
    ]
    assert all("stranger" in each["body"] for each in hub.comments[:110])


def test_a_token_that_is_refused_is_an_error_that_names_the_permissions(client):
    with pytest.raises(ApiError, match=r"401 Unauthorized.*actions: read"):
        client(token="wrong").find_baseline()


def test_an_event_that_would_compare_the_base_with_itself_is_refused(client):
    with pytest.raises(InputError, match="pull_request_target is not supported"):
        client("pull_request_target")


def test_a_forks_pull_request_has_the_job_summary_though_it_gets_no_comment(hub, rendler):
    hub.may_write = False
    rendler.environment |= hub.environment("pull_request") | {"RENDLER_CI_TOKEN": TOKEN}
    assert "No comment was written" in rendler("ci", "dist", status=1).stderr
    assert "nothing was compared" in hub.summary


def test_no_input_is_written_into_a_script():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@pytest.mark.slow
def test_actionlint_accepts_the_examples_and_the_actions_steps(tmp_path):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed.")
    (workflows := tmp_path / ".github/workflows").mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    (workflows / "example.yml").write_text(re.sub(r"\S+/rendler@\S+", "./", examples()[0]))
    # It does not look into an action's steps, so they become a workflow too.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-24.04", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(steps, width=sys.maxsize))
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
