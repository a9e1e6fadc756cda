"""Pictures. A picture's address names its content, so browsers may cache it."""

from rendler.model.views import Box
from rendler.net.serving import Response
from rendler.report.screenshots import crop_png, difference_png
from rendler.review.exchange import Request, bad_request, not_found
from rendler.review.state import ReviewState
from rendler.store.blobs import is_name

_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}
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


def picture(state: ReviewState, request: Request, path: str) -> Response:
    if not is_name(blob := f"blobs/{path}.png"):
        raise not_found("That is no picture's name.")
    if "against" in request.fields:
        index = request.number("tile")
        old, new = (state.tiles(each).pixels(index) for each in (request.fields["against"], blob))
        if "screen" in request.fields:  # What the reference does not show is no difference.
            new = new[: old.shape[0], : old.shape[1]]
        png = difference_png(old, new)
    elif "tile" in request.fields:
        if (index := request.number("tile")) >= (tiles := state.tiles(blob)).count:
            raise not_found("The picture ends above that tile.")
        png = tiles.png(index)
    elif "x" in request.fields:
        box = Box(*map(request.number, Box._fields))
        if max(box.width, box.height) > _LARGEST_CROP:
            raise bad_request(f"A crop is at most {_LARGEST_CROP:,} px wide and high.")
        png = crop_png(state.blobs.get(blob), box)
    else:
        png = state.blobs.get(blob)
    return Response(png, headers=_FOREVER, media_type="image/png")
