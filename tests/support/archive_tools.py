"""Other people's tools for archives, `wacz` and pywb, in an environment of their own.

They are GPL, or pull in GPL code, so they are only ever run as programs. A test module gets them
with `from tests.support.archive_tools import archive_tools  # noqa: F401`.
"""

import contextlib
import fcntl
import hashlib
import http.client
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.command import ROOT, wait_until

UV = shutil.which("uv") or ROOT / ".tools/bin/uv"
PACKAGES = ("pywb==2.10.0", "wacz==0.6.0", "setuptools<81")  # later ones lack pkg_resources


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class ArchiveTools:
    def __init__(self, environment):
        self.bin = environment / "bin"

    def validate(self, wacz):
        """What `wacz validate` says. It fails the test if that is not a pass."""
        return call(self.bin / "wacz", "validate", "--file", wacz)

    @contextlib.contextmanager
    def pywb(self, wacz):
        """Gives `fetch(url, method, body, headers)`, for an unrewritten (status, headers, body)."""
        with tempfile.TemporaryDirectory() as folder:
            call(self.bin / "wb-manager", "init", "test", cwd=folder)
            call(self.bin / "wb-manager", "add", "--unpack-wacz", "test", wacz, cwd=folder)
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]

            def fetch(url, method="GET", body=None, headers=None):
                with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as client:
                    client.request(method, f"/test/id_/{url}", body, headers or {})
                    answer = client.getresponse()
                    return answer.status, answer.headers, answer.read()

            command = [self.bin / "wayback", "--bind", "127.0.0.1", "--port", str(port)]
            with subprocess.Popen(command, cwd=folder) as server:
                try:
                    wait_until(lambda: server.poll() is not None or is_listening(port))
                    yield fetch
                finally:
                    server.kill()


def installed(name, versions, install):
    """A folder in the user's cache, which `install` has filled once."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rendler-tests")
    cache.mkdir(parents=True, exist_ok=True)
    folder = cache / f"{name}-{hashlib.sha256(repr(versions).encode()).hexdigest()[:12]}"
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # test workers share the cache
        if not (folder / "ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / "ready").touch()
    return folder


@pytest.fixture(scope="session")
def archive_tools():
    def install(environment):
        call(UV, "venv", "--python", sys.executable, environment)
        python = environment / "bin/python"
        call(UV, "pip", "install", "--compile-bytecode", "--python", python, *PACKAGES)

    versions = PACKAGES, sys.base_prefix, sys.version
    return ArchiveTools(installed("archive-tools", versions, install))
