"""Dates and times of day, as pages write them."""

import re

_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun)\b"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b\.?"
_NTH = r"\d\d?(?:st|nd|rd|th|\.)?"
DATE = (
    rf"(?:{_DAY},? )?(?:\d{{4}}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{{4}}|\d\d?/\d\d?/\d\d"
    rf"|{_NTH} [^\W\d]+ \d{{4}}\b|(?:{_NTH} {_MONTH}|{_MONTH} {_NTH}(?![\d:]))(?:,? \d{{4}}\b)?)"
)
CLOCK = r"T?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?(?:Z|[+-]\d\d:?\d\d)?"
_TIME = re.compile(f"{DATE}|{CLOCK}", re.IGNORECASE)


def without_times(text: str) -> str:
    return _TIME.sub("…", text)
