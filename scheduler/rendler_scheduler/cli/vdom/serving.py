"""`rendler vdom --serve`."""

import contextlib
import signal

import click
from msgspec.structs import replace

from rendler_scheduler.cli.vdom.settings import Settings
from rendler_scheduler.engines.local import default_workers
from rendler_scheduler.planning.views import choose_browser
from rendler_scheduler.service.pool import Pool
from rendler_scheduler.service.server import Server


def serve(
    settings: Settings, *, host: str, port: int, token: str | None, queue: int, allow_private: bool
) -> int:
    route = replace(settings.render.route, public_only=not allow_private)
    options = replace(settings.render, route=route)
    pool = Pool(
        choose_browser(settings.browser), options, settings.workers or default_workers(), queue
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        contextlib.closing(pool),
        Server((host.strip("[]"), port), token, pool, settings.viewport, options) as server,
    ):
        pool.warm_up()
        click.echo(f"Serving {server.url}vdom?url=URL")
        server.serve_forever()
    return 0
