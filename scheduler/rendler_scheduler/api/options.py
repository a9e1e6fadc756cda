"""Keyword arguments, checked by the parameters of `rendler run` as if they had been typed."""

import contextlib
import difflib
import os
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import click

from rendler.common.errors import InputError
from rendler_scheduler.cli.main import rendler
from rendler_scheduler.cli.run import run
from rendler_scheduler.cli.values import Table

# --verbose would print. Its lines go to the logger "rendler" in any case.
_PARAMETERS = {x.name: x for x in run.params if x.name and x.name != "verbose"}
_environment_lock = threading.Lock()
_withheld: list[dict[str, str]] = []  # for each run that is under way


@contextlib.contextmanager
def parsed(options: Mapping[str, object]) -> Iterator[click.Context]:
    """The context that the command would have.

    Parsing takes logins out of the environment, so that no browser inherits them. They come back
    when the last run has ended.
    """
    values = {name: _as_typed(name, x) for name, x in options.items() if x is not None}
    context = click.Context(run, click.Context(rendler))
    secrets: dict[str, str] = {}
    try:
        with _environment_lock:
            for each in _withheld:
                os.environ.update(each)
            _withheld.append(secrets)
            before = dict(os.environ)
            try:
                _parse(values, context)
            finally:
                secrets.update({x: before[x] for x in before.keys() - os.environ.keys()})
        yield context
    finally:
        with _environment_lock:
            _withheld.remove(secrets)
            if not _withheld:
                os.environ.update(secrets)


def checked(name: str, value: object) -> Any:
    """The value of one option, with nothing from rendler.toml."""
    with _naming(name):
        return _PARAMETERS[name].type_cast_value(click.Context(run), _as_typed(name, value))


def _parse(values: Mapping[str, object], context: click.Context) -> None:
    for name, parameter in sorted(_PARAMETERS.items(), key=lambda each: not each[1].is_eager):
        with _naming(name):
            parameter.handle_parse_result(context, values, [])
    # Click has a marker of its own for what is not given, until all parameters are parsed.
    unset = click.Option(["--unset"]).default
    context.params = {name: None if x is unset else x for name, x in context.params.items()}


@contextlib.contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except click.ClickException as error:
        raise InputError(f"{name}: {error.message}") from None


def _as_typed(name: str, value: object) -> object:
    if (parameter := _PARAMETERS.get(name)) is None:
        close = difflib.get_close_matches(name, _PARAMETERS, 1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise InputError(f"{name} is not an option.{hint}")
    if isinstance(parameter, click.Option) and parameter.is_flag:
        if not isinstance(value, bool):
            raise InputError(f"{name} takes True or False.")
        return value
    if not (parameter.multiple or parameter.nargs == -1):
        return _text(name, value)
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    return list(items) if isinstance(parameter.type, Table) else [_text(name, x) for x in items]


def _text(name: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"{name} takes a string, a number or a path, not {type(value).__name__}.")
    return str(value)
