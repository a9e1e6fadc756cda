"""What options are made of: kinds of value, and groups."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_Command = TypeVar("_Command", bound=Callable[..., Any])


class Options(Protocol):
    def __call__(self, command: _Command, /) -> _Command: ...


def together(*options: Options) -> Options:
    """As one decorator. The help lists them in this order."""

    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


class Parsed(click.ParamType[Any]):
    """A value that a function parses. Its ValueError says what is wrong."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(str(value))
        except (ValueError, re.error) as error:
            self.fail(f"“{value}”: {error}.", param, ctx)


class Table(click.ParamType[Any]):
    """A value that only rendler.toml can give."""

    def __init__(self, name: str, parse: Callable[[dict[str, Any]], object]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            if not isinstance(value, dict):
                raise ValueError(f"write each as a table {self.name} in rendler.toml")
            return self._parse(value)
        except ValueError as error:
            self.fail(f"{error}.", param, ctx)


def selector(text: str) -> str:
    import soupsieve

    try:
        soupsieve.compile(text)
    except (soupsieve.SelectorSyntaxError, NotImplementedError):
        raise ValueError("that is not a CSS selector for elements") from None
    return text


PATTERN = Parsed("RE", lambda text: re.compile(text).pattern)


def number(name: str, least: float, most: float) -> click.ParamType[Any]:
    def parse(text: str) -> float:
        is_number = re.fullmatch(r"\d*\.?\d+(e-?\d+)?", text.strip())
        if not least <= (float(text) if is_number else math.nan) <= most:
            raise ValueError(f"give a number from {least:g} to {most:g}")
        return float(text)

    return Parsed(name, parse)


def whole(least: int) -> click.ParamType[Any]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"\d{1,12}", text.strip()) or int(text) < least:
            raise ValueError(f"give a whole number, {least} or more")
        return int(text)

    return Parsed("N", parse)


analysis_option = click.option(
    "--analysis", type=whole(1), help="Which one, from 1.  [default: the newest]"
)
