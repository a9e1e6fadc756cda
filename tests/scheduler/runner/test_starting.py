"""A run that Python starts, with no command line."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from rendler.common.errors import InputError
from rendler.model.reasons import Why
from rendler.store.run import Run
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.planning.options import LoginOptions, RunOptions
from rendler_scheduler.runner.running import resume
from rendler_scheduler.runner.starting import start_run
from tests.support.site import page, redirect

pytestmark = pytest.mark.slow


class Listener(Observer):
    def __init__(self, stops_after=None):
        self.verdicts, self._stops_after = {}, stops_after

    def finished(self, page, outcome):
        self.verdicts[page.url] = outcome.verdict

    def should_stop(self):
        return len(self.verdicts) == self._stops_after


def options_for(*seeds):
    return RunOptions(seeds=seeds, browser=("chromium",), workers=1)


def test_two_runs_at_once_on_other_threads_print_nothing(site, other_site, tmp_path, capfd):
    site.routes["/"] = page(links=["/dead"])
    other_site.routes["/"] = page()
    handler, listener = signal.getsignal(signal.SIGINT), Listener()

    def verdicts(server, name, observer):
        with start_run(options_for(server.url), tmp_path / name, observer) as run:
            assert run.is_finished
            return run.verdicts()

    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(verdicts, (site, other_site), "ab", (listener, None)))
    assert found == [{"unchecked": 1, "error": 1}, {"unchecked": 1}]
    assert listener.verdicts == {f"{site.url}/": "unchecked", f"{site.url}/dead": "error"}
    assert capfd.readouterr() == ("", "")
    assert signal.getsignal(signal.SIGINT) is handler
    assert len((tmp_path / "a/result.jsonl").read_text().splitlines()) == 2
    assert f"{site.url}/" not in (tmp_path / "b/run.log").read_text()


def test_an_observer_stops_a_run_and_resuming_appends_to_its_log(site, tmp_path):
    folder = tmp_path / "run"
    with start_run(options_for(f"{site.url}/dead"), folder, Listener(stops_after=0)) as run:
        assert not run.is_finished
    before = (folder / "run.log").read_text()
    assert before.endswith("The run was interrupted.\n")
    with resume(folder, lambda _: None, 1, LoginOptions(), False, Observer()) as run:
        assert run.verdicts() == {"error": 1}
    after = (folder / "run.log").read_text()
    assert after.startswith(before)
    assert f"error: {site.url}/dead The server answered 404 Not Found." in after


def test_an_error_has_the_same_reason_on_another_port(site, other_site, tmp_path):
    reasons = []
    for name, server in (("a", site), ("b", other_site)):
        server.routes["/old"] = redirect(f"/gone?v={name}")
        start_run(options_for(f"{server.url}/old"), tmp_path / name).close()
        with Run(tmp_path / name) as run:
            reasons += (outcome.why for _, outcome in run.outcomes())
    assert reasons == [Why.AFTER_REDIRECT(Why.HTTP_STATUS(status=404), url="gone").why] * 2


def test_bad_options_raise_and_leave_no_folder(tmp_path):
    with pytest.raises(InputError, match="Nothing to check"):
        start_run(RunOptions(), tmp_path / "run")
    assert not (tmp_path / "run").exists()
