"""Mocks of GitHub's and GitLab's REST APIs, and enough of a runner for the steps of action.yml."""

import io
import json
import re
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import yaml

from tests.support.command import ROOT
from tests.support.site import Answer, Site, redirect

TOKEN = "a-made-up-token"
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BOT, STRANGER = {"id": 1, "type": "Bot"}, {"id": 2, "type": "User"}


def zipped(folder):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder))
    return file.getvalue()


def _json(value, status=200, **headers):
    return Answer(json.dumps(value), status, "application/json", headers)


class Forge:
    """Its downloads are redirects to `storage`, which must never get the token."""

    def __init__(self, api: Site, storage: Site):
        self.api, self.storage = api, storage
        self.comments, self.may_write = [], True
        api.routes = self

    def get(self, *_):
        return self._answer

    def _answer(self, request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return _json({"message": "Bad credentials"}, 401)
        if request.command != "GET" and not self.may_write:
            return _json({"message": "Resource not accessible by integration"}, 403)
        url = urlsplit(request.path)
        answer = self.route(f"{request.command} {url.path}", dict(parse_qsl(url.query)), body)
        return answer or _json({"message": "Not Found"}, 404)

    def _page(self, entries, query, wrap=lambda entries: entries):
        end = (size := int(query["per_page"])) * int(query["page"])
        more = {"Link": f'<{self.api.url}/next>; rel="next"'} if len(entries) > end else {}
        return _json(wrap(entries[end - size : end]), **more)

    def _stored(self, data):
        self.storage.routes["/file"] = Answer(data, type="application/zip")
        return redirect(f"{self.storage.url}/file")

    def _write(self, body, number=None):
        if len(text := json.loads(body)["body"]) > 65536:
            return _json({"message": "Body is too long"}, 422)
        if number is None:
            number = self.add_comment(text, BOT)
        self.comments[int(number)]["body"] = text
        return _json(self.comments[int(number)])

    def add_comment(self, body, who):
        self.comments.append({"id": len(self.comments), "body": body, "user": who, "author": who})
        return len(self.comments) - 1


class GitHub(Forge):
    def __init__(self, api, storage, folder):
        super().__init__(api, storage)
        self.artifacts, self.files, self.base_commit, self._folder = [], {}, "a" * 40, folder

    def route(self, request, query, body):
        request = request.replace(" /repos/team/site/", " ")
        if request == "GET actions/artifacts":
            named = [x for x in reversed(self.artifacts) if x["name"] == query["name"]]
            return self._page(named, query, lambda entries: {"artifacts": entries})
        if found := re.fullmatch(r"GET actions/artifacts/(\d+)/zip", request):
            return self._stored(self.files[int(found[1])])
        if found := re.fullmatch(r"PATCH issues/comments/(\d+)", request):
            return self._write(body, found[1])
        return {
            "GET git/commits/merged": lambda: _json({"parents": [{"sha": self.base_commit}]}),
            "GET issues/7/comments": lambda: self._page(self.comments, query),
            "POST issues/7/comments": lambda: self._write(body),
            "GET /user": lambda: _json({"message": "Resource not accessible by integration"}, 403),
        }.get(request, lambda: None)()

    def add_artifact(self, name, data, *, expired=False, **run):
        own = {"repository_id": 1, "head_repository_id": 1, "head_branch": "main"}
        run = {**own, "head_sha": self.base_commit, **run}
        self.files[number := len(self.artifacts)] = data
        self.artifacts.append({"id": number, "name": name, "expired": expired, "workflow_run": run})
        return number

    def environment(self, event):
        """Of a new job."""
        files = {x: self._folder / x for x in ("EVENT_PATH", "OUTPUT", "STEP_SUMMARY")}
        for each in files.values():
            each.write_text("")
        payload = {"number": 7, "pull_request": {"base": {"ref": "main"}}}
        files["EVENT_PATH"].write_text(json.dumps(payload))
        values = {"ACTIONS": "true", "API_URL": self.api.url, "SERVER_URL": "https://github.test"}
        values |= {"REPOSITORY": "team/site", "RUN_ID": 9, "EVENT_NAME": event, "SHA": "merged"}
        values |= {"ACTION_PATH": ROOT, **files}
        return {f"GITHUB_{name}": str(value) for name, value in values.items()}

    @property
    def summary(self):
        return (self._folder / "STEP_SUMMARY").read_text()

    def run_action(self, rendler, event, **given):
        """Gives the exit status and the log. Of `uses`, it knows upload-artifact."""
        job = {**rendler.environment, **self.environment(event), "RUNNER_TEMP": str(self._folder)}
        values = {"github.token": TOKEN, "github.event_name": event}
        for name, spec in ACTION["inputs"].items():
            values[f"inputs.{name}"] = given.get(name) or _filled(spec.get("default", ""), values)
        status, log = 0, ""
        for step in ACTION["runs"]["steps"]:
            condition = step.get("if", "True")
            if (status and "cancelled()" not in condition) or _filled(condition, values) != "True":
                continue
            if "uses" in step:
                self._upload({key: _filled(str(x), values) for key, x in step["with"].items()})
                continue
            own = {key: _filled(x, values) for key, x in step.get("env", {}).items()}
            done = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", _filled(step["run"], values)],
                cwd=rendler.folder / _filled(step.get("working-directory", "."), values),
                env=job | own | {"UV_NO_DEV": "0"},  # The tests' own packages are to stay.
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            status, log = done.returncode, log + done.stdout
            outputs = re.findall(r"(\w+)=(.*)", Path(job["GITHUB_OUTPUT"]).read_text())
            values |= {f"steps.{step.get('id')}.outputs.{key}": x for key, x in outputs}
        return status, log

    def _upload(self, options):
        path = Path(options["path"])
        found = list(path.parent.glob(path.name))
        assert found or options["if-no-files-found"] == "ignore"
        for each in found:
            if options.get("archive") == "False":
                self.add_artifact(each.name, each.read_bytes())
            else:
                self.add_artifact(options["name"], zipped(each))


def _filled(text, values):
    def value(found):
        code = found[1].replace("&&", "and").replace("!cancelled()", "True")
        return str(eval(re.sub(r"\w+\.[\w.-]+", lambda x: repr(values.get(x[0], "")), code)))

    return re.sub(r"\$\{\{(.*?)\}\}", value, text)


class GitLab(Forge):
    artifact = None  # of the job "pages check" on release/1

    def route(self, request, query, body):
        request = request.replace(" /projects/5/", " ")
        if request == "GET jobs/artifacts/release%2F1/download" and query["job"] == "pages check":
            return self.artifact and self._stored(self.artifact)
        if found := re.fullmatch(r"PUT merge_requests/7/notes/(\d+)", request):
            return self._write(body, found[1])
        return {
            "GET merge_requests/7/notes": lambda: self._page(self.comments, query),
            "POST merge_requests/7/notes": lambda: self._write(body),
            "GET /user": lambda: _json(BOT),
        }.get(request, lambda: None)()

    def environment(self, *, is_merge_request):
        values = {"API_V4_URL": self.api.url, "JOB_NAME": "pages check"}
        values["JOB_URL"] = "https://gitlab.test/team/site/-/jobs/9"
        if is_merge_request:
            request = {"TARGET_BRANCH_NAME": "release/1", "PROJECT_ID": "5", "IID": "7"}
            values |= {f"MERGE_REQUEST_{name}": value for name, value in request.items()}
        own = {"GITLAB_CI": "true", "GITHUB_ACTIONS": "", "GITHUB_STEP_SUMMARY": ""}
        return own | {"RENDLER_CI_TOKEN": TOKEN} | {f"CI_{x}": value for x, value in values.items()}
