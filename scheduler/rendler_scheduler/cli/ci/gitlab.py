"""GitLab CI. https://docs.gitlab.com/api/job_artifacts/"""

import os
from typing import Any
from urllib.parse import quote, urlencode

from rendler_scheduler.cli.ci.host import Baseline, Host, variable


class GitLab(Host):
    needs = "$RENDLER_CI_TOKEN must be an access token with the scope api and the role Reporter."
    to_make_baseline = "merge the job into that branch or, if it is there, run a pipeline on it"

    def __init__(self, token: str) -> None:
        super().__init__(variable("CI_API_V4_URL"), token)
        self.report_url = f"{variable('CI_JOB_URL')}/artifacts/browse"
        self.base = os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
        if self.base:
            self._project = f"/projects/{variable('CI_MERGE_REQUEST_PROJECT_ID')}"
            number = variable("CI_MERGE_REQUEST_IID")
            self.comments = f"{self._project}/merge_requests/{number}/notes"

    def find_baseline(self) -> Baseline:
        """This job's artifact from the branch's last pipeline that has passed."""
        assert self.base
        branch, job = quote(self.base, safe=""), urlencode({"job": variable("CI_JOB_NAME")})
        return Baseline(f"{self._project}/jobs/artifacts/{branch}/download?{job}", self.base)

    def _is_own(self, comment: dict[str, Any]) -> bool:
        return bool(comment["author"]["id"] == self._request("GET", "/user").json()["id"])

    def _edit(self, comment: int, text: str) -> None:
        self._request("PUT", f"{self.comments}/{comment}", json={"body": text})
