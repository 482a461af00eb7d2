"""Edits to the ONNX graph."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from retinue_models.training.head import Linear


def with_head(encoder: onnx.ModelProto, classifier: Linear, projection: Linear) -> onnx.ModelProto:
    model = onnx.ModelProto()
    model.CopyFrom(encoder)
    graph = model.graph
    del graph.output[:]
    for name, layer, finish in (("probabilities", classifier, "Sigmoid"), ("embedding", projection, "LpNormalization")):
        inputs = {f"{name}.centre": layer.centre, f"{name}.weights": layer.weights, f"{name}.bias": layer.bias}
        graph.initializer.extend(
            numpy_helper.from_array(array.astype(np.float32), key) for key, array in inputs.items()
        )
        graph.node.extend(
            [
                helper.make_node("Sub", ["features", f"{name}.centre"], [f"{name}.centred"]),
                helper.make_node("Gemm", [f"{name}.centred", f"{name}.weights", f"{name}.bias"], [f"{name}.raw"]),
                helper.make_node(finish, [f"{name}.raw"], [name]),
            ]
        )
        graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", len(layer.bias)]))
    return store_as_half(model)


def store_as_half(model: onnx.ModelProto) -> onnx.ModelProto:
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
