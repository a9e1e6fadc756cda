"""The library: capturing, comparing, storing and reporting. It knows nothing of scheduling.

The names in `__all__` are the Python API of docs/python.md. They live in `rendler_scheduler.api`,
which is imported when one of them is first used.
"""

import importlib
import types
from typing import TYPE_CHECKING

__version__ = "0.1.0.dev0"
__all__ = [
    "Capture",
    "Cause",
    "Check",
    "Comparison",
    "Finding",
    "InputError",
    "Page",
    "RendlerError",
    "Run",
    "Verdict",
    "capture",
    "compare",
    "open_run",
    "run",
]

if TYPE_CHECKING:
    from rendler_scheduler.api import (
        Capture,
        Cause,
        Check,
        Comparison,
        Finding,
        InputError,
        Page,
        RendlerError,
        Run,
        Verdict,
        capture,
        compare,
        open_run,
        run,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rendler' has no attribute {name!r}")
        return getattr(importlib.import_module("rendler_scheduler.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

    class _CallablePackage(types.ModuleType):
        """`rendler.compare` names both the judge's package and the API's function."""

        def __call__(self, *args: object, **options: object) -> object:
            return __getattr__("compare")(*args, **options)

    importlib.import_module("rendler.compare").__class__ = _CallablePackage
