"""What each version of a case's page holds."""

import functools
import json
import random
import re
import time
from enum import Enum, auto
from pathlib import Path

import msgspec

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.renaming import rename_in_html

# A renamed stylesheet would fail its check, so no version has one.
_INTEGRITY = re.compile(r'\sintegrity="[^"]*"')
_HEAD_END = re.compile(r"</head>|<body|\Z", re.IGNORECASE)


class Version(Enum):
    ORIGINAL = auto()  # the reference of two sources, and the sound page of two browsers
    RELEASE = auto()  # with the renamed classes and the wrappers
    BROKEN_RELEASE = auto()
    BROKEN_IN_FIREFOX = auto()

    @property
    def is_release(self) -> bool:
        return self in (Version.RELEASE, Version.BROKEN_RELEASE)

    @property
    def can_be_broken(self) -> bool:
        return self in (Version.BROKEN_RELEASE, Version.BROKEN_IN_FIREFOX)

    def is_broken_for(self, user_agent: str) -> bool:
        if self is Version.BROKEN_IN_FIREFOX:
            return "Firefox/" in user_agent
        return self is Version.BROKEN_RELEASE


@functools.cache
def script(name: str) -> str:
    return Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8")


def page_of(case: Case, version: Version, html: str, user_agent: str) -> str:
    """Every version has the same script in its head, and only what it is told differs."""
    html = _INTEGRITY.sub("", html)
    if version.is_release and case.renamed:
        html = rename_in_html(html, frozenset(case.renamed))
    orders = {
        "fault": case.fault if version.is_broken_for(user_agent) else None,
        "panel": case.fault if case.is_further and case.fault and case.fault.target else None,
        "noise": case.noise,
        "wrapped": case.wrapped if version.is_release else (),
        "drawn": random.getrandbits(48),  # No page script can make this one repeat.
        "now": time.time() * 1000,
    }
    names = ("dom", "faults", "noise", "panels")
    parts = ",".join(f"{name}: ({script(name)}\n)" for name in names)
    call = f"({script('page')}\n)({{{parts}}}, {json.dumps(msgspec.to_builtins(orders))})"
    return _HEAD_END.sub(lambda end: f"<script>{call}</script>{end[0]}", html, count=1)
