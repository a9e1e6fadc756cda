import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pixelmatch.contrib.PIL import pixelmatch

from rendler.common import images
from rendler.common.images import Picture
from rendler.compare.pixels.displacement import _mappings
from rendler.compare.pixels.score import count_mismatched, draw_difference
from rendler.vdom import Rect
from tests.support.pictures import opened, png


def blotches(seed, width, height):
    """Flat areas with soft edges, which pixelmatch takes for anti-aliasing."""
    shades = np.random.default_rng(seed).choice([0, 128, 255], (height // 5 + 1, 5, 3))
    return Image.fromarray(shades.astype(np.uint8)).resize((width, height), Image.Resampling.BOX)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 70), st.sampled_from([0, 0.05, 0.1, 0.3]))
def test_counting_in_bands_agrees_with_the_pure_port(seed, height, threshold):
    a = blotches(seed, 23, height)
    b = a.transform(
        a.size, Image.Transform.AFFINE, (1, 0, 0.4, 0, 1, 0.6), Image.Resampling.BILINEAR
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(images, "_BAND_PIXELS", 1)
        counted = count_mismatched(Picture(png(a)), Picture(png(b)), threshold)
    assert counted.mismatched == pixelmatch(
        a.convert("RGBA"), b.convert("RGBA"), threshold=threshold
    )


def test_area_that_only_one_picture_has_is_mismatched():
    wide, tall = (Picture(png(Image.new("RGB", size, "white"))) for size in [(30, 10), (10, 20)])
    counted = count_mismatched(wide, tall)
    assert (counted.mismatched, counted.total, counted.score) == (300, 400, 0.25)
    drawn = opened(images.encode(draw_difference(wide, tall)))
    assert drawn.getpixel((29, 0)) == drawn.getpixel((0, 19)) == (255, 0, 0)
    assert drawn.getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "I;16"])
def test_every_kind_of_png_is_read(mode):
    white = 65535 if mode == "I;16" else "white"
    picture = Image.new(mode, (9, 9), white)
    reference = Picture(png(Image.new("RGB", (9, 9), "white")))
    assert count_mismatched(Picture(png(picture)), reference, 0).mismatched == 0


def test_an_image_that_has_collapsed_is_not_scaled():
    mappings = _mappings(Rect(0, 0, 90, 60), Rect(0, 0, 0, 60), True)
    assert {each.scale for each in mappings} == {(1, 1)}
