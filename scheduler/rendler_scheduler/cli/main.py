"""The `rendler` command, and the one place where errors become a line and an exit status."""

import io
import sys
from collections import Counter

import click

from rendler import __version__
from rendler.common.errors import InputError, RendlerError
from rendler.common.wording import printable
from rendler_scheduler.cli import (
    check,
    decide,
    demo,
    diff,
    doctor,
    explain,
    export,
    graph,
    lint,
    qa,
    resume,
    review,
    run,
    upgrade,
)
from rendler_scheduler.cli.ci.command import ci
from rendler_scheduler.cli.errors import own_errors
from rendler_scheduler.cli.vdom.command import vdom

_EXAMPLES = """\b
Examples:
  rendler demo
  rendler run https://example.com/
  rendler run https://staging.example.com/ --against https://example.com/ --check
  rendler lint https://example.com/
  rendler qa site.wacz

\b
Exit status: 0 finished, 1 --check failed, 2 wrong usage or unreadable input,
3 could not finish, 130 interrupted."""


def _takes_one_value(option: click.Parameter) -> bool:
    return isinstance(option, click.Option) and not (option.multiple or option.is_flag)


class _Commands(click.Group):
    """Refuses a repeated option that takes one value. Click would silently use the last."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            parser = command.make_parser(click.Context(command, ctx, **command.context_settings))
            *_, given = parser.parse_args(list(rest))
            for option, times in Counter(given).items():
                if times > 1 and _takes_one_value(option):
                    raise InputError(
                        f"{option.opts[0]} takes one value, and is given {times} times. "
                        "Give it once."
                    )
        return name, command, rest


@click.group(
    cls=_Commands, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="rendler")
def rendler() -> None:
    """Crawl a site, render every page in every browser, and see which pages are broken."""


for _command in (
    run.run,
    lint.lint,
    qa.qa,
    demo.demo,
    resume.resume,
    review.review,
    check.check,
    decide.approve,
    decide.reject,
    ci,
    explain.explain,
    export.export,
    graph.graph,
    vdom,
    diff.diff,
    upgrade.upgrade,
    doctor.doctor,
):
    rendler.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with own_errors():
            sys.exit(rendler.main(prog_name="rendler", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        failure: RendlerError = InputError(error.format_message())
    except RendlerError as error:
        failure = error
    click.echo(f"rendler: {printable(str(failure))}", err=True)
    sys.exit(failure.exit_status)
