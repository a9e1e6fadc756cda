"""`rendler vdom URL`: one page, with no scheduler."""

import contextlib

from msgspec.structs import replace

from rendler import vdom
from rendler.browser.capture.renderer import Renderer
from rendler.browser.capture.rendering import Rendering
from rendler.common.errors import PageError
from rendler.model.plan import CrawlOptions, DumpFormat
from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from rendler_scheduler.cli.vdom.settings import Settings
from rendler_scheduler.planning.sites import Sites
from rendler_scheduler.planning.views import choose_browser


def dump_page(settings: Settings, name: str) -> int:
    text = take(settings, name, picture=False).vdom
    is_json = settings.form is DumpFormat.JSON
    settings.emit([(vdom.dump_json(vdom.parse(text)) if is_json else text).encode()])
    return 0


def take(settings: Settings, name: str, *, picture: bool) -> Rendering:
    """`name` is a URL or a file. If it has no scheme, http is tried after https."""
    url = (sites := Sites(CrawlOptions())).url_of(name)
    options = replace(settings.render_for([url]), picture=picture)
    web = Folders.local(sites.folders).via(options.route, settings.login)
    with (
        contextlib.closing(Proxy(web)) as proxy,
        contextlib.closing(Renderer(choose_browser(settings.browser), proxy)) as renderer,
    ):
        proxy.use(web, options.route)
        try:
            return renderer.dump(url, settings.viewport, options)
        except PageError as error:
            if "://" in name or error.status or not url.startswith("https://"):
                raise
            return renderer.dump(url.replace("https", "http", 1), settings.viewport, options)
