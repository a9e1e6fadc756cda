import contextlib

import pytest

from rendler.browser.capture.camera import Camera
from rendler.model.plan import RenderOptions
from rendler.model.views import LOCAL_BROWSERS, Browser, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy


@pytest.fixture(scope="package")
def cameras():
    with contextlib.ExitStack() as stack:
        proxy = stack.enter_context(contextlib.closing(Proxy(LiveWeb())))
        yield {
            engine: stack.enter_context(contextlib.closing(Camera(Browser(engine, engine), proxy)))
            for engine in LOCAL_BROWSERS
        }


@pytest.fixture(params=LOCAL_BROWSERS)
def engine(request):
    return request.param


@pytest.fixture
def shoot_in(cameras, site):
    def shoot_in(engine, markup=None, path="/", viewport=None, long_polls=(), **options):
        if markup is not None:
            site.routes[path] = markup
        url = site.url + path
        size, options = viewport or Viewport(), RenderOptions(**options)
        return cameras[engine].shoot(url, size, options, long_polls=long_polls)

    return shoot_in


@pytest.fixture
def shoot(shoot_in, engine):
    return lambda *arguments, **options: shoot_in(engine, *arguments, **options)
