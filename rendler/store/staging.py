"""The staging store: one run's folder under `--blobs`, which executors and the scheduler share."""

import contextlib
import os
import re
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path

from rendler.common.errors import RendlerError
from rendler.store.files import replacing

_URL = re.compile(r"(/|s3://)(.*/)?rendler-[0-9a-f]{32}")
# A page's own, which other executors read. Stylesheets and recordings go to the run folder.
_SUFFIXES = ("png", "txt", "vdom.gz", "styles.gz")
_PROBE = "probe"


class StagingError(RendlerError):
    pass


def is_staged(name: str) -> bool:
    return name.partition(".")[2] in _SUFFIXES


def new_staging_url(parent: str) -> str:
    return f"{parent.rstrip('/')}/rendler-{secrets.token_hex(16)}"


class StagingStore:
    """Each machine brings its own credentials. All methods raise StagingError."""

    def __init__(self, url: str) -> None:
        # It is removed whole, and a run folder that names it may come from someone else.
        if not _URL.fullmatch(url):
            raise StagingError(f"{url!r} is no folder that Rendler made for --blobs.")
        self.url, self._is_folder = url, url.startswith("/")
        with self._explaining():
            import fsspec

            if self._is_folder:
                self._files = fsspec.filesystem("file")
            else:
                # To fetch an object in parts at once, it would first ask for each one's size.
                self._files = fsspec.filesystem("s3", max_concurrency=1)

    def create(self) -> None:
        with self._explaining():
            if self._is_folder:
                # Executors may run as another user, whom the parent's permissions allow.
                (folder := Path(self.url)).mkdir()
                unlisted = ~(stat.S_IRGRP | stat.S_IROTH)  # A blob's name cannot be guessed.
                folder.chmod(stat.S_IMODE(folder.parent.stat().st_mode) & unlisted)
        self.put(_PROBE, b"")
        if not self._is_folder:
            # Whoever may not delete learns it now, and not when the bucket holds the pictures.
            with self._explaining(self._not_removed):
                self._files.rm_file(self.url_of(_PROBE))
            self.put(_PROBE, b"")

    def check(self) -> None:
        if self.get(_PROBE) is None:
            raise StagingError(f"It does not see {self.url} (see --blobs).")

    def put(self, name: str, data: bytes) -> None:
        with self._explaining():
            if self._is_folder:
                # Two executors may store one picture at once, and a run may link to the file.
                with replacing(Path(self.url_of(name))) as draft:
                    self._files.pipe_file(str(draft), data)
            else:
                self._files.pipe_file(self.url_of(name), data)

    def get(self, name: str) -> bytes | None:
        with self._explaining(), contextlib.suppress(FileNotFoundError):
            return bytes(self._files.cat_file(self.url_of(name)))
        return None

    def link(self, name: str, target: Path) -> bool:
        """Hard-link its file, so that nothing is copied. False where that fails."""
        if self._is_folder:
            with contextlib.suppress(OSError):
                found = (source := Path(self.url_of(name))).lstat()
                # Another user could go on changing a file of theirs.
                if stat.S_ISREG(found.st_mode) and found.st_uid == os.geteuid():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    os.link(source, target, follow_symlinks=False)
                    return True
        return False

    def url_of(self, name: str) -> str:
        return f"{self.url}/{name.rpartition('/')[2]}"

    def remove(self) -> None:
        with self._explaining(self._not_removed), contextlib.suppress(FileNotFoundError):
            self._files.rm(self.url, recursive=True)
            # s3fs drops the errors of a bulk delete, but raises that of a single one.
            for left in self._files.find(self.url):
                self._files.rm_file(left)

    @property
    def _not_removed(self) -> str:
        return f"The files in {self.url} cannot be deleted (see --blobs)"

    @contextlib.contextmanager
    def _explaining(self, trouble: str = "") -> Iterator[None]:
        try:
            yield
        except ImportError:
            raise StagingError("--blobs needs more: pip install 'rendler[blobs]'") from None
        except Exception as error:  # noqa: BLE001 - S3's library has errors of its own
            reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            trouble = trouble or f"--blobs {self.url.rpartition('/')[0]} cannot be used"
            raise StagingError(f"{trouble}: {reason.rstrip('.')}.") from None
