"""Cropping on one core, beside two libraries: python -m benchmarks.crop_speed FOLDER

Needs `pip install fundus-image-toolbox retinalysis-fundusprep`. The second needs OpenCV 4, or silently crops nothing.
"""

import sys
import time
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from fundus_image_toolbox.circle_crop import crop
from rtnls_fundusprep.mask_extraction import get_cfi_bounds
from threadpoolctl import threadpool_limits

from retinue_imaging.fundus import WORKING_SIDE, crop_fundus
from retinue_imaging.reading import decode, pictures_in

MOST = 100
CROPS = {
    "fundus-image-toolbox": lambda pixels: crop(pixels, size=WORKING_SIDE),
    "retinalysis-fundusprep": lambda pixels: get_cfi_bounds(pixels).crop(WORKING_SIDE)[1].image,
    "Retinue": lambda pixels: crop_fundus(pixels, WORKING_SIDE),
}


def is_sound(square):
    """The lit part spans nine tenths of it, one way or the other, and leaves its corners dark."""
    lit = np.asarray(square).max(axis=2) > 8
    _, _, width, height = cv2.boundingRect(lit.astype(np.uint8))
    return max(width, height) >= 0.9 * len(lit) and not lit[[8, 8, -8, -8], [8, -8, 8, -8]].all()


def main(folder):
    cv2.setNumThreads(1)
    files, times, failures = pictures_in(folder)[:MOST], {name: [] for name in CROPS}, dict.fromkeys(CROPS, 0)
    for file in files:
        pixels = decode(file.read_bytes(), 10**5)  # Whole, and the same for all.
        for name, cut in CROPS.items():
            copy, start = pixels.copy(), time.process_time()
            try:
                square = cut(copy)
                times[name].append(time.process_time() - start)
                failures[name] += not is_sound(square)
            except Exception:
                failures[name] += 1
    for name, seconds in times.items():
        print(f"| {name} | {1000 * median(seconds):.0f} ms | {failures[name]} of {len(files)} failed |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
