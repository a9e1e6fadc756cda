"""The options that `run`, `qa` and `demo` share, and the checks on their values."""

import logging
import sys
from pathlib import Path

import click

from rendler.model import plan
from rendler.model.approvals import Approvals
from rendler.model.findings import FindingKind
from rendler_scheduler.cli.cluster_options import cluster_options
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.login_options import LOGIN_RULES, login_options
from rendler_scheduler.cli.site_options import SITE_OPTIONS
from rendler_scheduler.cli.values import PATTERN, Parsed, number, selector, together, whole
from rendler_scheduler.cli.view_options import VIEW_OPTIONS


def _header(text: str) -> str:
    if not (text.strip() and text.isascii() and text.isprintable()):
        raise ValueError("give one line of ASCII")
    return text.strip()


def _reference(text: str) -> str:
    """An unset variable must not turn the run into another comparison, which may pass."""
    if not text.strip():
        raise ValueError("give a site, a folder, a run or an archive")
    return text


def _approvals(_: click.Context, __: click.Parameter, path: Path | None) -> Approvals | None:
    if path is None:
        return None
    from rendler.report.approvals import read_approvals

    return read_approvals(path)


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # The progress bar replaces that stream.


def _verbose(_: click.Context, __: click.Parameter, is_on: bool) -> None:
    if is_on:
        logger = logging.getLogger("rendler")
        logger.setLevel(logging.INFO)
        logger.addHandler(_ToStandardError())


HEADER = Parsed("TEXT", _header)
_PATH = click.Path(path_type=Path)
_CSS = Parsed("CSS", selector)

workers_option = click.option(
    "--workers",
    type=whole(1),
    help="Browsers at once on this machine.  [default: from cores and memory]",
)
verbose_option = click.option(
    "--verbose", is_flag=True, callback=_verbose, expose_value=False, help="Show the run's log."
)
ignore_robots_option = click.option("--ignore-robots", is_flag=True, help="Do not read robots.txt.")
per_host_option = click.option(
    "--per-host",
    type=whole(1),
    help=f"Pages at once per host.  [default: {plan.PER_HOST}; no limit on loopback]",
)
timeout_option = click.option(
    "--timeout",
    type=number("SECONDS", 0.1, 3600),
    default=plan.TIMEOUT,
    help=f"The time for a page to load.  [default: {plan.TIMEOUT:g}]",
)
delay_option = click.option(
    "--delay",
    type=number("SECONDS", 0, 3600),
    default=0,
    help="Wait this much longer once a page has settled.",
)
hide_option = click.option(
    "--hide", type=_CSS, multiple=True, help="Remove these elements before capture."
)
approvals_option = click.option(
    "--approvals",
    type=_PATH,
    metavar="FILE",
    callback=_approvals,
    help="Differences and errors that a review accepted, from `rendler export`.",
)

run_options = together(
    *VIEW_OPTIONS,
    click.option(
        "--against",
        type=Parsed("X", _reference),
        help="Compare each browser with itself on another site (for qa: live), in an earlier run "
        "or in an archive.",
    ),
    click.option(
        "--max-pages",
        type=whole(1),
        help=f"Stop at this many pages.  [default: {plan.MAX_PAGES} for a crawl]",
    ),
    click.option("--depth", type=whole(0), help="Go at most this many links from a seed."),
    click.option(
        "--include",
        type=PATTERN,
        multiple=True,
        help="Only URLs that match.  [default: the seed's host and folder]",
    ),
    click.option("--exclude", type=PATTERN, multiple=True, help="No URLs that match."),
    click.option("--mask", type=_CSS, multiple=True, help="Ignore these elements' area and text."),
    hide_option,
    click.option(
        "--wait-for", type=_CSS, multiple=True, help="Capture only once such an element shows."
    ),
    *SITE_OPTIONS,
    login_options,
    *LOGIN_RULES,
    click.option(
        "--ignore",
        type=click.Choice([kind.value for kind in FindingKind], case_sensitive=False),
        metavar="KIND",
        multiple=True,
        help=f"Findings of this kind do not count: {', '.join(FindingKind)}. Repeatable.",
    ),
    delay_option,
    timeout_option,
    per_host_option,
    click.option(
        "--crawl-delay",
        type=number("SECONDS", 0, 3600),
        help="The pause between a host's pages.  [default: what robots.txt asks for]",
    ),
    ignore_robots_option,
    click.option(
        "--user-agent",
        type=HEADER,
        default=plan.USER_AGENT,
        help="The crawler's name. Browsers keep their own.",
    ),
    click.option(
        "--max-size",
        type=number("MB", 0.001, 2000),
        default=plan.MAX_MEGABYTES,
        show_default=True,
        help="The largest HTML to read.",
    ),
    click.option(
        "--max-redirects",
        type=whole(0),
        default=plan.MAX_REDIRECTS,
        show_default=True,
        help="The most redirects to follow for one page.",
    ),
    click.option(
        "--keep",
        type=click.Choice(plan.Keep, case_sensitive=False),
        default="all",
        show_default=True,
        help="With problems, a matching page keeps only its thumbnail and scores.",
    ),
    workers_option,
    click.option(
        "--out",
        type=_PATH,
        metavar="DIR",
        help="The run's folder.  [default: a new one under $RENDLER_RUNS or rendler-runs/]",
    ),
    click.option(
        "--check", is_flag=True, help="Exit with 1 if a page is broken, or none was compared."
    ),
    approvals_option,
    verbose_option,
    config_option,
    cluster_options,
)
