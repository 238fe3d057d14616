"""The transformer in torch: on a GPU, in float32 on the CPU, and when it is fine-tuned."""

from collections.abc import Sequence
from typing import Any

import torch
from safetensors.torch import load_file

from ...bundled import SMALL
from ...nn.batches import pad, unpadded
from ..batching import in_batches
from ..threads import torch_threads, within_share
from .checkpoint import Checkpoint, unpack
from .pieces import Window, word_vectors


def read_model(checkpoint: Checkpoint, depth: int) -> Any:
    """Its first layers, as a model of `transformers`."""
    from transformers import AutoConfig, AutoModel
    from transformers.utils import logging

    # It would report each layer that is left out on purpose.
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        with within_share():
            if checkpoint.name != SMALL:
                return AutoModel.from_pretrained(checkpoint.folder, num_hidden_layers=depth).float()
            config = AutoConfig.from_pretrained(checkpoint.folder, num_hidden_layers=depth)
            model, arrays = AutoModel.from_config(config), load_file(checkpoint.weights)
            model.load_state_dict({name: unpack(arrays, name) for name in arrays}, strict=False)
            return model
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def run_model(
    model: Any, layers: Sequence[int], windows: Sequence[Window], dtype: torch.dtype
) -> list[torch.Tensor]:
    """Each window's words, on the model's device."""
    device, found = model.device, dict[int, torch.Tensor]()
    for batch in in_batches(range(len(windows)), lambda i: len(windows[i].ids), device):
        own = [windows[i] for i in batch]
        mask = unpadded([len(window.ids) for window in own], device)
        ids = pad([torch.tensor(window.ids) for window in own]).to(device)
        # Gradients would underflow in float16.
        half = torch.bfloat16 if model.training else torch.float16
        with torch.autocast(device.type, half, enabled=device.type != "cpu"):
            states = model(
                input_ids=ids.masked_fill(~mask, model.config.pad_token_id or 0),
                attention_mask=mask,
                output_hidden_states=True,
            ).hidden_states
        words = word_vectors(own, torch.stack([states[i].float() for i in layers]).mean(0))
        parts = words.to(dtype).split([len(window.sizes) for window in own])
        found.update(zip(batch, parts, strict=True))
    return [found[i] for i in range(len(windows))]


class TorchBackend:
    name = "float32"

    def __init__(self, checkpoint: Checkpoint, layers: Sequence[int], device: torch.device) -> None:
        self.model, self.layers = read_model(checkpoint, max(layers)).to(device).eval(), layers

    def __call__(self, windows: Sequence[Window]) -> list[torch.Tensor]:
        # One thread: on Intel CPUs, the order of a matrix product's sums depends on their number.
        with torch.no_grad(), torch_threads(1):
            return run_model(self.model, self.layers, windows, torch.half)
