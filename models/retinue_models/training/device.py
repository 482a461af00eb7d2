"""Where training runs, and at what precision."""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from retinue_imaging.pixels import Pixels
from retinue_models.arrays import Array

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Older GPUs have only fp16, whose gradients need scaling.
NEEDS_SCALING = DEVICE.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)


def mixed_precision() -> torch.autocast:
    # Without its instructions, bf16 on a CPU is slower than fp32.
    fast = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.float16 if NEEDS_SCALING else torch.bfloat16, enabled=fast)


def on_device(arrays: Iterable[Array]) -> Tensor:
    return torch.from_numpy(np.stack(list(arrays))).to(DEVICE)


def in_batches(function: Callable[[Tensor], Iterable[Tensor]], views: Iterable[Pixels]) -> list[Array]:
    """Each of the function's outputs, over all the views."""
    remaining, outputs = iter(views), []
    with torch.no_grad(), mixed_precision():
        while batch := list(islice(remaining, 8)):
            outputs.append([output.float().cpu().numpy() for output in function(on_device(batch))])
    return [np.concatenate(parts) for parts in zip(*outputs, strict=True)]
