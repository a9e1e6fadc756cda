"""`rendler vdom --serve`."""

import contextlib
import signal

import click
from msgspec.structs import replace

from rendler.net.serving import Server
from rendler_scheduler.cli.vdom.settings import Settings
from rendler_scheduler.engines.local import default_workers
from rendler_scheduler.planning.views import choose_browser
from rendler_scheduler.service.app import service_app
from rendler_scheduler.service.pool import Pool


def serve(
    settings: Settings, *, host: str, port: int, token: str | None, queue: int, allow_private: bool
) -> int:
    route = replace(settings.render.route, public_only=not allow_private)
    options = replace(settings.render, route=route)
    size = settings.workers or default_workers()
    pool = Pool(choose_browser(settings.browser), options, size, queue, settings.login)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.closing(pool):
        server = Server(service_app(pool, settings.viewport, token), host.strip("[]"), port, token)
        pool.warm_up()
        click.echo(f"Serving {server.url}vdom?url=URL")
        server.serve_forever()
    return 0
