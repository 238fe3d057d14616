"""The probability that a mention stands for the name that would replace it.

The resolver's links give the probability of a path from the one to the other, which we call their
tie. A logistic curve, which `scripts/score_resolved.py --fit` fits, calibrates it.
"""

import json
import math
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from spacy.tokens import Doc

from ..bundled import FOLDER
from ..records.clusters import Bounds
from ..records.links import read_links
from ..text.spans import covering

CALIBRATION = FOLDER / "general" / "calibration.json"


class Calibration(NamedTuple):
    slope: float
    bias: float
    threshold: float  # the default

    def probability(self, tie: float) -> float:
        return round(1 / (1 + math.exp(-self.slope * log_odds(tie) - self.bias)), 4)


@cache
def calibration() -> Calibration:
    return Calibration(**json.loads(CALIBRATION.read_text("utf8")))


def log_odds(tie: float) -> float:
    """Bounded, since a tie of 1 is no certainty."""
    return math.log((tie + 0.02) / (1.02 - tie))


class Paths:
    """The resolver's links, by the Doc's present tokens."""

    def __init__(self, doc: Doc) -> None:
        def bounds(offsets: tuple[int, int]) -> Bounds:
            span = covering(doc, offsets)
            return span.start, span.end

        self.antecedents: dict[Bounds, list[tuple[Bounds, float]]] = {}
        for offsets, antecedents in read_links(doc):
            mention = bounds(offsets)
            self.antecedents[mention] = [(bounds(other), p) for other, p in antecedents]
        self.linked = {m for found in self.antecedents.values() for m, _ in found}
        self.linked |= set(self.antecedents)

    def ties(self, cluster: list[Bounds], names: Collection[Bounds]) -> dict[Bounds, float]:
        """For each mention, the probability that links join it to one of `names`."""
        ties = {mention: float(mention in names) for mention in cluster}
        # Backwards first, for what comes before the name.
        for mention in reversed(cluster):
            if found := self.antecedents.get(mention):
                likeliest = max(found, key=lambda option: option[1])[0]
                share = sum(probability for _, probability in found)
                ties[likeliest] = max(ties.get(likeliest, 0), ties[mention] * share)
        for mention in cluster:
            through = sum(p * ties.get(other, 0) for other, p in self.antecedents.get(mention, ()))
            ties[mention] = min(max(ties[mention], through), 1.0)
        return ties
