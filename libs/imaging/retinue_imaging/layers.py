"""Evidence drawn as transparent layers, to lay over a cropped fundus."""

import io
import math

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from retinue_imaging.pixels import Pixels
from retinue_imaging.signs import Outlines, Sign

# Height x width x RGBA.
Layer = NDArray[np.uint8]

# None of them is a colour of the retina. The pages' legend repeats them.
SIGN_COLOURS = {
    Sign.MICROANEURYSMS: (0, 229, 255),
    Sign.HAEMORRHAGES: (124, 255, 80),
    Sign.HARD_EXUDATES: (70, 110, 255),
    Sign.COTTON_WOOL_SPOTS: (255, 255, 255),
}
HEAT_SIDE, OUTLINE_SIDE = 256, 1024


def heat_map(scores: NDArray[np.float32]) -> bytes:
    """A condition's scores over the fundus as a square of bytes: 0 up to their median, and 255 at their peak."""
    places = np.linspace(-1, 1, 2 * len(scores) + 1)[1::2]
    inside = np.hypot(places, places[:, None]) < 1
    usual, peak = np.median(scores[inside]), scores[inside].max()
    return bytes((255 * inside * np.clip((scores - usual) / max(peak - usual, 1e-6), 0, 1)).astype(np.uint8))


def heat_over(heat: bytes, side: int) -> NDArray[np.float32]:
    """From 0 to 1, at any size."""
    cells = np.frombuffer(heat, np.uint8).reshape(math.isqrt(len(heat)), -1) / np.float32(255)
    smooth = cv2.resize(cells, (side, side), interpolation=cv2.INTER_CUBIC).clip(0)
    return np.asarray(smooth / max(smooth.max(), 1), np.float32)


def heat_layer(heat: bytes) -> Layer:
    # Squared, as the network's pooling also attends to the peaks.
    strength = heat_over(heat, HEAT_SIDE) ** 2
    colours = cv2.applyColorMap((255 * strength).astype(np.uint8), cv2.COLORMAP_WINTER)[..., ::-1]
    return np.dstack([colours, (170 * np.clip(1.6 * strength - 0.1, 0, 1)).astype(np.uint8)])


def signs_layer(outlines: Outlines) -> Layer:
    layer = np.zeros((OUTLINE_SIDE, OUTLINE_SIDE, 4), np.uint8)
    for sign, lines in outlines.items():
        points = [(np.array(line) * OUTLINE_SIDE).round().astype(np.int32) for line in lines]
        cv2.polylines(layer, points, isClosed=True, color=(*SIGN_COLOURS[Sign(sign)], 255), thickness=2)
    return layer


def laid_over(fundus: Pixels, layer: Layer) -> Pixels:
    picture = Image.fromarray(fundus).convert("RGBA")
    return np.asarray(Image.alpha_composite(picture, Image.fromarray(layer).resize(picture.size)).convert("RGB"))


def encode_layer(layer: Layer) -> bytes:
    file = io.BytesIO()
    Image.fromarray(layer).save(file, "PNG", compress_level=2)
    return file.getvalue()
