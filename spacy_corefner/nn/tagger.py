"""The tagger: BiLSTM, coreference layer, CRF."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .coref_layer import CorefLayer, cosine_regulariser
from .crf import CRF, IMPOSSIBLE
from .reader import Reader


class TaggerInput(NamedTuple):
    rows: Tensor  # (words,) each word's row of the encoder's output
    forms: Tensor  # (words, kinds of form)
    passages: list[list[int]]  # the lengths of the sentences that are read together
    members: Tensor  # see coref_layer.py
    clusters: Tensor
    allowed: Tensor  # (words, tags) the gold tags in training, and else those that may be given


class Tagger(nn.Module):
    def __init__(
        self, input_width: int, labels: int, width: int, dropout: float, regulariser_weight: float
    ) -> None:
        super().__init__()
        self.reader = Reader(input_width, width, dropout)
        self.coref = CorefLayer(width)
        self.output = nn.Linear(width, 4 * labels + 1)
        self.crf = CRF(labels)
        self.regulariser_weight = regulariser_weight

    def _states(self, vectors: Tensor, text: TaggerInput) -> Tensor:
        sizes = [sum(passage) for passage in text.passages]
        states = [
            self.reader(self.reader.standardise(vectors[rows]), forms)
            for rows, forms in zip(text.rows.split(sizes), text.forms.split(sizes), strict=True)
        ]
        return self.coref(torch.cat(states), text.members, text.clusters)

    def loss(self, vectors: Tensor, text: TaggerInput) -> Tensor:
        states = self._states(vectors, text)
        lengths = [length for passage in text.passages for length in passage]
        disagreement = cosine_regulariser(states, text.members, text.clusters)
        loss = self.crf.loss(self.output(states), lengths, text.allowed)
        return loss + self.regulariser_weight * disagreement

    def forward(self, vectors: Tensor, text: TaggerInput) -> list[Tensor]:
        """What `CRF.decode` gives, for the whole text."""
        emissions = self.output(self._states(vectors, text)) + ~text.allowed * IMPOSSIBLE
        parts = emissions.split([sum(passage) for passage in text.passages])
        decoded = map(self.crf.decode, parts, text.passages)
        return [torch.cat(arrays) for arrays in zip(*decoded, strict=True)]
