"""The options that say which states of a page are captured."""

import difflib
import math
import re
from collections.abc import Callable, Collection
from typing import Any

import click

from rendler.model.keys import keys_of
from rendler.model.states import MAX_STATES, Action, NamedState, State, Step
from rendler_scheduler.cli.values import Table, selector, together, whole
from rendler_scheduler.cli.view_options import viewport_or_device

_KEYS = ("name", "pages", "steps", "element", "viewport")
_TEXT_KEYS = ("text", "value", "option")
_LONGEST_WAIT, _LONGEST_NAME = 3600, 100
_EXAMPLE = '{click = "button.menu"}'


def _named_state(table: dict[str, Any]) -> NamedState:
    name = table.get("name")
    if not (isinstance(name, str) and name.strip()):
        raise ValueError('each needs a name, as in name = "menu"')
    try:
        if len(name) > _LONGEST_NAME:
            raise ValueError(f"its name is longer than {_LONGEST_NAME} characters")
        _check_keys(table, _KEYS)
        steps = tuple(_numbered(*each) for each in enumerate(_list(table.get("steps", [])), 1))
        element = _parsed("element", table["element"], selector) if "element" in table else None
        if not (steps or element):
            raise ValueError(f"it needs an element, or steps such as [{_EXAMPLE}]")
        pages = _parsed("pages", table.get("pages", ""), lambda text: re.compile(text).pattern)
        sizes = (
            _parsed("viewport", x, viewport_or_device) for x in _list(table.get("viewport", []))
        )
        return NamedState(State(name.strip(), steps, element), pages, tuple(map(str, sizes)))
    except ValueError as error:
        raise ValueError(f"“{name[:_LONGEST_NAME]}”: {error}") from None


def _numbered(number: int, table: object) -> Step:
    try:
        return _step(table)
    except ValueError as error:
        raise ValueError(f"step {number}: {error}") from None


def _step(table: object) -> Step:
    if not isinstance(table, dict):
        raise ValueError(f"write it as a table, such as {_EXAMPLE}")
    table = {key.replace("_", "-"): value for key, value in table.items()}
    _check_keys(table, [*Action, *_TEXT_KEYS])
    actions = [each for each in Action if each in table]
    if len(actions) != 1:
        raise ValueError(f"give it exactly one of {', '.join(Action)}")
    action, texts = actions[0], [table[key] for key in _TEXT_KEYS if key in table]
    takes_text = action in (Action.FILL, Action.SELECT)
    if len(texts) != takes_text:
        raise ValueError(f"{action} takes {'one' if takes_text else 'no'} `text`")
    if texts and not (isinstance(texts[0], str) or _is_number(texts[0])):
        raise ValueError("put its text in quotes")
    return Step(action, _target(action, table[action]), str(texts[0]) if texts else "")


def _target(action: Action, value: Any) -> str | float:
    if action is Action.WAIT:
        if not (_is_number(value) and 0 <= value <= _LONGEST_WAIT):
            raise ValueError(
                f"wait takes seconds, up to {_LONGEST_WAIT}. For an element, use wait-for"
            )
        return float(value)
    if action is Action.SCROLL and _is_number(value) and 0 <= value < math.inf:
        return float(value)
    _parsed(action, value, keys_of if action is Action.PRESS else selector)
    return str(value)


def _parsed(key: str, value: object, parse: Callable[[str], Any]) -> Any:
    try:
        if not isinstance(value, str):
            raise ValueError("give one text, in quotes")
        return parse(value)
    except (ValueError, re.error) as error:
        raise ValueError(f"{key} = “{value}”: {error}") from None


def _check_keys(table: dict[str, Any], known: Collection[str]) -> None:
    for key in (each for each in table if each not in known):
        close = difflib.get_close_matches(key.lower(), known, 1)
        hint = f"Write {close[0]}" if close else f"There are {', '.join(known)}"
        raise ValueError(f"{key} is not known. {hint}")


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


state_options = together(
    click.option("--state", type=Table("[[state]]", _named_state), multiple=True, hidden=True),
    click.option(
        "--explore",
        is_flag=True,
        help="Also open the menus, dialogs and tabs of each page, and capture what appears.",
    ),
    click.option(
        "--max-states",
        type=whole(1),
        help=f"The most that --explore opens on one page.  [default: {MAX_STATES}]",
    ),
)
