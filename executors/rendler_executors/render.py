"""RenderExecutor: a URL in, its capture out."""

import gzip

from rendler import images
from rendler.browser import fonts
from rendler.browser.camera import Camera
from rendler.model import Browser
from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from rendler.store.blobs import Blobs
from rendler_executors.messages import RenderResult, RenderTask


class RenderExecutor:
    """Starts each browser when a task first needs it, and keeps it warm."""

    def __init__(self, blobs: Blobs, folders: Folders) -> None:
        self._blobs, self._folders = blobs, folders
        self._proxy = Proxy(folders)
        self._cameras: dict[Browser, Camera] = {}

    def run(self, task: RenderTask) -> RenderResult:
        """Raises PageError where another attempt may do better."""
        view = task.view
        camera = self._cameras.setdefault(view.browser, Camera(view.browser, self._proxy))
        self._proxy.upstream = self._folders.via(task.options.route)
        shot = camera.shoot(task.url, view.viewport, task.options)
        image = thumbnail = None
        if shot.png:
            thumbnail = self._blobs.put(images.thumbnail(shot.png, view.viewport.width), ".png")
            image = self._blobs.put(shot.png, ".png")
        return RenderResult(
            task_id=task.task_id,
            url=task.url,
            image_url=image and self._blobs.url(image),
            view=view.label,
            image=image,
            thumbnail=thumbnail,
            text=self._blobs.put(shot.text.encode(), ".txt"),
            vdom=self._blobs.put(gzip.compress(shot.vdom.encode(), 6, mtime=0), ".vdom.gz"),
            redirect=shot.url if shot.url != task.url.partition("#")[0] else None,
            title=shot.title,
            links=shot.links,
            resources=shot.resources,
            masks=shot.masks,
            widgets=shot.widgets,
            cut=shot.cut,
            browser=shot.browser,
            fonts=fonts.digest(),
        )

    def close(self) -> None:
        for camera in list(self._cameras.values()):
            camera.close()
        self._proxy.close()
