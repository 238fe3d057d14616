"""Three read-outs on the small encoder: a word's tag, its height, and whether a sentence opens."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .batches import pad, unpadded
from .reader import Reader


class Readouts(NamedTuple):
    tags: Tensor  # (words, tags) logits
    opens: Tensor  # (words,) logits
    heights: Tensor  # (words,) within any phrase, the logits of being its head


class GrammarReader(nn.Module):
    def __init__(self, input_width: int, width: int, tags: int) -> None:
        super().__init__()
        self.reader = Reader(input_width, width, dropout=0.15)
        self.output = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, tags + 2))

    def forward(self, vectors: list[Tensor], forms: list[Tensor]) -> Readouts:
        """For the words of these passages, one after another."""
        lengths, device = [len(rows) for rows in vectors], vectors[0].device
        standard = self.reader.standardise(pad(vectors).float())
        states = self.reader(standard, pad(forms).to(device), lengths)
        scores = self.output(states[unpadded(lengths, device)])
        return Readouts(scores[:, 2:], scores[:, 0], scores[:, 1])


def head_loss(heights: Tensor, phrases: Tensor) -> Tensor:
    """-log p of each phrase's head among its words. A phrase is (first, last, head)."""
    first, last, head = phrases.T
    places = torch.arange(len(heights), device=heights.device)
    outside = (places < first[:, None]) | (places > last[:, None])
    return nn.functional.cross_entropy(heights + outside * -1e4, head, reduction="sum")
