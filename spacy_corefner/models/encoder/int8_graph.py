"""The first layers of a BERT or RoBERTa as an ONNX graph with 8-bit matrices.

The graph is assembled from the weights rather than traced, so it uses ONNX Runtime's fused
operators from the start and takes seconds to make. It reads one window: ids (1, pieces) give the
mean of the chosen layers (1, pieces, width).

Activations are quantised with one scale a tensor, so a few large values would take the whole
range. Two exact rescalings prevent that: by channel after a norm, and by piece after the GELU.
"""

from collections.abc import Sequence
from typing import Any

import numpy
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from .checkpoint import Checkpoint, unpack
from .onnx_graph import FUSED, OnnxGraph, open_session


def build_graph(checkpoint: Checkpoint, layers: Sequence[int], sample: Sequence[int]) -> bytes:
    """The serialised graph. `sample` is a window of any prose, which shows the large channels."""
    config = checkpoint.config
    kind = config.get("model_type"), config.get("hidden_act")
    if kind not in [("bert", "gelu"), ("roberta", "gelu"), ("xlm-roberta", "gelu")]:
        raise ValueError(f"it is for BERT and RoBERTa models, and this is {kind[0]}")
    weights = {
        _plain_name(name): value if value.dtype == "int8" else value.astype("float32", copy=False)
        for name, value in load_file(checkpoint.weights).items()
    }
    draft = _Graph(config, weights, layers, peaks={})
    session = open_session(draft.serialise(list(draft.normed.values())))
    states = session.run(None, {"ids": numpy.array([sample], dtype="int64")})
    peaks = {
        name: abs(state[0]).max(axis=0) for name, state in zip(draft.normed, states, strict=True)
    }
    del draft, session
    graph = _Graph(config, weights, layers, peaks)
    return graph.serialise([graph.output])


def _plain_name(name: str) -> str:
    name = name.removeprefix("roberta.").removeprefix("bert.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


class _Graph(OnnxGraph):
    def __init__(
        self,
        config: dict[str, Any],
        weights: dict[str, numpy.ndarray],
        layers: Sequence[int],
        peaks: dict[str, numpy.ndarray],
    ) -> None:
        super().__init__("ids")
        self.config, self.weights, self.peaks = config, weights, peaks
        self.normed: dict[str, str] = {}  # each matrix that reads a norm, to its input
        states = [self.embed()]
        for i in range(max(layers)):
            states.append(self.layer(states[-1], f"encoder.layer.{i}"))
        self.output = self.op("Mean", *(states[i] for i in layers))

    def embed(self) -> str:
        name = "embeddings.{}_embeddings.weight".format
        places, types = (unpack(self.weights, name(kind)) for kind in ("position", "token_type"))
        if self.config["model_type"] != "bert":
            places = places[self.config["pad_token_id"] + 1 :]
        length = self.op("Shape", "ids", start=1)
        zero, one = numpy.array([[0], [1]], dtype="int64")
        placed = self.op("Slice", (places + types[0])[None], zero, length, one)
        table, scale = self.weights[name("word")], self.weights.get(f"{name('word')}.scale")
        rows = self.op("Gather", table.astype("float16") if scale is None else table, "ids")
        words = self.op("Cast", rows, to=TensorProto.FLOAT)
        if scale is not None:
            words = self.op("Mul", words, self.op("Gather", scale, "ids"))
        return self.add_and_norm(words, placed, "embeddings")

    def layer(self, x: str, name: str) -> str:
        packed = self.damped(x, *(f"{name}.attention.self.{p}" for p in ("query", "key", "value")))
        parts = [f"{packed}.{i}" for i in range(3)]
        self.nodes.append(helper.make_node("Split", [packed], parts, axis=-1))
        heads = self.config["num_attention_heads"]
        mixed = self.op("MultiHeadAttention", *parts, num_heads=heads, domain=FUSED)
        mixed = self.linear(mixed, *self.parameters(f"{name}.attention.output.dense"))
        x = self.add_and_norm(mixed, x, f"{name}.attention.output")
        wide = self.op("Gelu", self.damped(x, f"{name}.intermediate.dense"), domain=FUSED)
        peak = self.op("Max", self.op("ReduceMax", wide, axes=[-1]), numpy.array(0.2, "float32"))
        weight, bias = self.parameters(f"{name}.output.dense")
        narrow = self.linear(self.op("Mul", wide, self.op("Reciprocal", peak)), weight)
        return self.add_and_norm(self.op("Mul", narrow, peak), x, f"{name}.output", bias)

    def damped(self, x: str, *names: str) -> str:
        """Linear layers as one, whose large input channels are divided down, and weights up."""
        self.normed[names[0]] = x
        weight, bias = map(numpy.concatenate, zip(*map(self.parameters, names), strict=True))
        if (peaks := self.peaks.get(names[0])) is None:
            return self.linear(x, weight, bias)
        damping = numpy.sqrt(numpy.maximum(peaks / (2 * numpy.median(peaks)), 1))
        return self.linear(self.op("Mul", x, 1 / damping), weight * damping, bias)

    def add_and_norm(self, x: str, skip: str, name: str, *bias: numpy.ndarray) -> str:
        """Spelt out, since the runtime's own norms are not vectorised, and take twice as long."""
        scale, shift = self.parameters(f"{name}.LayerNorm")
        epsilon = numpy.array(self.config.get("layer_norm_eps", 1e-12), "float32")
        total = self.op("Sum", x, skip, *bias)
        centred = self.op("Sub", total, self.op("ReduceMean", total, axes=[-1]))
        variance = self.op("ReduceMean", self.op("Mul", centred, centred), axes=[-1])
        shrink = self.op("Reciprocal", self.op("Sqrt", self.op("Add", variance, epsilon)))
        return self.op("Add", self.op("Mul", self.op("Mul", centred, shrink), scale), shift)

    def parameters(self, name: str) -> tuple[numpy.ndarray, numpy.ndarray]:
        return unpack(self.weights, f"{name}.weight"), self.weights[f"{name}.bias"]
