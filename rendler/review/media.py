"""Pictures and static files. A picture's address names its content, so browsers may keep it."""

import functools
from pathlib import Path

from rendler.model.views import Box
from rendler.report.html.templating import FOLDER as SHARED
from rendler.report.screenshots import crop_png, difference_png
from rendler.review.exchange import Request, Response, bad_request, not_found
from rendler.review.state import ReviewState

_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_LARGEST_CROP = 4000


class _Addresses:
    def whole(self, blob: str) -> str:
        return f"/{blob}"

    def tile(self, blob: str, index: int) -> str:
        return f"/{blob}?tile={index}"

    def crop(self, blob: str, box: Box) -> str:
        return f"/{blob}?" + "&".join(f"{name}={value}" for name, value in box._asdict().items())

    def difference(self, reference: str, subject: str, index: int, *, is_screen: bool) -> str:
        return f"/{subject}?tile={index}&against={reference}" + "&screen=1" * is_screen


ADDRESSES = _Addresses()


def picture(desk: ReviewState, request: Request, blob: str) -> Response:
    if "against" in request.fields:
        index = request.number("tile")
        old, new = (desk.tiles(each).pixels(index) for each in (request.fields["against"], blob))
        if "screen" in request.fields:  # What the reference does not show is no difference.
            new = new[: old.shape[0], : old.shape[1]]
        png = difference_png(old, new)
    elif "tile" in request.fields:
        if (index := request.number("tile")) >= (tiles := desk.tiles(blob)).count:
            raise not_found("The picture ends above that tile.")
        png = tiles.png(index)
    elif "x" in request.fields:
        box = Box(*map(request.number, Box._fields))
        if max(box.width, box.height) > _LARGEST_CROP:
            raise bad_request(f"A crop is at most {_LARGEST_CROP:,} px wide and high.")
        png = crop_png(desk.blobs.get(blob), box)
    else:
        png = desk.blobs.get(blob)
    return Response(png, "image/png", headers=_FOREVER)


def static(_: ReviewState, __: Request, name: str) -> Response:
    if name not in _static_files():
        raise not_found(f"There is no file {name}.")
    path = _static_files()[name]
    return Response(path.read_bytes(), f"{_TYPES[path.suffix]}; charset=utf-8")


@functools.cache
def _static_files() -> dict[str, Path]:
    folders = (SHARED / "static", Path(__file__).with_name("static"))
    return {path.name: path for each in folders for path in each.iterdir() if path.suffix in _TYPES}
