"""What someone learns who records all of a cluster's traffic, and reads all that it shows."""

import base64
import hashlib
import json
import re

import pytest

from tests.support.clusters import Observer
from tests.support.command import verdicts, wait_until
from tests.support.dask import Dask
from tests.support.relay import Relay
from tests.support.site import closed_port_url, page

HEADER, PASSWORD, COOKIE, STORED = (f"hush-{kind}-0123456789" for kind in "hpcs")
BASIC = base64.b64encode(f"me:{PASSWORD}".encode()).decode()
SECRETS = (HEADER, PASSWORD, BASIC, COOKIE, STORED)
# The relay stands for a router that forwards a port, though its address is this machine's too.
# The test also has to know the scheduler's own token, in order to look for it.
SITECUSTOMIZE = """
from pathlib import Path
from rendler_scheduler.engines.cluster import addresses, endpoint
addresses.is_this_machine = lambda host: host != "127.0.0.2"
close = endpoint.Endpoint.close
endpoint.Endpoint.close = lambda self: (Path("token").write_text(self.info.token), close(self))
"""


@pytest.fixture
def run_with_login(rendler, site, tmp_path):
    """Runs with each kind of login, on a site that puts them in links. Gives the bytes heard."""
    state = {
        "cookies": [{"name": "session", "value": COOKIE, "domain": "127.0.0.1", "path": "/"}],
        "origins": [{"origin": site.url, "localStorage": [{"name": "jwt", "value": STORED}]}],
    }
    (tmp_path / "state.json").write_text(json.dumps(state))
    (tmp_path / "sitecustomize.py").write_text(SITECUSTOMIZE)
    rendler.environment["PYTHONPATH"] = str(tmp_path)
    script = "<script>fetch('/api?' + localStorage.jwt)</script>"
    site.routes |= {"/": page("<h1>Account</h1>" + script, links=[f"/orders?of={COOKIE}"])}
    site.routes |= {f"/orders?of={COOKIE}": page("<h1>Orders</h1>")}
    login = "--cookies", "state.json", "--header", f"X-Key: {HEADER}", "--auth", f"me:{PASSWORD}"

    def run(master):
        site.routes.setdefault(f"/api?{STORED}", "")
        port = int(closed_port_url().rpartition(":")[2])
        with Relay(f"127.0.0.1:{port}", at=("127.0.0.2", port)) as router:
            lines = rendler.run(site.url, *login, "--master", master, "--advertise", router.address)
        assert list(verdicts(lines).values()) == ["match"] * 2
        for visit in (each for each in site.visits if each.path == "/"):
            sent = [visit.headers[name] for name in ("X-Key", "Authorization", "Cookie")]
            assert sent == [HEADER, f"Basic {BASIC}", f"session={COOKIE}"]
        assert f"/api?{STORED}" in site.paths()
        assert {bytes(each[:1]) for each in router.streams} == {b"\x16"}, "all is TLS"
        return router.heard()

    return run


def assert_no_login_or_token(heard, site, folder):
    assert b"BEGIN CERTIFICATE" in heard, "what executors are given was not recorded"
    hidden = (*SECRETS, site.url, (folder / "token").read_text())
    assert [each for each in hidden if each.encode() in heard] == []
    digests = set(re.findall(rb"[0-9a-f]{64}", heard))
    assert digests
    # The executors' own tokens are known only by these digests.
    tokens = re.findall(rb"(?=([\w-]{43}))", heard)
    assert not digests & {hashlib.sha256(each).hexdigest().encode() for each in tokens}


def test_mesos_neither_carries_nor_shows_a_login(run_with_login, cluster, site, tmp_path):
    (private := tmp_path / "private").mkdir()
    agent = cluster.add_agent(environment={"TMPDIR": str(private)})
    observer, served, profiles = Observer(cluster.address), set(), []

    def look_into_sandboxes(_):
        """An agent serves their files to everyone, and Firefox writes a login to its profile."""
        served.update(path for each in agent.started for path in each.sandbox.iterdir())
        profiles.extend(private.glob("*/*/profile"))
        return page("<h1>Orders</h1>")

    site.routes[f"/orders?of={COOKIE}"] = look_into_sandboxes
    with Relay(cluster.address) as to_master, Relay(agent.address) as to_agent:
        agent.address = to_agent.address
        heard = run_with_login(to_master.address)
    assert b"TASK_FINISHED" in to_agent.heard()
    heard += to_master.heard() + to_agent.heard() + observer.all_that_is_shown().encode()
    assert {path.name for path in served} == {"stdout", "stderr"}
    heard += b"".join(path.read_bytes() for path in served)
    assert_no_login_or_token(heard, site, tmp_path)
    assert profiles
    wait_until(lambda: not any(private.iterdir()))


def test_dask_neither_carries_nor_shows_a_login(run_with_login, site, tmp_path):
    with Dask(tmp_path / "dask") as dask, Relay(dask.address.removeprefix("dask://")) as relay:
        dask.add_worker(via=relay.address)
        dask.wait_for_workers()
        heard = run_with_login(f"dask://{relay.address}")
        assert b"register-worker" in relay.heard()
        heard += relay.heard() + dask.all_that_is_shown().encode()
    assert_no_login_or_token(heard, site, tmp_path)
