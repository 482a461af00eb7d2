"""The network again in int8, which a CPU runs about twice as fast."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxscript import optimizer
from torch import Tensor, nn

from retinue_imaging.pixels import Pixels
from retinue_models.arrays import Array
from retinue_models.training.device import in_batches
from retinue_models.training.resnext import ResNeXt

MEASURED_ON = 200
# Seven bits, since a processor without VNNI overflows on eight.
LARGEST_WEIGHT = 63
# How far the channels' ranges are evened out, from 0 to 1. What the input gains, the weights lose.
EVENED = 0.75
# Clipping costs far more than rounding does.
HEADROOM = 1.1


class Inputs(NamedTuple):
    """Of each channel that goes into a convolution."""

    peak: Array
    mean: Array


def quantised(content: bytes, network: ResNeXt, views: Iterable[Pixels]) -> bytes:
    """`content` is the exported `network`. The ranges of its activations are measured on the `views`."""
    model, measured = onnx.load_from_string(content), _measure(network, views)
    graph, nodes, weights, rounded = model.graph, [], network.state_dict(), set()

    def constant(name: str, values: Array) -> str:
        graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    whole_numbers = [constant("one", np.ones((), np.float32)), constant("zero", np.zeros((), np.uint8))]
    for node in graph.node:
        if node.op_type == "Conv" and (name := node.input[1].removeprefix("network.")) in measured:
            source, steps = node.input[0], _steps(measured[name].peak)
            if source not in rounded:
                rounded.add(source)
                per_step = constant(f"{source}.per_step", 1 / steps[:, None, None])
                nodes += [
                    helper.make_node("Mul", [source, per_step], [f"{source}.steps"]),
                    helper.make_node("QuantizeLinear", [f"{source}.steps", *whole_numbers], [f"{source}.uint8"]),
                    helper.make_node("DequantizeLinear", [f"{source}.uint8", *whole_numbers], [f"{source}.rounded"]),
                ]
            int8, scale, bias = _rounded(weights[name].cpu().numpy(), steps, measured[name].mean)
            stored = [constant(f"{name}.int8", int8), constant(f"{name}.scale", scale)]
            nodes.append(helper.make_node("DequantizeLinear", stored, [f"{name}.rounded"], axis=0))
            node.input[:] = [f"{source}.rounded", f"{name}.rounded", constant(f"{name}.bias", bias)]
        nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)
    optimizer.remove_unused_nodes(model)
    return bytes(model.SerializeToString())


def _measure(network: ResNeXt, views: Iterable[Pixels]) -> dict[str, Inputs]:
    # The stem and the first block stay in fp32: they alone would give three times the error of all the rest.
    convolutions = {
        f"{name}.weight": part
        for name, part in network.named_modules()
        if isinstance(part, nn.Conv2d) and ".layer" in name and ".layer1.0." not in name
    }
    seen: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def note(part: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[part] = inputs[0].amax((2, 3)), inputs[0].float().mean((2, 3))

    def look(batch: Tensor) -> list[Tensor]:
        network(batch)
        return [figure for part in convolutions.values() for figure in seen[part]]

    hooks = [part.register_forward_pre_hook(note) for part in convolutions.values()]
    figures = iter(in_batches(look, views))
    for hook in hooks:
        hook.remove()
    return {name: Inputs(next(figures).max(axis=0), next(figures).mean(axis=0)) for name in convolutions}


def _steps(peaks: Array) -> Array:
    """What one of the 255 steps is worth, in each channel."""
    peaks = HEADROOM * np.maximum(peaks, 1e-3 * peaks.max())
    return np.asarray(peaks**EVENED * peaks.max() ** (1 - EVENED) / 255, np.float32)


def _rounded(weights: Array, steps: Array, means: Array) -> tuple[Array, Array, Array]:
    """Weights for inputs counted in steps, each output's scale, and a bias that undoes their rounding on average."""
    groups = len(steps) // weights.shape[1]

    def beside_the_weights(channels: Array) -> Array:
        return channels.reshape(groups, -1).repeat(len(weights) // groups, axis=0)[..., None, None]

    exact = weights * beside_the_weights(steps)
    scale = np.maximum(np.abs(exact).max(axis=(1, 2, 3), keepdims=True), 1e-12) / LARGEST_WEIGHT
    whole = np.round(exact / scale)
    bias = ((exact - whole * scale) * beside_the_weights(means / steps)).sum(axis=(1, 2, 3))
    return whole.astype(np.int8), scale.ravel(), bias
