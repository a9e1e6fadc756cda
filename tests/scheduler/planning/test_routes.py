"""--ca, SSL_CERT_FILE and the password of --proxy, from the options to the first request."""

import os
from pathlib import Path

import certifi
import click
import msgspec
import pytest
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from rendler.auth.redaction import Redactor, values_of
from rendler.common.errors import InputError, RendlerError
from rendler.model.cluster import Cluster
from rendler_scheduler.cli.main import rendler
from rendler_scheduler.cli.run import run
from rendler_scheduler.engines.mesos.launches import has_plain_tasks
from rendler_scheduler.planning.logins import log_in
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.planning.planner import plan_run
from tests.support.authorities import Authority, key_as_pem
from tests.support.password_proxy import PasswordProxy
from tests.support.site import Site, page

pytestmark = pytest.mark.filterwarnings("ignore:Unverified HTTPS")  # Rendler's proxy checks it.
ROOT, STRANGER = Authority(), Authority("Stranger")
ISSUER = Authority("Issuer", ROOT)
PASSWORD = "p@ss:w0rd/hush"


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_authority(tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.chdir(tmp_path)
    Path("ca.pem").write_text(ROOT.pem)


def options_of(*arguments):
    given = run.make_context("run", list(arguments), click.Context(rendler)).params
    known = {name: given[name] for name in RunOptions.__dataclass_fields__ if name in given}
    return RunOptions(**known, on_cluster=True)


def start(tls, *arguments, host="127.0.0.1"):
    """Gives the start of a run, and the site's visits."""
    with Site(tls) as site:
        site.routes["/"] = page()
        url = site.url.replace("127.0.0.1", host)
        return plan_run(options_of(url, *arguments), None), site.visits


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param((key_as_pem() + "Bag Attributes\n" + ROOT.pem).encode(), id="with its key"),
        pytest.param(ROOT.pem.replace("\n", "\r\n").encode("utf-16"), id="by PowerShell"),
        pytest.param(ROOT.pem.replace("\n", "\\n").encode(), id="from a variable"),
        pytest.param(ROOT.certificate.public_bytes(Encoding.DER), id="cer"),
        pytest.param(pkcs7.serialize_certificates([ROOT.certificate], Encoding.DER), id="p7b"),
        pytest.param(pkcs7.serialize_certificates([ROOT.certificate], Encoding.PEM), id="p7b text"),
    ],
)
def test_only_the_certificate_is_taken_from_a_file(saved):
    Path("ca").write_bytes(saved)
    assert options_of("--ca", "ca").ca == ROOT.pem


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        pytest.param("", "holds no certificate", id="empty"),
        pytest.param(key_as_pem(), "holds no certificate", id="key"),
        pytest.param(STRANGER.pem + ROOT.pem[:200], "holds a damaged certificate", id="cut"),
    ],
)
def test_a_file_without_sound_certificates_is_refused(text, complaint, monkeypatch):
    Path("ca").write_text(text)
    with pytest.raises(InputError, match=f"^ca {complaint}"):
        options_of("--ca", "ca")
    monkeypatch.setenv("SSL_CERT_FILE", "ca")
    with pytest.raises(InputError, match=f"SSL_CERT_FILE is set, but ca {complaint}"):
        options_of()


def test_ssl_cert_file_adds_only_the_private_authorities_of_a_bundle(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())
    assert options_of().ca == ""
    Path("bundle").write_text(certifi.contents() + STRANGER.pem)
    monkeypatch.setenv("SSL_CERT_FILE", "bundle")
    Path("rendler.toml").write_text('ca = "ca.pem"')
    assert options_of().ca == ROOT.pem + STRANGER.pem


@pytest.mark.parametrize("given", [ROOT, ISSUER], ids=["root", "issuer"])
def test_the_plan_carries_the_authority_to_executors_and_to_resume(given):
    Path("ca.pem").write_text(given.pem)
    begun, visits = start(ISSUER.server(), "--ca", "ca.pem")
    assert visits[-1].path == "/"
    assert begun.plan.crawl.route.authorities == begun.plan.render.route.authorities == given.pem


@pytest.mark.parametrize(
    ("tls", "arguments", "complaint"),
    [
        (ROOT.server("localhost"), [], "self.signed .* --ca FILE"),
        (STRANGER.server("localhost"), ["--ca", "ca.pem"], "self.signed .* --ca FILE"),
        (ROOT.server("other.test"), ["--ca", "ca.pem"], r"not valid for 'localhost'\)\.$"),
        (ROOT.server(""), ["--ca", "ca.pem"], "not valid for 'localhost'"),
        (ROOT.server("localhost", days_left=-1), ["--ca", "ca.pem"], "has expired"),
    ],
)
def test_any_other_certificate_still_fails(tls, arguments, complaint):
    with pytest.raises(RendlerError, match=f"its certificate is not valid .*{complaint}"):
        start(tls, *arguments, host="localhost")


@pytest.mark.parametrize("tls", [None, ROOT.server()], ids=["http", "https"])
def test_only_the_proxy_gets_its_password(tls, monkeypatch):
    with PasswordProxy(f"me:{PASSWORD}") as proxy:
        for wrong in ("", "me:wrong@"):
            with pytest.raises(RendlerError, match=r"proxy answered 407.* USER:PASSWORD@"):
                start(tls, "--ca", "ca.pem", "--proxy", wrong + proxy.address)
        monkeypatch.setenv("RENDLER_PROXY", f"http://me:{PASSWORD}@{proxy.address}/")
        begun, visits = start(tls, "--ca", "ca.pem")
    assert visits
    assert not any("Proxy-Authorization" in each.headers for each in visits)
    assert "RENDLER_PROXY" not in os.environ
    plan, secrets = begun.plan, f"{PASSWORD} {proxy.authorization[6:].rstrip('=')}"
    assert not any(each in msgspec.json.encode(plan).decode() for each in secrets.split())
    hidden = Redactor(values_of(begun.login)).hide(secrets)
    assert not any(each in hidden for each in secrets.split())
    assert not has_plain_tasks(Cluster(master="mesos.test:5050", executor_command="mine"), plan)
    assert not plan.crawl.skips_destructive


def test_resuming_needs_the_password_of_the_same_proxy():
    with PasswordProxy("me:a@b") as proxy:
        plan = start(None, "--proxy", f"me:a%40b@{proxy.address}")[0].plan
    for arguments in ([], ["--proxy", proxy.address], ["--proxy", "me:a@other.test:1"]):
        with pytest.raises(InputError, match=f"--proxy USER:PASSWORD@{proxy.address} again"):
            log_in(plan, options_of(*arguments))
    login = log_in(plan, options_of("--proxy", f"me:a@b@{proxy.address}"))
    assert login.proxy_authorization == proxy.authorization


@pytest.mark.parametrize("text", ["me:hush@p.test", "socks5://me:hush@p.test:1", "hush@p.test:1"])
def test_an_error_about_the_proxy_does_not_repeat_it(text):
    with pytest.raises(click.BadParameter, match="USER:PASSWORD@HOST:PORT") as raised:
        options_of("--proxy", text)
    assert "hush" not in raised.value.format_message()
