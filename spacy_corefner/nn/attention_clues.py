"""Clues from the encoder's own attention heads, some of which follow coreference untaught."""

import torch
from torch import Tensor, nn

HEADS, HEAD_WIDTH = 10, 64
ATTENTION_CLUES = 2 * HEADS


class AttentionClues(nn.Module):
    """Copies of those heads' query and key projections, which are never trained.

    They were made for one layer's states, and lose little on the mean of several. With an encoder
    that has none to lend they stay zero, and say nothing.
    """

    weight: Tensor
    bias: Tensor

    def __init__(self, input_width: int) -> None:
        super().__init__()
        self.register_buffer("weight", torch.zeros(2 * HEADS * HEAD_WIDTH, input_width))
        self.register_buffer("bias", torch.zeros(2 * HEADS * HEAD_WIDTH))

    def project(self, vectors: Tensor) -> Tensor:
        return nn.functional.linear(vectors, self.weight, self.bias)

    def forward(self, vectors: Tensor, earlier: Tensor, real: Tensor) -> Tensor:
        """(texts, mentions, input width) to (ATTENTION_CLUES, texts, mentions, mentions): each
        head's score beside the mention's mean one, and beside its best among the `earlier` ones."""
        projected = self.project(vectors)
        queries, keys = projected.unflatten(2, (2, HEADS, HEAD_WIDTH)).permute(2, 3, 0, 1, 4)
        keys = keys - (real / real.sum(1, keepdim=True))[:, None] @ keys
        scores = queries @ keys.mT / (2 * HEAD_WIDTH**0.5)
        best = (scores - 100 * ~earlier).masked_fill_(~real[:, None], -1e4).amax(3, keepdim=True)
        return torch.cat([scores / 4, (scores - best).clamp_(min=-30, max=0).exp_()])
