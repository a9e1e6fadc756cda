"""The JavaScript and CSS that Rendler puts into pages and browsers."""

import functools
from pathlib import Path


@functools.cache
def script(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
