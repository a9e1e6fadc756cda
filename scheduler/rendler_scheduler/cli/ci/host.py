"""What GitHub and GitLab have in common: a REST API with baselines and comments."""

import abc
import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from rendler.common.errors import InputError, RendlerError
from rendler.common.wording import http_status
from rendler.store.run import DATABASE

_SECONDS = 60


class ApiError(RendlerError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Baseline(NamedTuple):
    path: str  # of its ZIP file, in the API
    name: str  # what reports call it
    caveat: str = ""  # in Markdown


class Host(abc.ABC):
    """For one job. `base` is the branch that a change is for, or None on a branch itself."""

    base: str | None
    comments: str | None = None  # their path in the API, if the job is for a pull request
    report_url: str
    needs: str  # what the token must allow, as a sentence
    to_make_baseline: str  # as a clause

    def __init__(self, api: str, token: str) -> None:
        self._api, self._session = api, requests.Session()
        # requests keeps this header from any other host that it is redirected to.
        self._session.headers["Authorization"] = f"Bearer {token}"
        again = Retry(3, backoff_factor=1, status_forcelist=(502, 503, 504), raise_on_status=False)
        self._session.mount(api, HTTPAdapter(max_retries=again))

    @abc.abstractmethod
    def find_baseline(self) -> Baseline | None: ...

    @abc.abstractmethod
    def _is_own(self, comment: dict[str, Any]) -> bool:
        """Anybody can write a comment that begins like ours, and edit it afterwards."""

    @abc.abstractmethod
    def _edit(self, comment: int, text: str) -> None: ...

    def download(self, baseline: Baseline, folder: Path) -> Path | None:
        """Gives the run's folder, or None if the artifact is gone or holds no run."""
        try:
            with tempfile.TemporaryFile() as file:
                file.writelines(self._request("GET", baseline.path).iter_content(1 << 20))
                with zipfile.ZipFile(file) as archive:
                    archive.extractall(folder / "artifact")
        except ApiError as error:
            if error.status in (404, 410):
                return None
            raise
        except (zipfile.BadZipFile, requests.RequestException) as error:
            raise ApiError(f"The baseline could not be read: {error}. Run the job again.") from None
        database = next(folder.rglob(DATABASE), None)
        return (
            database.parent.rename(folder / baseline.name.replace("/", "-")) if database else None
        )

    def comment(self, mark: str, text: str) -> None:
        """It replaces our earlier comment that begins with the mark."""
        assert self.comments
        marked = (x for page in self._pages(self.comments) for x in page)
        own = (x for x in marked if x["body"].startswith(mark) and self._is_own(x))
        if earlier := next(own, None):
            self._edit(earlier["id"], f"{mark}\n{text}")
        else:
            self._request("POST", self.comments, json={"body": f"{mark}\n{text}"})

    def _pages(self, path: str, **query: str) -> Iterator[Any]:
        for number in range(1, 101):
            answer = self._request("GET", path, params={"per_page": 100, "page": number, **query})
            yield answer.json()
            if "next" not in answer.links:
                return

    def _request(self, method: str, path: str, **more: Any) -> requests.Response:
        url = self._api + path
        try:
            answer = self._session.request(method, url, timeout=_SECONDS, stream=True, **more)
        except requests.RequestException as error:
            raise ApiError(f"{url} cannot be reached: {type(error).__name__}.") from None
        if not answer.ok:
            status = answer.status_code
            fix = f" {self.needs}" * (status in (401, 403, 404))
            raise ApiError(f"{method} {url} was answered {http_status(status)}.{fix}", status)
        return answer


def variable(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise InputError(f"${name} is not set, which the CI system does for each job.")
    return value
