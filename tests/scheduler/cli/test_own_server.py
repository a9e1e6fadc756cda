"""--start, with real servers."""

import os
import shlex
import sys

import psutil
import pytest

from rendler.common.errors import InputError, RendlerError
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.runner.own_server import OwnServer, addresses_of
from tests.support.command import verdicts, wait_until
from tests.support.site import Answer, closed_port_url, page

VIEWPORT = "<meta name=viewport content='width=device-width'>"


def server_for(url):
    return f"{shlex.quote(sys.executable)} -m http.server --bind 127.0.0.1 {url.split(':')[-1]}"


def test_a_run_waits_for_the_server_and_ends_it_even_when_killed_and_resumes_with_it(rendler):
    (rendler.folder / "index.html").write_text(page("<h1>Tea</h1>", head=VIEWPORT))
    start = f"sleep 1; {server_for(url := closed_port_url())} & wait"
    (rendler.folder / "rendler.toml").write_text(f"start = '''{start}'''")
    killed = rendler.start("lint", url, "--out", "run")
    assert any("Writing to" in line for line in killed.stderr)
    killed.kill()
    wait_until(lambda: not rendler.processes())
    rendler("resume", "run")
    assert verdicts(rendler.by_path("run")) == {"/": "clean"}
    assert not [each for each in rendler.processes() if "http.server" in each.cmdline()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "why"),
    [
        (r"printf '\033[31mNo such script\n'; exit 7", "status 7 .* printed: No such script$"),
        ("echo Listening on 9; exec sleep 60", "did not answer within .* printed: Listening on 9"),
    ],
)
def test_a_server_that_does_not_come_up_is_an_error_with_its_last_words(command, why):
    with (
        pytest.raises(RendlerError, match=why),
        OwnServer(command, 1).serving([closed_port_url() + "/"], print),
    ):
        pass


@pytest.mark.slow
def test_a_server_that_is_still_building_is_waited_for_and_one_that_dies_is_told(site, tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    answers, warnings = iter([503, 503, 502, 404]), []
    site.routes["/"] = lambda _: Answer(status=next(answers))
    command = f"echo Out of memory; read -r _ <{fifo}; exit 1"
    with OwnServer(command, 60).serving([f"{site.url}/"], warnings.append):
        assert len(site.visits) == 4
        (server,) = (x for x in psutil.Process().children() if command in x.cmdline())
        fifo.write_text("\n")
        wait_until(lambda: server.status() == psutil.STATUS_ZOMBIE)
    assert warnings == [
        "The server of --start ended during the run. It last printed: Out of memory"
    ]


def test_another_server_on_the_port_is_refused_and_so_is_a_folder(site, tmp_path):
    for seed, why in ((site.url, "answers before --start"), (str(tmp_path), "needs no server")):
        addresses = addresses_of(RunOptions(seeds=(seed,)))
        with pytest.raises(InputError, match=why), OwnServer("true", 1).serving(addresses, print):
            pass
