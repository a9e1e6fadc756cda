"""PNGs by way of Pillow, which Rendler itself does not use."""

import io

import numpy as np
from PIL import Image


def png(image):
    if isinstance(image, np.ndarray):
        image = Image.fromarray(image)
    buffer = io.BytesIO()
    image.save(buffer, "png")
    return buffer.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")
