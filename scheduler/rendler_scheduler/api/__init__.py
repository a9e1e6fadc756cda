"""The Python API, which `import rendler` gives. docs/python.md is its manual."""

from rendler.common.errors import InputError, RendlerError
from rendler.model.findings import Verdict
from rendler_scheduler.api.checking import Check
from rendler_scheduler.api.comparing import capture, compare
from rendler_scheduler.api.results import Capture, Cause, Comparison, Finding, Page, Run
from rendler_scheduler.api.runs import open_run, run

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
