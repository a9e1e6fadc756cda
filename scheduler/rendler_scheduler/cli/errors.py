"""What the system raises, as Rendler's own errors."""

import contextlib
import sqlite3
from collections.abc import Iterator

from rendler.common.errors import InputError, RendlerError, is_disk_full


@contextlib.contextmanager
def own_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        is_about_a_path = error.filename and not is_disk_full(error)
        raise (InputError if is_about_a_path else RendlerError)(message) from error
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object!a} is not valid UTF-8.") from error
    except sqlite3.Error as error:
        raise RendlerError(f"The run's database cannot be used: {error}.") from error
