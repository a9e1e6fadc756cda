"""A browser's operating-system process and scratch folder, which never outlive their owner."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from rendler.browser.drivers import fonts, sandbox, snaps
from rendler.browser.drivers.memory import MemoryWatch
from rendler.common.wording import shorten

_WATCHDOG = Path(__file__).with_name("watchdog.sh")


class BrowserProcess:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="rendler-"))
        self._log = self.folder / "log"
        self._process: subprocess.Popen[bytes] | None = None
        self._memory: MemoryWatch | None = None
        self._watchdog = subprocess.Popen(
            ["/bin/sh", _WATCHDOG, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def folder_for(self, program: str) -> Path:
        """A scratch folder that the program can see, for its profile."""
        if not (launcher := snaps.launcher_of(program)):
            return self.folder
        (shared := snaps.shared_folder(launcher)).mkdir(parents=True, exist_ok=True)
        folder = tempfile.mkdtemp(prefix="rendler-", dir=shared)
        self._tell_watchdog(f"folder {folder}")
        return Path(folder)

    def start(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        channel: int = subprocess.DEVNULL,
    ) -> None:
        """Start the browser in a process group of its own, with `channel` as standard input."""
        scratch = {"HOME": str(self.folder), "TMPDIR": str(self.folder)}
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "XDG_"}
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command,
                cwd=self.folder,
                stdin=channel,
                stdout=log,
                stderr=log,
                env={**inherited, **scratch, **fonts.ENVIRONMENT, **environment},
                start_new_session=True,
            )
        self._tell_watchdog(f"group {self._process.pid}")
        self._memory = MemoryWatch(self._process.pid)

    def _tell_watchdog(self, line: str) -> None:
        assert self._watchdog.stdin
        self._watchdog.stdin.write(os.fsencode(f"{line}\n"))

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def is_out_of_memory(self) -> bool:
        return self._memory is not None and self._memory.is_exhausted

    def output(self) -> str:
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def last_error(self) -> str:
        if sandbox.is_failure(output := self.output()):
            return sandbox.advice()
        lines = output.strip().splitlines() or ["it printed nothing"]
        fatal = [line for line in lines if "FATAL" in line]
        return shorten((fatal or lines)[-1], 300)

    def close(self) -> None:
        if self._memory:
            self._memory.stop()
        assert self._watchdog.stdin
        self._watchdog.stdin.close()
        self._watchdog.wait()
        if self._process:
            self._process.kill()
            self._process.wait()
