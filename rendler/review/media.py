"""Pictures. A picture's address names its content, so browsers may cache it."""

from urllib.parse import urlencode

from rendler.model.views import Box
from rendler.net.serving import Response
from rendler.report.screenshots import TILE_ROWS, Overlap, Tiles, crop_png, difference, png_of
from rendler.review.exchange import Request, bad_request, not_found
from rendler.review.state import ReviewState
from rendler.store.blobs import is_name

_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}
_LARGEST_CROP = 4000


class _Addresses:
    def whole(self, blob: str) -> str:
        return f"/{blob}"

    def tile(self, blob: str, top: int, rows: int) -> str:
        return f"/{blob}?{urlencode({'top': top, 'rows': rows})}"

    def crop(self, blob: str, box: Box) -> str:
        return f"/{blob}?{urlencode(box._asdict())}"

    def difference(self, reference: str, subject: str, overlap: Overlap) -> str:
        return f"/{subject}?{urlencode(overlap._asdict())}&against={reference}"


ADDRESSES = _Addresses()


def picture(state: ReviewState, request: Request, path: str) -> Response:
    if not is_name(blob := f"blobs/{path}.png"):
        raise not_found("That is no picture's name.")
    if "against" in request.fields:
        old, new = state.tiles(request.fields["against"]), state.tiles(blob)
        overlap = Overlap(*map(request.number, Overlap._fields))
        _check_rows(old, overlap.old, overlap.rows)
        _check_rows(new, overlap.new, overlap.rows)
        if not 0 < overlap.width <= max(old.width, new.width):
            raise not_found("The pictures have no such columns.")
        png = png_of(difference(old, new, overlap))
    elif "top" in request.fields:
        top, rows = request.number("top"), request.number("rows")
        _check_rows(tiles := state.tiles(blob), top, rows)
        png = tiles.png(top, rows)
    elif "x" in request.fields:
        box = Box(*map(request.number, Box._fields))
        if max(box.width, box.height) > _LARGEST_CROP:
            raise bad_request(f"A crop is at most {_LARGEST_CROP:,} px wide and high.")
        png = crop_png(state.blobs.get(blob), box)
    else:
        png = state.blobs.get(blob)
    return Response(png, headers=_FOREVER, media_type="image/png")


def _check_rows(tiles: Tiles, top: int, rows: int) -> None:
    if not 0 < rows <= min(TILE_ROWS, tiles.height - top):
        raise not_found("The picture has no such tile.")
