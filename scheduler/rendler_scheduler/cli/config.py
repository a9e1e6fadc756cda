"""rendler.toml: defaults for any option."""

import difflib
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rendler.common.errors import InputError
from rendler.common.saved_text import parse_toml, read_text
from rendler_scheduler.cli.values import FILE, Table

_DEFAULT = Path("rendler.toml")


def typed_options(context: click.Context) -> set[str]:
    """The parameters that were given on the command line itself."""
    source = context.get_parameter_source
    return {name for name in context.params if source(name) is ParameterSource.COMMANDLINE}


def _apply(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    """Keys at the top serve every command that has them; those in a table, that command only."""
    if path is None and not _DEFAULT.is_file():
        return
    path = path or _DEFAULT
    settings = _read(path)
    group = context.find_root().command
    assert isinstance(group, click.Group)
    tables = {
        name: settings.pop(name) for name in group.commands if isinstance(settings.get(name), dict)
    }
    _check_keys(path, settings, [key for each in group.commands.values() for key in _keys(each)])
    for name, table in tables.items():
        _check_keys(path, table, list(_keys(group.commands[name])))

    parameters = _keys(context.command)
    own = tables.get(context.command.name or "", {})
    context.default_map = {
        parameter.name: _value(path, key, value, parameter, context)
        for key, value in {**settings, **own}.items()
        if (parameter := parameters.get(key.replace("_", "-"))) and parameter.name
    }


def _read(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(read_text(path))
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _keys(command: click.Command) -> dict[str, click.Parameter]:
    options = (each for each in command.params if each.expose_value or each.name == "verbose")
    return {each.opts[0].lstrip("-"): each for each in options}


def _check_keys(path: Path, table: dict[str, Any], known: list[str]) -> None:
    for key in table:
        name = key.replace("_", "-")
        if name != key and name in table:
            raise InputError(f"{path}: {name} is given twice, also as {key}. Remove one.")
        if name not in known:
            close = difflib.get_close_matches(key.lower(), known, 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise InputError(f"{path}: {key} is not an option.{hint}")


def _value(
    path: Path, key: str, value: object, parameter: click.Parameter, context: click.Context
) -> object:
    """The value as it would be typed, checked here so that an error names the file."""
    items = value if isinstance(value, list) else [value]
    many = parameter.multiple or parameter.nargs == -1
    takes_tables = isinstance(parameter.type, Table)
    is_nested = not takes_tables and any(isinstance(item, dict | list) for item in items)
    if (len(items) != 1 and not many) or is_nested:
        raise InputError(f"{path}: {key} takes {'plain values' if many else 'one plain value'}.")
    texts: list[Any] = items if takes_tables else [str(item) for item in items]
    if isinstance(parameter.type, click.Path):
        texts = [str(path.parent / Path(text).expanduser()) for text in texts]
    try:
        for text in texts:
            parameter.type.convert(text, None, context)
    except click.BadParameter as error:
        raise InputError(f"{path}: {key}: {error.message}") from None
    return texts if many else texts[0]


config_option = click.option(
    "--config",
    metavar="FILE",
    type=FILE,
    is_eager=True,
    expose_value=False,
    callback=_apply,
    help="Options from a TOML file.  [default: rendler.toml, if it is here]",
)
