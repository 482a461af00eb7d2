"""Find the fundus, cut it out, and prepare it for the model."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from retinue_core.errors import Refusal
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized, shrunk, through_webp
from retinue_imaging.rim import Ellipse, fit_rim

# The most that is kept of a fundus: enough to show a microaneurysm.
KEPT_SIDE = 2048
# What the model's input is made from: enough above its size that a quick decode changes nothing.
WORKING_SIDE = 512
# A quick decode keeps this much of a picture, of which the fundus is only a part.
DECODED_SIDE = 600
SEARCH_SIDE = 256
SMALLEST_SIDE = 96
# The rim is blurred and differs between cameras; trimming it also trims what touches it.
RIM = 0.985


class Ungradable(Refusal):
    """A sound picture that gets no diagnosis. The message tells a technician what to do."""


class NotAFundus(Ungradable):
    pass


@dataclass(frozen=True)
class Field:
    """The camera's round field in shares of the picture's width and height. Resizing may have made it an ellipse."""

    centre: NDArray[np.float64]
    radii: NDArray[np.float64]
    # Many cameras cut the top and bottom off the circle, and may print there.
    lit_from: NDArray[np.float64]
    lit_to: NDArray[np.float64]


def crop_fundus(pixels: Pixels, longest: int) -> Pixels:
    """A square of at most `longest` pixels that the fundus fills, black outside it."""
    return cut_out(pixels, find_field(pixels), longest)


def cut_out(pixels: Pixels, field: Field, longest: int) -> Pixels:
    size = np.array(pixels.shape[1::-1])
    corner = np.round((field.centre - field.radii) * size).astype(int)
    extent = np.round(2 * field.radii * size).astype(int)
    start = np.maximum(np.round(field.lit_from * size).astype(int), corner)
    end = np.minimum(np.round(field.lit_to * size).astype(int), corner + extent)

    side = min(longest, int(extent.max()))
    (left, top), (right, bottom) = np.round((np.array([start, end]) - corner) * side / extent).astype(int)
    square = np.zeros((side, side, 3), np.uint8)
    square[top:bottom, left:right] = resized(pixels[start[1] : end[1], start[0] : end[0]], right - left, bottom - top)
    return _masked(square, _disc(side, margin=0))


def like_the_training_set(fundus: Pixels) -> Pixels:
    """A full-size photograph, made as small and as compressed as those that the model learned from.

    Left as it is, its finer texture lowers the odds of diabetic retinopathy about threefold.
    """
    if len(fundus) < WORKING_SIDE:
        return fundus
    return through_webp(resized(fundus, WORKING_SIDE, WORKING_SIDE), quality=85)


def equalised(fundus: Pixels, side: int) -> Pixels:
    """What the model sees: the cropped fundus at its input size, with CLAHE on lightness."""
    small = resized(fundus, side, side)
    # CLAHE would blow up a JPEG's faint ringing in the black surround, and the network would see it.
    inside, brightness = _disc(side, margin=2), _brightest(small)
    inside[brightness.mean(axis=1) < 1] = 0
    inside[:, brightness.mean(axis=0) < 1] = 0
    lab = cv2.cvtColor(_masked(small, inside), cv2.COLOR_RGB2LAB)
    lab[..., 0] = cv2.createCLAHE(clipLimit=2.0, tileGridSize=(8, 8)).apply(lab[..., 0])
    # The slight blur halves how far compression noise moves the features.
    return _masked(np.asarray(cv2.GaussianBlur(cv2.cvtColor(lab, cv2.COLOR_LAB2RGB), (3, 3), 0.6)), inside)


def _disc(side: int, margin: int) -> NDArray[np.uint8]:
    inside = np.zeros((side, side), np.uint8)
    cv2.circle(inside, (side - 1, side - 1), side - 2 * margin, 1, cv2.FILLED, shift=1)
    return inside


def _masked(pixels: Pixels, inside: NDArray[np.uint8]) -> Pixels:
    return np.asarray(cv2.bitwise_and(pixels, pixels, mask=inside))


def find_field(pixels: Pixels) -> Field:
    if min(pixels.shape[:2]) < SMALLEST_SIDE:
        raise Ungradable(f"The picture is under {SMALLEST_SIDE} pixels a side. Send the full-size photograph.")
    if max(pixels.shape[:2]) > 3 * min(pixels.shape[:2]):
        raise NotAFundus("The picture is a strip, not a fundus photograph. Send each eye as its own picture.")
    small = shrunk(pixels, SEARCH_SIDE)
    if np.percentile(_brightest(small[::2, ::2]), 90) < 12:
        raise Ungradable("The picture is black. Check the lens cap and the flash, then retake it.")

    surround = _surround(small)
    difference = _brightest(np.asarray(cv2.absdiff(small, np.append(surround, 0.0))))
    outline = _lit_outline(difference)
    size = np.array(small.shape[1::-1])
    low, high = outline.min(axis=0), outline.max(axis=0) + 1
    ellipse = fit_rim(difference, outline)
    # A shadowed field or a montage is no ellipse, but it is still one rounded patch on black.
    patch = cv2.contourArea(outline) / cv2.contourArea(cv2.convexHull(outline)) > 0.85
    rounded = cv2.contourArea(outline) / (high - low).prod() < 0.93 and max(high - low) < 1.7 * min(high - low)
    is_round = ellipse is not None or bool(patch and rounded and surround.max() < 48)
    _require_fundus_colours(small, outline, is_round=is_round)
    if ellipse:
        top, bottom = _between_banners(difference, ellipse)
        low[1], high[1] = max(low[1], top), min(high[1], bottom)
    centre, radii = ellipse or ((low + high) / 2, np.full(2, (high - low).max() / 2))
    return Field(centre / size, radii * RIM / size, low / size, high / size)


def _brightest(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.asarray(np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]))


def _surround(small: Pixels) -> NDArray[np.uint8]:
    ends = (slice(None, 6), slice(-6, None))
    corners = np.concatenate([small[rows, columns].reshape(-1, 3) for rows in ends for columns in ends])
    colour = np.percentile(corners, 30, axis=0).astype(np.uint8)  # A banner may light two of the corners.
    # Coloured corners mean that the fundus fills the frame.
    return np.asarray(colour if np.ptp(colour) <= 24 else np.zeros(3, np.uint8))


def _lit_outline(difference: NDArray[np.uint8]) -> NDArray[np.int32]:
    """The outline of the largest region that differs from the surround."""
    lit = (difference > np.clip(np.percentile(difference, 90) / 16, 4, 10)).astype(np.uint8)
    # Opening wipes out lettering, which could otherwise join the fundus.
    opened = cv2.morphologyEx(lit, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    outlines, _ = cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    largest = max(outlines, key=cv2.contourArea, default=None)
    if largest is None or cv2.contourArea(largest) < 0.2 * min(difference.shape) ** 2:
        raise NotAFundus("No fundus was found in the picture. Check that the right file was sent.")
    return np.asarray(largest.reshape(-1, 2), np.int32)


def _between_banners(difference: NDArray[np.uint8], rim: Ellipse) -> tuple[int, int]:
    """The rows clear of a bright bar across the top or bottom, whose middle lies within the circle."""
    rows, columns = np.ogrid[: difference.shape[0], : difference.shape[1]]
    outside = ((columns - rim.centre[0]) / rim.radii[0]) ** 2 > 1.06**2 - ((rows - rim.centre[1]) / rim.radii[1]) ** 2
    bright = (outside & (difference > 60)).sum(axis=1)
    banner = np.flatnonzero((bright > 0.6 * outside.sum(axis=1)) & (bright > 0.1 * difference.shape[1]))
    height = (banner - rim.centre[1]) / rim.radii[1]
    top = banner[height < -0.5].max(initial=-2) + 2
    bottom = banner[height > 0.5].min(initial=len(difference) + 1) - 1
    return int(top), int(bottom)


def _require_fundus_colours(small: Pixels, outline: NDArray[np.int32], *, is_round: bool) -> None:
    inside = np.zeros(small.shape[:2], np.uint8)
    cv2.fillPoly(inside, [outline], 1)
    red, green, blue = small.reshape(-1, 3)[np.flatnonzero(inside > 0)[::7]].T.astype(np.int16)
    if np.percentile(np.maximum(np.abs(red - green), np.abs(green - blue)), 90) < 4:
        raise NotAFundus("The picture has no colour: it is a document, scan or angiogram, not a fundus photograph.")
    # A dense cataract can be any colour, but it is round.
    if not is_round and np.mean((red > green) & (red > 1.3 * blue)) < 0.7:
        raise NotAFundus("The picture does not look like a fundus. Check that the right file was sent.")
