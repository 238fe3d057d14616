"""MUC, B3 and CEAF-e as the CoNLL reference scorer defines them (Pradhan et al. 2014), and LEA
(Moosavi and Strube 2016). Each follows from how many mentions two clusters share."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

Clusters = Iterable[Iterable[Hashable]]
# (a cluster of one side, a cluster of the other) to the number of mentions that they share.
_Shared = dict[tuple[int, int], int]


class PRF(NamedTuple):
    precision: float
    recall: float
    fscore: float


@dataclass
class Tally:
    """The numerators and denominators of one metric, summed over documents."""

    found: float = 0.0
    key: float = 0.0
    correct: float = 0.0
    response: float = 0.0

    def add(self, found: float, key: float, correct: float, response: float) -> None:
        self.found += found
        self.key += key
        self.correct += correct
        self.response += response

    @property
    def precision(self) -> float:
        return self.correct / self.response if self.response else 0.0

    @property
    def recall(self) -> float:
        return self.found / self.key if self.key else 0.0

    @property
    def fscore(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


class CorefScore:
    """Coreference scores over a corpus. Clusters of one mention count, if they are passed."""

    def __init__(self) -> None:
        self.muc = Tally()
        self.b3 = Tally()
        self.ceafe = Tally()
        self.lea = Tally()

    def add(self, key_clusters: Clusters, response_clusters: Clusters) -> None:
        """Score one document. A mention in two clusters of a side counts in the first."""
        key_of, key = _index(key_clusters)
        response_of, response = _index(response_clusters)
        shared = Counter((k, response_of[m]) for m, k in key_of.items() if m in response_of)
        flipped = {(r, k): count for (k, r), count in shared.items()}
        for tally, side in ((self.muc, _muc), (self.b3, _b3), (self.lea, _lea)):
            tally.add(*side(shared, key, response), *side(flipped, response, key))
        aligned = _best_alignment(shared, key, response)
        self.ceafe.add(aligned, len(key), aligned, len(response))

    @property
    def conll(self) -> PRF:
        """The means of MUC, B3 and CEAF-e. The F-score is the mean of their F-scores."""
        parts = (self.muc, self.b3, self.ceafe)
        return PRF(
            sum(part.precision for part in parts) / 3,
            sum(part.recall for part in parts) / 3,
            sum(part.fscore for part in parts) / 3,
        )


def _index(clusters: Clusters) -> tuple[dict[Hashable, int], list[int]]:
    """Each mention's cluster, and each cluster's size."""
    cluster_of: dict[Hashable, int] = {}
    sizes: list[int] = []
    for cluster in clusters:
        before = len(cluster_of)
        for mention in cluster:
            cluster_of.setdefault(mention, len(sizes))
        if len(cluster_of) > before:
            sizes.append(len(cluster_of) - before)
    return cluster_of, sizes


def _muc(shared: _Shared, sizes: list[int], other: list[int]) -> tuple[float, float]:
    return sum(count - 1 for count in shared.values()), sum(sizes) - len(sizes)


def _b3(shared: _Shared, sizes: list[int], other: list[int]) -> tuple[float, float]:
    return sum(count**2 / sizes[i] for (i, _), count in shared.items()), sum(sizes)


def _lea(shared: _Shared, sizes: list[int], other: list[int]) -> tuple[float, float]:
    # A cluster's size times the share of its links that are kept. A singleton links to itself.
    kept = sum(
        count * (count - 1) / (sizes[i] - 1) if sizes[i] > 1 else other[j] == 1
        for (i, j), count in shared.items()
    )
    return kept, sum(sizes)


def _best_alignment(shared: _Shared, key: list[int], response: list[int]) -> float:
    """The largest sum of Dice similarities over a one-to-one pairing of clusters."""
    if not shared:
        return 0.0
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    dice = {(k, r): 2 * count / (key[k] + response[r]) for (k, r), count in shared.items()}
    # The solver must match every row, so each has a spare column that stands for no partner.
    # Costs are whole numbers, as rounding errors can keep it from ending, and never 0, which
    # would mean no edge.
    scale = 2**30
    costs = {pair: 2.0 * scale - round(value * scale) for pair, value in dice.items()}
    costs.update({(k, len(response) + k): 2.0 * scale for k in range(len(key))})
    matrix = csr_matrix((list(costs.values()), tuple(zip(*costs, strict=True))))
    rows, columns = min_weight_full_bipartite_matching(matrix)
    return sum(dice.get(pair, 0.0) for pair in zip(rows.tolist(), columns.tolist(), strict=True))
