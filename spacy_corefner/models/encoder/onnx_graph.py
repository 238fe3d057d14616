"""ONNX graphs with 8-bit matrices, put together node by node."""

from typing import Any

import numpy

# Weights take 7 of their 8 bits. With all 8, x86 without VNNI saturates its 16-bit sums.
_LEVELS = 63
FUSED = "com.microsoft"


def quantise(weight: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    """(..., outputs, inputs) to levels of (..., inputs, outputs), and a scale for each output."""
    scale = numpy.maximum(abs(weight).max(axis=-1), 1e-8) / _LEVELS
    return numpy.rint(weight / scale[..., None]).astype("int8").swapaxes(-1, -2), scale


def open_session(graph: str | bytes, threads: int = 1) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would plan anew for every length
    options.enable_cpu_mem_arena = False  # each session would keep its largest input's memory
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OnnxGraph:
    """Its one input is `ids`, of (1, pieces), or else floats of any shape."""

    def __init__(self, input_name: str) -> None:
        self.input_name = input_name
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def linear(self, x: str, weight: numpy.ndarray, *bias: numpy.ndarray) -> str:
        return self.op("DynamicQuantizeMatMul", x, *quantise(weight), "", *bias, domain=FUSED)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, and return its output's name. An array becomes a constant."""
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if isinstance(value, str):
                names.append(value)
            else:
                names.append(f"constant{len(self.constants)}")
                self.constants.append(numpy_helper.from_array(value, names[-1]))
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def serialise(self, outputs: list[str]) -> bytes:
        from onnx import TensorProto, helper

        kind: Any = (TensorProto.FLOAT, None)
        if self.input_name == "ids":
            kind = (TensorProto.INT64, [1, "pieces"])
        graph = helper.make_graph(
            self.nodes,
            "graph",
            [helper.make_tensor_value_info(self.input_name, *kind)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
