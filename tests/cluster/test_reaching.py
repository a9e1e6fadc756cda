"""Finding the leading master, and being let in."""

import json
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from kazoo.client import KazooClient
from kazoo.security import make_digest_acl

from tests.support.clusters import CHROMIUM, assert_whole, calls_of, start_run, write_site
from tests.support.command import verdicts
from tests.support.mesos import Cluster
from tests.support.site import closed_port_url

JARS = Path("/usr/share/java")


@pytest.fixture
def folder(rendler):
    return write_site(rendler.folder / "site", 1)


@pytest.fixture
def certificate(tmp_path):
    key, pem = tmp_path / "key.pem", tmp_path / "ca.pem"
    make = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=m -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*make.split(), "-keyout", key, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem, key)
    return pem, tls


@pytest.fixture
def zookeeper(tmp_path):
    """Debian's server, and a client that has logged in as me:hush."""
    if not (JARS / "zookeeper.jar").exists():
        pytest.skip("It needs Debian's zookeeper.")
    address = closed_port_url().removeprefix("http://")
    config = tmp_path / "zoo.cfg"
    config.write_text(
        f"dataDir={tmp_path}/zk\nclientPortAddress=127.0.0.1\n"
        f"clientPort={address.partition(':')[2]}\nadmin.enableServer=false\n"
    )
    main = "org.apache.zookeeper.server.ZooKeeperServerMain"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["java", "-cp", JARS / "zookeeper.jar", main, config], **quiet) as server:
        client = KazooClient(address, auth_data=[("digest", "me:hush")])
        try:
            client.start(60)
            yield address, client
        finally:
            client.stop()
            client.close()
            server.kill()


def failure(rendler, folder, *options, status=3):
    printed = rendler("run", folder, *CHROMIUM, "--out", "run", *options, status=status)
    assert not (rendler.folder / "run").exists()
    assert "hush" not in printed.stdout + printed.stderr
    return printed.stderr.splitlines()[-1]


def test_https_a_redirect_credentials_and_executor_tokens(rendler, folder, certificate, tmp_path):
    ca, tls = certificate
    secrets = {"credentials": {"rendler": "hush é"}, "executor_tokens": True}
    with Cluster(tmp_path / "mesos", tls=tls, **secrets) as cluster:
        checking = {"ENABLED": "true", "VERIFY_SERVER_CERT": "1", "CA_FILE": str(ca)}
        variables = {f"LIBPROCESS_SSL_{name}": value for name, value in checking.items()}
        cluster.add_agent(tls=tls, environment=variables)
        master = ["--master", f"https://{cluster.follower()}"]
        assert "certificate is not valid" in failure(rendler, folder, *master)
        master += ["--master-ca", ca]
        assert "wants a --credential" in failure(rendler, folder, *master)
        master += ["--credential", credential := tmp_path / "credential"]
        credential.write_text("rendler hush-hush\n")
        assert "does not accept --credential" in failure(rendler, folder, *master)

        credential.write_text(json.dumps({"principal": "rendler", "secret": "hush é"}), "utf-16")
        assert verdicts(rendler.run(folder, *CHROMIUM, *master)) == {"/": "unchecked"}
        assert cluster.state()["completed_frameworks"][0]["principal"] == "rendler"
    assert b"hush" not in (rendler.folder / "run/run.sqlite").read_bytes()


def test_zookeeper_names_the_leader_and_then_its_successor(rendler, cluster, zookeeper):
    address, client = zookeeper
    private = [make_digest_acl("me", "hush", all=True)]

    def stand(master):
        host, port = master.split(":")
        info = json.dumps({"address": {"hostname": "unused", "ip": host, "port": int(port)}})
        return client.create("/mesos/json.info_", info.encode(), private, sequence=True)

    client.create("/mesos", acl=private)
    client.create("/mesos/log_replicas")
    first = stand(cluster.follower())
    stand(cluster.address)
    stand(closed_port_url().removeprefix("http://"))
    cluster.add_agent()
    empty = write_site(rendler.folder / "other", 1)
    assert "wants a login" in failure(rendler, empty, "--master", f"zk://{address}/mesos")

    process = start_run(rendler, f"zk://me:hush@{address}/mesos")
    client.delete(first)
    cluster.break_streams()
    stderr = assert_whole(rendler, process)
    assert len(calls_of(cluster, "SUBSCRIBE")) == 2
    assert "hush" not in stderr
    assert b"hush" not in (rendler.folder / "run/run.sqlite").read_bytes()


def test_a_silent_master_ends_the_run_with_the_reason(rendler, folder):
    rendler.shorten("engines.mesos.framework", "CONNECT_SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        line = failure(rendler, folder, "--master", address)
        assert silent.accept()[0].recv(4) == b"GET ", "on waking, it would act on a SUBSCRIBE"
    assert line == f"rendler: The master at {address} does not answer: it is silent."


def test_a_web_server_given_as_the_master_is_refused(rendler, folder, site):
    assert "no Mesos master" in failure(rendler, folder, "--master", site.url)
    site.routes["/api/v1/scheduler"] = "<h1>Welcome</h1>"
    assert "not a stream of Mesos events" in failure(rendler, folder, "--master", site.url)


def test_the_endpoint_listens_where_it_is_told(rendler, folder, cluster):
    cluster.add_agent()
    address = closed_port_url().replace("http://127.0.0.1", "127.0.0.2")
    rendler.run(folder, *CHROMIUM, "--master", cluster.address, "--advertise", address)
    assert cluster.state()["completed_frameworks"][0]["webui_url"] == f"http://{address}/"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--master", "https://me:hush@m.test"], "--credential FILE"),
        (["--master", "zk://me:hush@m.test"], "--master takes"),
        (["--master", "m.test:99999"], "--master takes"),
        (["--master", "dask://me:hush@m.test:8786"], "dask://HOST:PORT"),
        (["--master", "dask://m.test:8786", "--role", "web"], "--role is for Mesos, not for Dask"),
        (["--master", "m.test", "--blobs", "s3://me:hush@bucket"], "--blobs takes"),
        (["--role", "web"], "--role is for a cluster"),
        (["--master", "m.test", "--constraint", "rack"], "NAME=VALUE"),
        (["--master", "m.test", "--max-cpus", "0.5"], "from 0.75"),
        (["--master", "m.test", "--advertise", "0.0.0.0"], "at which agents reach"),
        (["--master", "m.test", "--credential", __file__], "must hold"),
        (["--master", "m.test", "--master-ca", __file__], "PEM"),
        (["--master", "m.test", "--browser", "new=/opt/browser"], "firefox or chrom"),
    ],
)
def test_bad_options_are_refused_before_any_request(rendler, folder, options, reason):
    assert reason in failure(rendler, folder, *options, status=2)
