"""run.log, and --verbose."""

import re

import pytest

from rendler.auth.login import Cookie, Login
from rendler_scheduler.driver.log import RunLog
from tests.support.site import Answer, page

TOKEN = "a1b2c3d4e5f6a7b8"
STAMPED = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00 [^\x00-\x1f\x7f-\x9f]*")


def logged(tmp_path, line, login=None):
    with RunLog.open(tmp_path / "run.log", login) as log:
        log.add(line)
    return (tmp_path / "run.log").read_text()


def test_the_log_tells_the_options_each_attempt_and_each_outcome(rendler, site):
    site.routes |= {"/": page(links=["/busy"]), "/busy": Answer(status=500)}
    options = "--browser", "chromium", "--timeout", 17, "--header", f"X-Key: {TOKEN}"
    rendler.run(site.url, *options, "--verbose")
    log = (rendler.folder / "run/run.log").read_text()
    assert all(map(STAMPED.fullmatch, log.splitlines()))
    assert '"timeout":17' in log
    (task,) = re.findall(rf"(\S+-rndr) started: {site.url}/ in chromium 1280x800\n", log)
    assert re.search(rf"{task} after \d+\.\d\d s: done\n", log)
    assert re.findall(r"failed, attempt (\d) of 3: The server answered 500", log) == list("123")
    assert f"error: {site.url}/busy The server answered 500" in log
    assert f"unchecked: {site.url}/ With one browser" in log
    assert TOKEN not in log
    assert [x for x in rendler.printed.stderr.splitlines() if STAMPED.match(x)] == log.splitlines()

    assert "started" not in rendler("resume", "run", "--retry-errors", *options[-2:]).stderr
    (rendler.folder / "rendler.toml").write_text("verbose = true")
    assert "-crwl started" in rendler("resume", "run", "--retry-errors", *options[-2:]).stderr
    export = "export", "run", "--format", "csv", "--output", "run/run.log"
    assert "a run's own data" in rendler.refusal(*export)


def test_text_from_a_page_cannot_forge_a_line_or_move_the_cursor(tmp_path):
    text = logged(tmp_path, "failed: x\n2026-01-01T00:00:00.000+00:00 match\r\x1b[2J\u2028\ud800%s")
    (line,) = text.splitlines()
    assert STAMPED.fullmatch(line)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (f"http://a.test/{TOKEN}/b", "http://a.test/XX"),
        ("http://me:hunter2@a.test/b", "http://…@a.test/b"),
        ("http://a.test/?page=2&access_token=hunter2&q=x", "?page=2&access_token=…&q=x"),
    ],
)
def test_the_log_hides_a_logins_tokens_and_the_credentials_in_urls(tmp_path, line, shown):
    text = logged(tmp_path, line, Login(cookies=(Cookie("sid", TOKEN, "a.test"),)))
    assert shown in text
    assert TOKEN not in text
    assert "hunter2" not in text
