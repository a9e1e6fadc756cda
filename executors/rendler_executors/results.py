"""From what a browser has given to a result, whose pictures and texts are blobs."""

import gzip

from rendler.auth.redaction import Redactor
from rendler.browser.capture.rendering import Rendering
from rendler.common import images
from rendler.store.blobs import Blobs
from rendler_executors.messages import RenderResult, RenderTask


def stored_result(
    task: RenderTask, rendering: Rendering, blobs: Blobs, redactor: Redactor
) -> RenderResult:
    def put_vdom(text: str) -> str:
        return put(gzip.compress(redactor.hide(text).encode(), 6, mtime=0), ".vdom.gz")

    put, image, thumbnail, crawler_text = blobs.put, None, None, None
    acted, panes = rendering.acted, rendering.panes
    if rendering.png:
        first = acted.boxes[0] if acted and acted.boxes else None
        middle = first.y + min(first.height, rendering.viewport.height) // 2 if first else 0
        thumbnail = put(
            images.thumbnail(rendering.png, rendering.viewport.width, rendering.left, middle),
            ".png",
        )
        image = put(rendering.png, ".png")
    if task.options.crawler_text:
        crawler_text = put(rendering.crawler_text.encode(), ".all.txt")
    return RenderResult(
        task_id=task.task_id,
        url=task.url,
        image_url=image and blobs.url(image),
        view=task.view.label,
        image=image,
        thumbnail=thumbnail,
        text=put(redactor.hide(rendering.text).encode(), ".txt"),
        crawler_text=crawler_text,
        vdom=put_vdom(rendering.vdom),
        redirect=rendering.url if rendering.url != task.url.partition("#")[0] else None,
        title=rendering.title,
        links=rendering.links,
        resources=rendering.resources,
        unplaced=rendering.unplaced,
        unused=rendering.unused,
        masks=rendering.masks,
        widgets=rendering.widgets,
        canvas=rendering.canvas,
        cut=rendering.cut,
        browser=rendering.browser,
        fonts=rendering.fonts,
        lacks_backdrop_filters=rendering.lacks_backdrop_filters,
        unfinished=rendering.unfinished.text if rendering.unfinished else None,
        why_unfinished=rendering.unfinished.why if rendering.unfinished else None,
        text_length=len(rendering.text),
        brief_text=rendering.brief_text,
        panes=panes.panes if panes else (),
        panes_image=put(panes.png, ".png") if panes else None,
        panes_vdom=put_vdom(panes.reading.vdom) if panes else None,
        panes_masks=panes.reading.masks if panes else (),
        acted=acted,
        controls=rendering.controls,
        slow_requests=rendering.slow_requests,
    )
