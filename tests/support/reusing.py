"""Captures by a real render executor, and whether a later run would reuse them."""

import contextlib

from msgspec.structs import replace

from rendler.auth.redaction import Redactor
from rendler.model.captures import Capture
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, View
from rendler.net.folders import Folders
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask, recast
from rendler_executors.render import RenderExecutor
from rendler_executors.reusing.reuse import Reuse

OPTIONS = RenderOptions(
    reuses_tab=True, keeps_cache_key=True, keeps_styles=True, clock=1_700_000_000, seed=1
)


class Runs:
    """An earlier run's executor, and a new one for each later run."""

    def __init__(self, folder, engine=BrowserType.CHROMIUM):
        self._blobs, self._view = BlobFolder(folder), View(Browser(engine, engine))
        self._executors = []
        self.again()

    def again(self):
        self._executors.append(RenderExecutor(self._blobs, Folders.local({})))

    def close(self):
        for each in self._executors:
            each.close()

    def take(self, url, earlier=None, options=OPTIONS, login=None):
        task = RenderTask(
            "0-rndr", url, self._view, options, login=login, earlier=earlier, follows_changes=True
        )
        return recast(self._executors[-1].run(task), Capture)

    def why(self, earlier, url=None, options=OPTIONS, follows_changes=True):
        """None if it is reused. No browser is needed to tell."""
        task = RenderTask(
            "0-rndr",
            url or earlier.url,
            self._view,
            options,
            earlier=earlier,
            follows_changes=follows_changes,
        )
        with contextlib.closing(Proxy(LiveWeb())) as proxy:
            reuse = Reuse(proxy, self._blobs, (), lambda _: earlier.browser)
            return reuse.run(
                task, earlier, lambda: replace(earlier, image=None), Redactor()
            ).not_reused
