"""The coreference layer and regulariser of Dai, Fei and Li (2019).

Clusters come as two lists of equal length: `members`, the words that are in one, each once, and
`clusters`, the number of each one's cluster, counted from 0 without gaps.
"""

import torch
from torch import Tensor, nn


class CorefLayer(nn.Module):
    """Equation 1: tanh(W [h, max of h over the cluster] + b) in a cluster, and h elsewhere."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(2 * width, width)

    def forward(self, states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
        own = states[members]
        index = clusters[:, None].expand_as(own)
        pooled = torch.zeros_like(own).scatter_reduce(0, index, own, "amax", include_self=False)
        mixed = torch.tanh(self.mix(torch.cat([own, pooled[clusters]], dim=1)))
        return states.index_copy(0, members, mixed)


def cosine_regulariser(states: Tensor, members: Tensor, clusters: Tensor) -> Tensor:
    """The sum of 1 - cos over the pairs in each cluster.

    For n unit vectors that is (n² - |their sum|²) / 2, so no pair is ever formed.
    """
    units = nn.functional.normalize(states[members], dim=1)
    sums = torch.zeros_like(units).index_add(0, clusters, units)
    return (clusters.bincount().square().sum() - sums.square().sum()) / 2
