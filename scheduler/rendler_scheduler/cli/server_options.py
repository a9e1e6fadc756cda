"""The options that start the site's own server."""

import click

from rendler_scheduler.cli.values import number, together

server_options = together(
    click.option(
        "--start",
        metavar="COMMAND",
        help="Start the site's server with this shell command, wait for it, and end it afterwards.",
    ),
    click.option(
        "--start-timeout",
        type=number("SECONDS", 0.1, 86400),
        default=120,
        show_default=True,
        help="How long to wait for that.",
    ),
)
