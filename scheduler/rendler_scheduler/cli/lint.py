"""`rendler lint`."""

from typing import Any

import click
from click.core import ParameterSource

from rendler.common.errors import InputError
from rendler_scheduler.cli.config import typed_options
from rendler_scheduler.cli.options import run_options
from rendler_scheduler.cli.run import page_options, with_typed_pages

_NOT_FOR_LINT = ("against", "viewport")
_HELP = {
    "browser": "chromium, firefox, webkit, LABEL=PATH or LABEL=GRID_URL.  [default: chromium]",
    "check": "Exit with 1 if a page is broken, or was not checked.",
}
_EXAMPLES = """\b
Examples:
  rendler lint https://example.com/
  rendler lint public/ --check
  rendler lint localhost:3000 --device iphone-15    also as that phone shows it
  rendler lint --urls pages.txt --ignore image"""


@click.command(epilog=_EXAMPLES)
@page_options
@run_options
@click.pass_context
def lint(context: click.Context, /, **options: Any) -> int:
    """Check each page by itself, at every width from 320 to 1440.

    It finds what scrolls sideways, is cut off, overlaps, cannot be read or fails to load. Each URL
    is a seed to crawl from. A local folder or HTML file works too.
    """
    from rendler_scheduler.cli.running import start

    for name in _NOT_FOR_LINT:
        if options.pop(name) and name in typed_options(context):
            raise InputError(
                f"lint checks each page by itself, at every width. For --{name}, use `rendler run`."
            )
    # Several browsers in rendler.toml are for `run` to compare.
    if (
        options["browser"]
        and context.get_parameter_source("browser") is ParameterSource.DEFAULT_MAP
    ):
        options["browser"] = (options["browser"][0].partition(",")[0],)
    return start(with_typed_pages(options, context) | {"lints": True}, context)


for _option in (each for each in lint.params if isinstance(each, click.Option)):
    _option.hidden = _option.name in _NOT_FOR_LINT
    _option.help = _HELP.get(str(_option.name), _option.help)
