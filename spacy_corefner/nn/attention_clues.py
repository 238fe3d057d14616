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

    def forward(self, vectors: Tensor, earlier: Tensor) -> Tensor:
        """(mentions, input width) to (ATTENTION_CLUES, mentions, mentions): each head's score
        beside the mention's mean one, and beside its best one among the `earlier` mentions."""
        projected = nn.functional.linear(vectors, self.weight, self.bias)
        queries, keys = projected.view(-1, 2, HEADS, HEAD_WIDTH).permute(1, 2, 0, 3)
        keys = keys - keys.mean(1, keepdim=True)
        scores = queries @ keys.transpose(1, 2) / (2 * HEAD_WIDTH**0.5)
        best = (scores - 100 * ~earlier).amax(2, keepdim=True)
        return torch.cat([scores / 4, (scores - best).clamp_(max=0).exp_()])
