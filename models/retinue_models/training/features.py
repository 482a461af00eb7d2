"""Runs the exported encoder over photographs, through the same imaging code that serves."""

import io
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np
import onnxruntime
from PIL import Image

from retinue_imaging.fundus import WORKING_SIDE, Ungradable, crop_fundus, equalised
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_imaging.reading import decode, read_file
from retinue_models.training.head import Array


def encode_photographs(encoder: Path, files: list[Path], side: int) -> Array:
    """Views x photographs x values: each as it is, saved again, and mirrored. An ungradable one's values are NaN."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(encoder, options, ["CPUExecutionProvider"])
    width = session.get_outputs()[0].shape[1]

    def encode(number: int) -> Array:
        pixels, random = decode(read_file(files[number]), WORKING_SIDE), np.random.default_rng(number)
        copies = (pixels, _saved_again(pixels, random), _saved_again(np.ascontiguousarray(pixels[:, ::-1]), random))
        try:
            views = [crop_fundus(copy, WORKING_SIDE) for copy in copies]
        except Ungradable:
            return np.full((len(copies), width), np.nan, np.float32)
        return np.asarray(session.run(None, {"photographs": np.stack([equalised(view, side) for view in views])})[0])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        encoded = pool.map(encode, range(len(files)))
        with click.progressbar(encoded, len(files), label="Encoding") as progress:
            return np.stack(list(progress), axis=1)


def _saved_again(pixels: Pixels, random: np.random.Generator) -> Pixels:
    """As another archive would hold it: at another size, with its own grain and compression."""
    scale = random.uniform(0.85, 1.6)
    changed = resized(pixels, round(pixels.shape[1] * scale), round(pixels.shape[0] * scale))
    grain = random.standard_normal(changed.shape, np.float32) * random.uniform(0, 3)
    grainy = np.clip(changed + grain * (changed.max(axis=2, keepdims=True) > 8), 0, 255).round().astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(grainy).save(file, "JPEG", quality=int(random.integers(75, 98)))
    return decode(file.getvalue(), WORKING_SIDE)
