"""A head's copy for inference on the CPU, whose large layers run in 8 bits, in ONNX Runtime.

They take a third of torch's time. Like the encoder's, their scale comes from the whole input, so
the copy is only ever given one text.
"""

import copy
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from ..nn.attention_clues import AttentionClues
from .encoder.onnx_graph import FUSED, OnnxGraph, open_session, quantise

# A smaller matrix gains less than the call costs.
_LARGE = 8192


class _Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.width = len(weight)
        graph, biases = OnnxGraph("x"), [] if bias is None else [bias.numpy(force=True)]
        output = graph.linear("x", weight.numpy(force=True), *biases)
        self.session = open_session(graph.serialise([output]))

    def forward(self, x: Tensor) -> Tensor:
        if not x.numel():
            return x.new_empty(0, self.width)
        return torch.from_numpy(self.session.run(None, {"x": x.numpy()})[0])


class _Int8LSTM(nn.Module):
    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()

        def both_ways(name: str) -> numpy.ndarray:
            """With torch's gates (input, forget, cell, output) in ONNX's order."""
            ways = torch.stack([getattr(lstm, f"{name}_l0{way}") for way in ("", "_reverse")])
            return ways.unflatten(1, (4, -1))[:, [0, 3, 1, 2]].flatten(1, 2).numpy(force=True)

        (inputs, input_scale), (states, state_scale) = (
            quantise(both_ways(name)) for name in ("weight_ih", "weight_hh")
        )
        bias = numpy.concatenate([both_ways("bias_ih"), both_ways("bias_hh")], axis=1)
        graph, zero = OnnxGraph("x"), numpy.zeros(input_scale.shape, "int8")
        operands = ["x", inputs, states, bias, "", "", "", "", input_scale, zero, state_scale, zero]
        settings: Any = {"hidden_size": lstm.hidden_size, "direction": "bidirectional"}
        output = graph.op("DynamicQuantizeLSTM", *operands, domain=FUSED, **settings)
        self.session = open_session(graph.serialise([output]))

    def forward(self, x: Tensor) -> tuple[Tensor]:
        (states,) = self.session.run(None, {"x": x[0, :, None].numpy()})
        return (torch.from_numpy(states).view(1, len(states), -1),)


def in_int8(head: nn.Module) -> nn.Module:
    """It shares the weights of the layers that stay in torch."""
    fast: Any
    if isinstance(head, nn.LSTM):
        return _Int8LSTM(head)
    if isinstance(head, nn.Linear) and head.weight.numel() >= _LARGE and head.out_features > 64:
        return _Int8Linear(head.weight, head.bias)
    fast = copy.copy(head)
    fast._modules = {name: in_int8(part) for name, part in head.named_children()}
    if isinstance(head, AttentionClues):
        fast.project = _Int8Linear(head.weight, head.bias).forward
    return fast.eval()
