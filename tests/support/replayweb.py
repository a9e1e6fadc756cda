"""ReplayWeb.page's engine, wabac.js, as a peer. It is AGPL, so it is only ever run as a program.

A test module gets it with `from tests.support.replayweb import replayweb  # noqa: F401`.
"""

import base64
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.archive_tools import call, installed

PACKAGES = ("@webrecorder/wabac@2.26.5", "fake-indexeddb@6.2.9")


class Asked(NamedTuple):
    url: str
    time: float
    method: str = "GET"
    type: str = ""
    body: bytes = b""


class Served(NamedTuple):
    status: int
    headers: dict
    body: bytes


def install():
    def npm(folder):
        quietly = ("--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error")
        call("npm", "install", "--prefix", folder, *quietly, *PACKAGES)

    return installed("replayweb", PACKAGES, npm)


def read(folder, archive, requests):
    """The URLs of the archive's pages, and for each request what is served, or None."""
    given = [
        each._asdict()
        | {"timestamp": f"{datetime.fromtimestamp(each.time, UTC):%Y%m%d%H%M%S%f}"[:17]}
        | {"body": base64.b64encode(each.body).decode()}
        for each in requests
    ]
    script = Path(__file__).with_suffix(".mjs")
    output = call("node", script, folder, archive, input=json.dumps(given))
    found = json.loads(output.splitlines()[-1])
    answers = [x and Served(**x | {"body": base64.b64decode(x["body"])}) for x in found["answers"]]
    return found["pages"], answers


@pytest.fixture(scope="session")
def replayweb():
    folder = install()
    return lambda archive, requests=(): read(folder, archive, requests)
