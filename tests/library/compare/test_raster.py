import numpy as np
import pytest

from rendler.common.images import Picture, encode_bands
from rendler.compare.pixels import raster


@pytest.mark.parametrize(("tall_bytes", "in_memory"), [(20_000_000, 1), (10_000_000, 0)])
def test_bands_that_are_kept_in_a_file_read_the_same(monkeypatch, tall_bytes, in_memory):
    monkeypatch.setattr(raster, "_PLAIN_BYTES", 5_000_000)
    monkeypatch.setattr(raster, "_TALL_BYTES", tall_bytes)
    pixels = np.full((3000, 1024, 4), 255, np.uint8)
    pixels[:, :4, :3] = np.random.default_rng(0).integers(0, 256, (3000, 4, 3))
    read = raster.Raster(Picture(encode_bands([pixels])), 1024)
    assert sum(isinstance(each, np.ndarray) for each in read._bands) == in_memory
    assert np.array_equal(read.rows(1000, 2900), pixels[1000:2900])
