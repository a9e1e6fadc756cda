"""Agents that are small, reserved, elsewhere, or unlike each other."""

import base64
import functools
import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from rendler.browser.drivers import installed
from rendler.model.views import BrowserType
from tests.support.clusters import (
    CHROMIUM,
    Observer,
    calls_of,
    executor_names,
    path_with,
    write_site,
)
from tests.support.command import verdicts
from tests.support.site import page


@pytest.mark.parametrize("size", [(2, 4096), (1, 1700)])
def test_one_small_agent_runs_every_kind_of_task(rendler, cluster, size):
    agent = cluster.add_agent(*size)
    lines = rendler.run(write_site(rendler.folder / "site", 3), "--master", cluster.address)
    assert list(verdicts(lines).values()) == ["match"] * 3
    assert executor_names(agent) == {"crawl", "chromium", "firefox", "compare"}
    assert bool(calls_of(cluster, "SHUTDOWN")) or size == (2, 4096)


def test_an_agent_that_is_too_small_is_named_with_what_is_needed(rendler, cluster):
    cluster.add_agent(0.5, 1000, hostname="tiny")
    site = write_site(rendler.folder / "site", 1)
    last = rendler("run", site, *CHROMIUM, "--master", cluster.address, status=3).stderr
    assert "chromium executor, which needs 0.725 CPUs and 1,561 MB" in last
    assert "tiny: It offers" in last
    assert "0.5 CPUs and 1,000 MB" in last


def test_role_constraints_and_max_cpus(rendler, cluster):
    reserved = {"web": {"cpus": 7.7, "mem": 20_000}}
    chosen = cluster.add_agent(0.3, 500, reserved=reserved, attributes={"rack": 2, "os": "debian"})
    others = [
        cluster.add_agent(attributes={"rack": 3, "os": "debian"}),
        cluster.add_agent(attributes={"rack": 2}, hostname="spared"),
        cluster.add_agent(),
    ]
    rules = ["--constraint", "rack=1,2", "--constraint", "hostname!=spared", "--max-cpus", 1.7]
    site = write_site(rendler.folder / "site", 8)
    lines = rendler.run(site, *CHROMIUM, "--master", cluster.address, "--role", "web", *rules)
    assert list(verdicts(lines).values()) == ["unchecked"] * 8
    assert [bool(agent.launched) for agent in [chosen, *others]] == [True, False, False, False]
    assert 1.4 < cluster.peak_cpus <= 1.7


def test_a_browser_that_one_agent_lacks_is_left_to_the_other(rendler, cluster, tmp_path):
    bare = path_with(tmp_path / "bin", installed.find(BrowserType.CHROMIUM))
    lacking = cluster.add_agent(4, 8192, hostname="lacking", environment=bare)
    cluster.add_agent()
    lines = rendler.run(write_site(rendler.folder / "site", 6), "--master", cluster.address)
    assert list(verdicts(lines).values()) == ["match"] * 6
    assert "lacking is left out for firefox: Firefox is not installed" in rendler.printed.stderr
    assert "chromium" in executor_names(lacking)


@pytest.mark.parametrize("engine", ["mesos", "dask"])
def test_machines_with_other_fonts_make_no_difference(rendler, engine, tmp_path, request):
    """On one agent, all text is monospaced: any pair that is split over the two differs."""
    (tmp_path / "fonts").mkdir()
    for font in Path("/usr/share/fonts").rglob("DejaVuSansMono.ttf"):
        shutil.copy(font, tmp_path / "fonts")
    config = tmp_path / "fonts.conf"
    config.write_text(f"<fontconfig><dir>{tmp_path}/fonts</dir></fontconfig>")
    (tmp_path / "bin").mkdir()
    for program in (installed.find(BrowserType.CHROMIUM), shutil.which("fc-list")):
        wrapper = tmp_path / "bin" / program.rpartition("/")[2]
        wrapper.write_text(f'#!/bin/sh\nFONTCONFIG_FILE={config} exec {program} "$@"\n')
        wrapper.chmod(0o755)
    cluster = request.getfixturevalue("cluster" if engine == "mesos" else "empty_dask")
    add = functools.partial(cluster.add_agent, 1.3) if engine == "mesos" else cluster.add_worker
    add(environment={"PATH": f"{tmp_path}/bin:/usr/bin:/bin"})
    add()
    if engine == "dask":
        cluster.wait_for_workers()

    site = write_site(rendler.folder / "site", 6)
    copy = shutil.copytree(site, rendler.folder / "copy")
    lines = rendler.run(site, "--against", copy, "--master", cluster.address)
    assert list(verdicts(lines).values()) == ["match"] * 6
    assert all(len({each["image"] for each in line["captures"]}) == 1 for line in lines.values())
    assert "differ in fonts" in rendler.printed.stderr


def test_a_loopback_seed_is_refused_for_an_agent_elsewhere(rendler, cluster, site):
    site.routes["/"] = page()
    cluster.add_agent(hostname="far", ip="192.0.2.1")
    printed = rendler("run", site.url, "--master", cluster.address, "--out", "run", status=2)
    assert "loopback, which the agent far cannot reach" in printed.stderr
    assert not (rendler.folder / "run").exists()
    assert Observer(cluster.address).state()["frameworks"] == []


def test_plain_tasks_have_the_documented_form_and_the_token_stays_in_them(rendler, cluster, site):
    agent = cluster.add_agent()
    many = [f"http://elsewhere.test/{'x' * 200}/{number}" for number in range(5000)]
    site.routes |= {"/": page(links=["big"]), "/big": page(links=many)}
    observer = Observer(cluster.address)
    command = f"exec {shlex.quote(sys.executable)} -m rendler_executors.mesos"
    there = "--master", cluster.address, "--executor-command", command
    assert rendler.run(site.url, *CHROMIUM, *there)["/big"]["links"] == many
    assert cluster.messages == []

    tasks = {task["task_id"]["value"]: base64.b64decode(task["data"]) for task in agent.launched}
    url, details = tasks["00000-crwl"].decode().split("\n")
    assert url == f"{site.url}/"
    endpoint, token = (json.loads(details)[key] for key in ("endpoint", "token"))
    carried = [json.loads(base64.b64decode(x["data"])) for x in cluster.updates if "data" in x]
    assert {each["type"] for each in carried} == {"Receipt"}
    encrypted = endpoint.replace("http://", "https://")
    assert carried[0]["resultUrl"] == f"{encrypted}/results/00000-crwl"

    kept = [*cluster.folder.rglob("std*"), *(rendler.folder / "run").rglob("*.*")]
    printed = rendler.printed.stdout + rendler.printed.stderr + observer.all_that_is_shown()
    assert len(token) >= 32
    assert token not in printed
    assert not [path for path in kept if token.encode() in path.read_bytes()]
