"""A real S3 server on loopback: OpenStack Swift, with its S3 API."""

import os
import subprocess
import sys

import fsspec

from tests.support.command import ROOT

_KEY, _GUEST, _SECRET = "rendler:tester", "rendler:guest", "hush"  # as in proxy.conf


class S3:
    """It has one bucket, which is at `url`."""

    url = "s3://pictures"

    def __init__(self, folder):
        folder.mkdir()
        self._process = subprocess.Popen(
            [sys.executable, "-m", "tests.support.s3.server", folder],
            cwd=ROOT,
            env={**os.environ, "EVENTLET_NO_GREENDNS": "yes"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def __enter__(self):
        endpoint = f"http://127.0.0.1:{int(self._process.stdout.readline())}"
        # With all of these, a client has no cause to look for settings anywhere else.
        self.environment = {
            "AWS_ACCESS_KEY_ID": _KEY,
            "AWS_SECRET_ACCESS_KEY": _SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ENDPOINT_URL_S3": endpoint,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "no_proxy": "127.0.0.1",
        }
        self._before = dict(os.environ)
        for name in [each for each in os.environ if each.startswith(("AWS_", "FSSPEC_S3"))]:
            del os.environ[name]
        os.environ.update(self.environment)
        self.files = fsspec.filesystem("s3", skip_instance_cache=True, use_listings_cache=False)
        self.files.mkdir(self.url)
        return self

    def guest(self):
        """A client that may read the bucket, and change nothing in it."""
        self.files.chmod(self.url, "public-read")
        return fsspec.filesystem("s3", key=_GUEST, secret=_SECRET, skip_instance_cache=True)

    def __exit__(self, *_):
        os.environ.clear()
        os.environ.update(self._before)
        self._process.communicate()
