import io

import numpy as np
import pytest
from PIL import Image

from rendler.common import images

PIXELS = np.random.default_rng(0).integers(0, 256, (700, 33, 4), np.uint8)


def by_pillow(png):
    Image.open(io.BytesIO(png)).verify()
    return np.asarray(Image.open(io.BytesIO(png)))


@pytest.mark.parametrize("channels", [3, 4])
def test_bands_become_one_opaque_png(channels):
    read = by_pillow(images.encode_bands(np.split(PIXELS[..., :channels], [1, 300])))
    assert np.array_equal(read[..., :3], PIXELS[..., :3])
    assert (read[..., 3] == 255).all()


def test_tiles_of_any_heights_are_stacked():
    tiles = map(images.encode, np.split(PIXELS[..., :3].copy(), [100, 450]))
    assert np.array_equal(by_pillow(images.stack(tiles))[..., :3], PIXELS[..., :3])
