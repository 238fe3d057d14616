"""Scores every span of a sentence as a mention, and describes the ones that are kept."""

import torch
from torch import Tensor, nn

from .batches import take
from .reader import Dropout


def span_sums(values: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """The sum of `values` over each span. Here and in the ranker, a span includes its end."""
    running = values.cumsum(1)
    return take(running, ends) - take(running, starts) + take(values, starts)


class MentionScorer(nn.Module):
    """An MLP on a span's first state, its last state, the sum of its states and its length."""

    def __init__(self, width: int, longest: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.edges = nn.Sequential(nn.Linear(width, 4 * hidden), nn.GELU(), Dropout(dropout))
        self.first = nn.Linear(2 * hidden, hidden)
        self.last = nn.Linear(2 * hidden, hidden)
        self.inside = nn.Linear(width, hidden, bias=False)
        self.length = nn.Embedding(longest, hidden)
        nn.init.normal_(self.length.weight, std=0.1)
        self.score = nn.Linear(hidden, 1)
        nn.init.constant_(self.score.bias, -3)

    def forward(self, states: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        as_first, as_last = self.edges(states).chunk(2, dim=2)
        # A span's sum is the difference of two running sums, so it costs nothing a span.
        inside = self.inside(states) * 0.2
        running = inside.cumsum(1)
        first = self.first(as_first) - running + inside
        last = self.last(as_last) + running
        # One lookup sums the three parts, without an array of (spans, hidden) for each.
        words = first.shape[0] * first.shape[1]
        table = torch.cat([first.flatten(0, 1), last.flatten(0, 1), self.length.weight])
        text = torch.arange(0, words, first.shape[1], device=starts.device)[:, None]
        rows = torch.stack([text + starts, words + text + ends, 2 * words + ends - starts], dim=2)
        hidden = nn.functional.embedding_bag(rows.flatten(0, 1), table, mode="sum")
        return self.score(hidden.relu()).view(starts.shape)


class MentionEncoder(nn.Module):
    """One vector a mention, from its edges, its head word and attention over its words."""

    def __init__(self, width: int, longest: int, dropout: float) -> None:
        super().__init__()
        self.attention = nn.Linear(width, 1)
        self.mix = nn.Linear(4 * width, width)
        self.length = nn.Embedding(longest, width)
        nn.init.normal_(self.length.weight, std=0.1)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, starts: Tensor, ends: Tensor, heads: Tensor) -> Tensor:
        places = torch.arange(states.shape[1], device=states.device)
        outside = (places < starts[..., None]) | (places > ends[..., None])
        weights = (self.attention(states).mT + outside * -1e4).softmax(2)
        parts = [take(states, index) for index in (starts, ends, heads)]
        mixed = self.mix(torch.cat([*parts, weights @ states], dim=2)) + self.length(ends - starts)
        return self.dropout(nn.functional.gelu(mixed))
