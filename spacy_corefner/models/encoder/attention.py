"""The attention heads that an encoder lends to the resolver, since they follow coreference."""

import torch
from safetensors import safe_open
from safetensors.torch import load_file

from .checkpoint import Checkpoint

# By layer, both counted from 0, the heads of roberta-base whose attention most often finds an
# antecedent in OntoGUM's training texts.
_HEADS = {4: [11], 5: [3, 4, 9], 6: [8, 9, 10], 7: [9], 8: [6], 11: [10]}
# The small encoder has the same heads, as they would read its own vectors.
DISTILLED = "coreference.safetensors"


def lend_attention(checkpoint: Checkpoint) -> dict[str, torch.Tensor]:
    """The `weight` and `bias` of the heads' queries and then of their keys, if it has them."""
    if (checkpoint.folder / DISTILLED).is_file():
        return load_file(checkpoint.folder / DISTILLED)
    shape = [checkpoint.config.get(k) for k in ("model_type", "num_hidden_layers", "hidden_size")]
    if shape != ["roberta", 12, 768] or checkpoint.weights.suffix != ".safetensors":
        return {}
    with safe_open(checkpoint.weights, "pt") as file:
        names = {name.removeprefix("roberta."): name for name in file.keys()}  # noqa: SIM118

        def rows(side: str, part: str, layer: int) -> torch.Tensor:
            whole = file.get_tensor(names[f"encoder.layer.{layer}.attention.self.{side}.{part}"])
            return whole.unflatten(0, (12, -1))[_HEADS[layer]].flatten(0, 1)

        return {
            part: torch.cat([rows(side, part, i) for side in ("query", "key") for i in _HEADS])
            for part in ("weight", "bias")
        }
