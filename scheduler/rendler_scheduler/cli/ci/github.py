"""GitHub Actions. https://docs.github.com/en/rest/actions/artifacts"""

import json
from pathlib import Path
from typing import Any

from rendler.common.errors import InputError
from rendler.report.exports.markdown import code
from rendler_scheduler.cli.ci.host import ApiError, Baseline, Host, variable

_OF_A_BRANCH = ("push", "workflow_dispatch", "schedule")


class GitHub(Host):
    needs = (
        "The workflow needs the permissions contents: read, actions: read and pull-requests: write."
    )
    to_make_baseline = (
        "merge the workflow into that branch or, if it is there, run it on that branch"
    )

    def __init__(self, token: str, name: str) -> None:
        super().__init__(variable("GITHUB_API_URL"), token)
        repository, self._artifact = variable("GITHUB_REPOSITORY"), f"{name}-baseline"
        self._repository = f"/repos/{repository}"
        runs = f"{variable('GITHUB_SERVER_URL')}/{repository}/actions/runs"
        self.report_url = f"{runs}/{variable('GITHUB_RUN_ID')}#artifacts"
        kind = variable("GITHUB_EVENT_NAME")
        event = json.loads(Path(variable("GITHUB_EVENT_PATH")).read_bytes())
        if kind == "pull_request":
            self.base = event["pull_request"]["base"]["ref"]
            self.comments = f"{self._repository}/issues/{event['number']}/comments"
        elif kind == "merge_group":
            self.base = event["merge_group"]["base_ref"].removeprefix("refs/heads/")
        elif kind in _OF_A_BRANCH:
            self.base = None
        else:  # pull_request_target, for one, would compare the base branch with itself.
            raise InputError(
                f"The event {kind} is not supported. Use pull_request or merge_group for the "
                f"check, and {', '.join(_OF_A_BRANCH)} for the baseline."
            )

    def find_baseline(self) -> Baseline | None:
        """That of the commit into which GitHub has merged the change, or else the newest."""
        for page in self._pages(f"{self._repository}/actions/artifacts", name=self._artifact):
            if found := list(filter(self._is_of_base, page["artifacts"])):
                break
        else:
            return None
        merge = self._request("GET", f"{self._repository}/git/commits/{variable('GITHUB_SHA')}")
        wanted = merge.json()["parents"][0]["sha"]
        best = max(found, key=lambda x: (x["workflow_run"]["head_sha"] == wanted, x["id"]))
        commit = best["workflow_run"]["head_sha"]
        caveat = (
            f"The baseline is of {commit[:7]}, but {code(str(self.base))} is at {wanted[:7]}, so "
            "some differences may be that branch's own. Run this job again once it has a newer one."
        )
        path = f"{self._repository}/actions/artifacts/{best['id']}/zip"
        return Baseline(path, f"{self.base}@{commit[:7]}", caveat if commit != wanted else "")

    def _is_of_base(self, artifact: dict[str, Any]) -> bool:
        """A fork can have a branch of that name too, and its pull requests can upload anything."""
        run = artifact.get("workflow_run") or {}
        is_ours = run.get("head_repository_id") == run.get("repository_id")
        return is_ours and run.get("head_branch") == self.base and not artifact["expired"]

    def _is_own(self, comment: dict[str, Any]) -> bool:
        try:
            return bool(comment["user"]["id"] == self._request("GET", "/user").json()["id"])
        except ApiError:  # A workflow's own token is no user.
            return bool(comment["user"]["type"] == "Bot")

    def _edit(self, comment: int, text: str) -> None:
        self._request("PATCH", f"{self._repository}/issues/comments/{comment}", json={"body": text})
