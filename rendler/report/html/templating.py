"""Jinja, set up so that whatever a template shows is text."""

import functools
import re
from pathlib import Path

import jinja2

from rendler.common import wording
from rendler.model.causes import message_of
from rendler.report import naming, sources
from rendler.report.catalog import SCORES
from rendler.report.cuts import cuts_of
from rendler.report.reviewed import STATE_WORDS
from rendler.report.standing import State

FOLDER = Path(__file__).parent
# Escaping leaves these alone, and with them a title could turn the rest of its line around.
_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


@functools.cache
def environment(*folders: Path) -> jinja2.Environment:
    """With the shared templates, and those in the folders' own `templates`."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader([each / "templates" for each in (*folders, FOLDER)]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: _OVERRIDES.sub("", value) if type(value) is str else value,
    )
    made.filters |= {
        "count": wording.count,
        "percent": wording.percent,
        "message": message_of,
        "rule_lines": _rule_lines,
        "lines_naming": _lines_naming,
        "shorten": wording.shorten,
        "number": "{:,}".format,
        "moment": lambda time: f"{time[:10]} {time[11:16]} UTC",
        "name": lambda page, site: wording.printable(naming.for_reading(page, site)),
    }
    made.globals |= {
        "verdicts_of": sources.verdicts_of,
        "scores_of": lambda plan: SCORES if plan.pairs() else (),
        "STATE_WORDS": STATE_WORDS,
        "State": State,
        "cuts_of": cuts_of,
    }
    return made


def _rule_lines(rule: str | None, other: str | None) -> list[tuple[str, bool]]:
    """Each with whether the other rule lacks it."""
    others = {each.strip() for each in (other or "").splitlines()}
    return [(line, line.strip() not in others) for line in (rule or "").splitlines()]


def _lines_naming(rule: str, name: str | None, value: str | None) -> list[tuple[str, bool]]:
    """Each with whether it has the declaration or the attribute, or else is that selector."""
    starts = (f"{name}: {value}", f'{name}="{value}', f"{value} {{")
    return [(line, any(each in line for each in starts)) for line in rule.splitlines()]
