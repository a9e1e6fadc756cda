"""The JavaScript and CSS that Rendler puts into pages and browsers."""

import functools
from pathlib import Path


@functools.cache
def script(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


@functools.cache
def parts(folder: str, *names: str) -> str:
    """A JavaScript object with the value of each of these scripts, under its name."""
    return "{" + ",".join(f"'{x}': ({script(f'{folder}/{x}.js')}\n)" for x in names) + "}"
