"""A capture's own blobs that have no column, so that its JSON is read for them."""

from msgspec import Struct
from msgspec.json import Decoder


class _Fault(Struct):
    image: str | None = None


class _Capture(Struct):
    styles: str | None = None
    faults: list[_Fault] | None = None
    minor_faults: list[_Fault] = []


_CAPTURE = Decoder(_Capture)


def inner_blobs(capture: str) -> dict[str, str]:
    """Its styles, and the pictures that `lint` takes of faults, by their JSON paths."""
    stored = _CAPTURE.decode(capture)
    names = {"$.styles": stored.styles} | {
        f"$.{field}[{index}].image": fault.image
        for field, faults in (("faults", stored.faults), ("minor_faults", stored.minor_faults))
        for index, fault in enumerate(faults or ())
    }
    return {path: name for path, name in names.items() if name}
