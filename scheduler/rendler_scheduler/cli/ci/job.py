"""One job of a CI system: the baseline of a branch, or the check of a change against that."""

import os
import tempfile
from pathlib import Path
from typing import Any

import click

from rendler.common.errors import InputError, RendlerError
from rendler.common.wording import count, printable
from rendler.model.plan import Keep
from rendler.report.approvals import read_approvals
from rendler.report.exports.junit import write_junit
from rendler.report.exports.markdown import code, heading, markdown_of
from rendler.report.html.export import write_html
from rendler.store.run import Run
from rendler_scheduler.cli.ci.github import GitHub
from rendler_scheduler.cli.ci.gitlab import GitLab
from rendler_scheduler.cli.ci.host import ApiError, Host
from rendler_scheduler.cli.config import typed_options
from rendler_scheduler.cli.errors import own_errors
from rendler_scheduler.cli.run import with_typed_pages
from rendler_scheduler.cli.running import INTERRUPTED, start

_TOKEN, _APPROVALS = "RENDLER_CI_TOKEN", Path("approvals.toml")


class Job:
    def __init__(self, name: str, folder: Path, arguments: list[str]) -> None:
        self._name, self._folder, self._arguments = name, folder, arguments
        self._host = _host(name)

    def run(self) -> int:
        try:
            with own_errors():
                return self._check() if self._host.base else self._make_baseline()
        except (RendlerError, click.ClickException) as error:
            # An earlier comment may say that the check passes.
            why = error.format_message() if isinstance(error, click.ClickException) else str(error)
            self._publish(heading("the job could not finish.", passes=False), code(why, 2000))
            raise

    def _make_baseline(self) -> int:
        if self._run_pages(None) == INTERRUPTED:
            return INTERRUPTED
        with Run(self._folder / "run") as run:
            pages = count(run.page_count(), "page")
        saved = f"Pull requests will be compared with its {pages}. This job has compared nothing."
        self._publish(heading("this is the branch's baseline now.", passes=True), saved)
        click.echo(f"This is the branch's baseline now. {saved}")
        return 0

    def _check(self) -> int:
        host = self._host
        with tempfile.TemporaryDirectory(prefix="rendler-") as scratch:
            found = host.find_baseline()
            if not (found and (baseline := host.download(found, Path(scratch)))):
                return self._lack_baseline()
            if (status := self._run_pages(baseline)) == INTERRUPTED:
                return status
        with Run(self._folder / "run") as run:
            write_html(run, self._folder / f"{self._name}-report.html")
            write_junit(run, self._folder / "junit.xml")
            summary = markdown_of(run).rstrip()
        report = f"[The report]({host.report_url}) has the pictures."
        accept = (
            " To accept problems, tick them there, and commit the approvals file that it gives."
        )
        self._publish(summary, found.caveat, report + accept * bool(status))
        return status

    def _lack_baseline(self) -> int:
        """It fails, since a baseline can also expire, and nothing would be checked from then on."""
        base, fix = str(self._host.base), self._host.to_make_baseline
        why = "{} has no baseline yet, or it has expired. To make one, {}. Then run this job again."
        self._publish(heading("nothing was compared.", passes=False), why.format(code(base), fix))
        click.echo(printable(f"Check failed: {why.format(base, fix)}"))
        return 1

    def _run_pages(self, baseline: Path | None) -> int:
        root = click.get_current_context().find_root()
        assert isinstance(root.command, click.Group)
        name, command, arguments = root.command.resolve_command(root, ["run", *self._arguments])
        assert command
        with command.make_context(name, arguments, root) as context:
            if typed := typed_options(context) & {"against", "pairs"}:
                raise InputError(f"The baseline is the reference here. Leave out --{typed.pop()}.")
            options: dict[str, Any] = with_typed_pages(dict(context.params), context)
            options |= {"out": self._folder / "run", "against": baseline and str(baseline)}
            options |= {"changed_only": bool(baseline), "check": bool(baseline)}
            if not baseline:
                options |= {"browser": options["browser"] or ("chromium",), "keep": Keep.ALL}
            if not options["approvals"] and _APPROVALS.is_file():
                options["approvals"] = read_approvals(_APPROVALS)
            return start(options, context)

    def _publish(self, *paragraphs: str) -> None:
        text = "\n\n".join(filter(None, paragraphs)) + "\n"
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(text)
        if self._host.comments:
            try:
                self._host.comment(f"<!-- Rendler: {self._name} -->", text)
            except ApiError as error:  # The token of a fork's pull request can only read.
                click.echo(printable(f"No comment was written. {error}"), err=True)


def _host(name: str) -> Host:
    is_github = os.environ.get("GITHUB_ACTIONS") == "true"
    if not (is_github or os.environ.get("GITLAB_CI") == "true"):
        raise InputError(
            "This is no job of GitHub Actions or GitLab CI. "
            "Elsewhere, use `rendler run --against DIR --changed-only --check`."
        )
    # Neither the site's server nor a browser is to inherit it.
    if not (token := os.environ.pop(_TOKEN, "").strip()):
        raise InputError(f"Set ${_TOKEN}, with which the baseline is read and the comment written.")
    return GitHub(token, name) if is_github else GitLab(token)
