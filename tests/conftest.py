import os
import ssl
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from tests.support.command import Command
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
os.environ.pop("RENDLER_RUNS", None)


def pytest_make_parametrize_id(val, argname):
    """Gzip's bytes hold the time, and all workers must collect the same ids."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server


@pytest.fixture
def self_signed_site(tmp_path):
    pem = tmp_path / "self-signed.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    make += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with Site(tls) as server:
        yield server


@pytest.fixture
def rendler(tmp_path):
    with Command(tmp_path) as command:
        yield command
