"""From PyTorch to an ONNX file, and back."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxscript import optimizer


def export(network: torch.nn.Module, side: int, outputs: list[str]) -> bytes:
    program = torch.onnx.export(
        network.cpu().eval(),
        (torch.zeros(2, side, side, 3, dtype=torch.uint8),),
        input_names=["photographs"],
        output_names=outputs,
        dynamic_shapes=({0: torch.export.Dim("batch")},),
        opset_version=18,
        # Batch normalisation stays unfolded, so that training can carry on from the file. The runtime folds it.
        optimize=False,
        verbose=False,
    )
    optimizer.remove_unused_nodes(program.model)
    return bytes(_stored_as_half(program.model_proto).SerializeToString())


def weights_in(file: Path) -> dict[str, torch.Tensor]:
    return {
        tensor.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(tensor))
        for tensor in onnx.load(file).graph.initializer
    }


def _stored_as_half(model: onnx.ModelProto) -> onnx.ModelProto:
    """Halves the file. The runtime folds the casts as it loads, and computes in fp32."""
    graph, casts = model.graph, []
    for tensor in graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) > 1 and np.prod(tensor.dims) > 1000:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half"))
            casts.append(helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT))
    nodes = [*casts, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)
    # The exporter's notes hold the paths of the machine that it ran on.
    for noted in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        noted.ClearField("metadata_props")
    del graph.value_info[:]
    onnx.checker.check_model(model)
    return model
