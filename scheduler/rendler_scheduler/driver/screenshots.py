"""Another tool's screenshots: their files answer crawl and render tasks."""

from pathlib import Path
from urllib.parse import unquote

from rendler.common import images
from rendler.common.errors import InputError
from rendler.common.limits import MAX_PICTURE_BYTES
from rendler.common.saved_text import read_bytes
from rendler.model.pages import Crawl, Found
from rendler.model.plan import Plan
from rendler.model.reasons import Why
from rendler.store.blobs import BlobFolder
from rendler.web import urls
from rendler_executors.messages import CrawlResult, CrawlTask, RenderResult, RenderTask, recast


def read_screenshot(
    task: CrawlTask | RenderTask, plan: Plan, blobs: BlobFolder
) -> CrawlResult | RenderResult:
    name = unquote(urls.path(task.url)[1:], errors="surrogateescape")
    path = Path(plan.folders[urls.host(task.url)], name)
    if isinstance(task, CrawlTask):
        crawl = Crawl(url=task.url)
        crawl = crawl if path.is_file() else crawl.without_page(Found.ABSENT, Why.NO_SCREENSHOT())
        return recast(crawl, CrawlResult, task_id=task.task_id)
    result = RenderResult(task_id=task.task_id, url=task.url, view=task.view.label, image_url=None)
    try:
        png = read_bytes(path, MAX_PICTURE_BYTES)
        small = images.thumbnail_of_any(png, path.name)
    except InputError as error:
        return result.failed_with(Why.UNREADABLE_SCREENSHOT(detail=str(error)))
    return recast(
        result, RenderResult, image=blobs.put(png, ".png"), thumbnail=blobs.put(small, ".png")
    )
