"""The coreference layers and regularisers of Dai, Fei and Li (2019), and one layer of ours.

Clusters come as two lists of equal length: `members`, the words that are in one, each once and
cluster by cluster, and `clusters`, the number of each one's cluster, counted from 0 without gaps.
"""

import torch
from torch import Tensor, nn


def _pooled(own: Tensor, clusters: Tensor) -> Tensor:
    index = clusters[:, None].expand_as(own)
    return torch.zeros_like(own).scatter_reduce(0, index, own, "amax", include_self=False)[clusters]


class NoLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()

    def forward(self, states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
        return states


class MixLayer(nn.Module):
    """Equation 1: tanh(W [h, max of h over the cluster] + b) in a cluster, and h elsewhere."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(2 * width, width)

    def forward(self, states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
        own = states[members]
        mixed = torch.tanh(self.mix(torch.cat([own, _pooled(own, clusters)], dim=1)))
        return states.index_copy(0, members, mixed)


class PoolLayer(NoLayer):
    """Equation 2: the max of h over the cluster in a cluster, and h elsewhere."""

    def forward(self, states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
        return states.index_copy(0, members, _pooled(states[members], clusters))


class AttentionLayer(nn.Module):
    """h plus a gated mean of the cluster's nearest other words, weighted by attention.

    In training a word's own h is sometimes withheld, so that the others must carry the evidence.
    """

    REACH = 8  # members on each side
    WITHHELD = 0.25

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(width, 32), nn.Linear(width, 32)
        self.value = nn.Linear(width, width)
        self.gate = nn.Linear(2 * width, width)

    def forward(self, states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
        own = states[members]
        steps = torch.arange(-self.REACH, self.REACH + 1, device=own.device)
        places = torch.arange(len(own), device=own.device)[:, None] + steps[steps != 0]
        others = places.clamp(0, max(len(own) - 1, 0))  # (members, 2 * REACH)
        strangers = (others != places) | (clusters[others] != clusters[:, None])
        values = self.value(own)
        keys = self.key(own)[others]
        if self.training:
            own = own * (torch.rand(len(own), 1, device=own.device) >= self.WITHHELD)
        scores = (self.query(own)[:, None] * keys).sum(2) / 32**0.5 + strangers * -1e4
        context = nn.functional.embedding_bag(
            others, values, per_sample_weights=scores.softmax(1), mode="sum"
        )
        gate = self.gate(torch.cat([own, context], dim=1)).sigmoid()
        return states.index_copy(0, members, own + gate * context)


def cosine_regulariser(states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
    """The sum of 1 - cos over the pairs in each cluster.

    For n unit vectors that is (n² - |their sum|²) / 2, so no pair is ever formed.
    """
    units = nn.functional.normalize(states[members], dim=1)
    sums = torch.zeros_like(units).index_add(0, clusters, units)
    return (clusters.bincount().square().sum() - sums.square().sum()) / 2


def euclidean_regulariser(states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
    """The sum of the distances over the pairs in each cluster."""
    # Not torch.pdist, whose gradient ends the process when there is no pair.
    first, second = (clusters[:, None] == clusters).triu(1).nonzero().T
    own = states[members]
    return (own.index_select(0, first) - own.index_select(0, second)).norm(dim=1).sum()


LAYERS = {
    "none": NoLayer,
    "equation1": MixLayer,
    "equation2": PoolLayer,
    "attention": AttentionLayer,
}
REGULARISERS = {"cosine": cosine_regulariser, "euclidean": euclidean_regulariser}
