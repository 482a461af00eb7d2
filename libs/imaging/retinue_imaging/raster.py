"""JPEG, PNG, TIFF and WebP."""

import io
import warnings

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from retinue_core.errors import Refusal, TooLarge
from retinue_imaging.pixels import MAX_PIXELS, Pixels, Unreadable, check_pixels

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP")

# A damaged file gets a refusal instead, and `check_pixels` is stricter than the warning about bombs.
warnings.filterwarnings("ignore", module=r"PIL\.")


def decode_raster(content: bytes, side: int) -> Pixels:
    """Upright RGB. A large JPEG is decoded at the smallest scale that keeps both sides at `side` or more."""
    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
        check_pixels(*picture.size)
        picture.draft("RGB", (side, side))
        ImageOps.exif_transpose(picture, in_place=True)
        return _rgb(picture)
    except Refusal:
        raise
    except UnidentifiedImageError as error:
        raise Unreadable("The file is not a JPEG, PNG, TIFF, WebP or DICOM picture.") from error
    except Image.DecompressionBombError as error:
        raise TooLarge(f"The picture is over the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except Exception as error:  # Pillow's decoders raise many kinds on damaged input.
        raise Unreadable("The picture is truncated or damaged. Send it again from the camera.") from error


def _rgb(picture: Image.Image) -> Pixels:
    if picture.mode.startswith("I;16"):  # Pillow would clip these to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "black"), picture.convert("RGBA"))
    return np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))


def encode_jpeg(pixels: Pixels) -> bytes:
    """Pixels and nothing else: no tag of the original survives."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=95, subsampling=0)
    return file.getvalue()


def through_webp(pixels: Pixels, quality: int) -> Pixels:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "WEBP", quality=quality)
    return np.asarray(Image.open(file))


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    # Exact halving is several times faster than area resampling at any other ratio.
    while pixels.shape[1] >= 4 * width and pixels.shape[0] >= 4 * height:
        rows, columns = pixels.shape[0] // 2, pixels.shape[1] // 2
        pixels = np.asarray(
            cv2.resize(pixels[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
        )
    method = cv2.INTER_AREA if pixels.shape[1] >= width else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method))


def shrunk(pixels: Pixels, longest: int) -> Pixels:
    scale = longest / max(pixels.shape[:2])
    if scale >= 1:
        return pixels
    return resized(pixels, max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale)))
