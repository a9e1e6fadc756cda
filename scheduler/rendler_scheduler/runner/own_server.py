"""--start: the site's own server, which runs for as long as its pages are checked."""

import contextlib
import http.client
import os
import re
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from subprocess import DEVNULL
from typing import IO, Any, NamedTuple

from rendler.common.errors import InputError, RendlerError
from rendler.common.wording import duration, shorten
from rendler.store.run import Run
from rendler.web import urls
from rendler_scheduler.planning.lists import ListFile
from rendler_scheduler.planning.options import RunOptions

_WATCHDOG = Path(__file__).with_name("own_server.sh")
_NOT_READY = (502, 503, 504)  # from a server that is still building, or a proxy before it
_COLOURS = re.compile(r"\x1b\[[\d;]*[a-zA-Z]")
_POLL_SECONDS, _FIRST_TRY_SECONDS = 0.1, 5
_LAST_BYTES, _LAST_LINES = 2000, 5


class OwnServer(NamedTuple):
    command: str  # for the shell
    timeout: float

    @staticmethod
    def take_from(options: dict[str, Any]) -> "OwnServer | None":
        """Removes its own from a command's options."""
        command, timeout = options.pop("start", None), options.pop("start_timeout", 0)
        return OwnServer(command, timeout) if command else None

    @contextlib.contextmanager
    def serving(self, addresses: Sequence[str], warn: Callable[[str], None]) -> Iterator[None]:
        """The block begins once those on this machine answer. The first must be this server's."""
        addresses = list(filter(urls.is_loopback, addresses)) or addresses[:1]
        if not addresses:
            raise InputError(
                "--start needs the address that its server will have, such as localhost:3000. "
                "A folder needs no server."
            )
        if _status(addresses[0], _FIRST_TRY_SECONDS) not in (None, *_NOT_READY):
            raise InputError(
                f"{addresses[0]} answers before --start has run, so another server would be "
                "checked. End that one, or give --start ''."
            )
        with tempfile.TemporaryFile() as log, self._process(log) as process:
            give_up_at = time.monotonic() + self.timeout
            for url in addresses:
                self._await(url, process, log, give_up_at)
            yield
            if process.poll():
                warn(f"The server of --start ended during the run. {_last_words(log)}")

    @contextlib.contextmanager
    def _process(self, log: IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
        # Its input stays open, since some servers end when that does.
        pipe, watching = subprocess.PIPE, ["/bin/sh", str(_WATCHDOG)]
        with (
            subprocess.Popen(
                watching, 0, stdin=pipe, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            ) as watchdog,
            subprocess.Popen(
                self.command, shell=True, stdin=pipe, stdout=log, stderr=log, start_new_session=True
            ) as process,
        ):
            assert watchdog.stdin
            with watchdog.stdin:
                watchdog.stdin.write(b"%d\n" % process.pid)
                yield process

    def _await(
        self, url: str, process: subprocess.Popen[bytes], log: IO[bytes], give_up_at: float
    ) -> None:
        """A command that ends well may have left its server in the background."""
        while _status(url, max(give_up_at - time.monotonic(), 1)) in (None, *_NOT_READY):
            if status := process.poll():
                raise RendlerError(
                    f"--start ended with status {status} before {url} answered. {_last_words(log)}"
                )
            if time.monotonic() > give_up_at:
                raise RendlerError(
                    f"{url} did not answer within {duration(self.timeout)} of --start. "
                    f"Check the port, or give a longer --start-timeout. {_last_words(log)}"
                )
            time.sleep(_POLL_SECONDS)


def addresses_of(options: RunOptions) -> list[str]:
    """The seeds or a list's first page, and the reference."""
    names = list(options.seeds)
    if not names and (path := options.urls or options.pairs) and path.is_file():
        file = ListFile(path)
        names = [file.urls()[0] if options.urls else file.pairs()[0][1]]
    return web_addresses([*names, options.against or ""])


def addresses_in(folder: Path) -> list[str]:
    """The same for a run that has begun."""
    with Run(folder) as run:
        first = run.page(0).urls[: 1 if run.plan.earlier_run or run.plan.archives else None]
        return [each for each in first if urls.host(each) not in run.plan.folders]


def web_addresses(names: Iterable[str]) -> list[str]:
    """Of what the user has typed, without the files and folders."""
    typed = (x for x in names if not (os.path.exists(x) or urls.has_password(x)))  # noqa: PTH110
    return list(filter(None, map(urls.from_user, typed)))


def _status(url: str, seconds: float) -> int | None:
    connection = http.client.HTTPConnection(urls.host(url), timeout=seconds)
    if url.startswith("https:"):  # The run itself checks the certificate.
        trusting = ssl._create_unverified_context()
        connection = http.client.HTTPSConnection(urls.host(url), timeout=seconds, context=trusting)
    with contextlib.closing(connection), contextlib.suppress(OSError, http.client.HTTPException):
        connection.request("GET", urls.path(url).partition("#")[0], headers={"Accept": "text/html"})
        return connection.getresponse().status
    return None


def _last_words(log: IO[bytes]) -> str:
    log.seek(max(log.seek(0, 2) - _LAST_BYTES, 0))
    lines = _COLOURS.sub("", log.read().decode(errors="replace")).splitlines()
    last = [shorten(each.strip(), 200) for each in lines if each.strip()][-_LAST_LINES:]
    return f"It last printed: {' | '.join(last)}" if last else "It printed nothing."
