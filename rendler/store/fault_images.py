"""The pictures that `lint` takes of faults. They have no column, so a capture's JSON is read."""

from msgspec import Struct
from msgspec.json import Decoder


class _Fault(Struct):
    image: str | None = None


class _Capture(Struct):
    faults: list[_Fault] | None = None
    minor_faults: list[_Fault] = []


_CAPTURE = Decoder(_Capture)


def fault_images(capture: str) -> dict[str, str]:
    """The blobs that a stored capture's faults name, by their JSON paths."""
    stored = _CAPTURE.decode(capture)
    return {
        f"$.{field}[{index}].image": fault.image
        for field, faults in (("faults", stored.faults), ("minor_faults", stored.minor_faults))
        for index, fault in enumerate(faults or ())
        if fault.image
    }
