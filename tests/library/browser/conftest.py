import contextlib

import pytest

from rendler.browser.capture.renderer import Renderer
from rendler.model.plan import RenderOptions
from rendler.model.views import LOCAL_BROWSERS, Browser, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy


@pytest.fixture(scope="package")
def renderers():
    with contextlib.ExitStack() as stack:
        proxy = stack.enter_context(contextlib.closing(Proxy(LiveWeb())))
        yield {
            engine: stack.enter_context(
                contextlib.closing(Renderer(Browser(engine, engine), proxy))
            )
            for engine in LOCAL_BROWSERS
        }


@pytest.fixture(params=LOCAL_BROWSERS)
def engine(request):
    return request.param


@pytest.fixture
def render_in(renderers, site):
    def render_in(engine, markup=None, path="/", viewport=None, long_polls=(), **options):
        if markup is not None:
            site.routes[path] = markup
        url = site.url + path
        size, options = viewport or Viewport(), RenderOptions(**options)
        return renderers[engine].render(url, size, options, long_polls=long_polls)

    return render_in


@pytest.fixture
def render(render_in, engine):
    return lambda *arguments, **options: render_in(engine, *arguments, **options)
