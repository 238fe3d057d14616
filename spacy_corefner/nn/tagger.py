"""The tagger: BiLSTM, coreference layer, CRF."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .coref_layer import LAYERS, REGULARISERS
from .crf import CRF, IMPOSSIBLE, find_spans
from .reader import READERS
from .vote import find_repeats, vote


class TaggerInput(NamedTuple):
    rows: Tensor  # (words,) each word's row of the encoder's output
    forms: Tensor  # (words, kinds of form)
    spellings: list[int]  # the same number for the same word
    passages: list[list[int]]  # the lengths of the sentences that are read together
    members: Tensor  # see coref_layer.py
    clusters: Tensor
    allowed: Tensor  # (words, tags) the gold tags in training, and else those that may be given


class Tagger(nn.Module):
    def __init__(
        self,
        input_width: int,
        labels: int,
        *,
        reader: str,
        width: int,
        dropout: float,
        layer: str,
        regulariser: str,
        regulariser_weight: float,
        vote_weight: float,
    ) -> None:
        super().__init__()
        self.reader = READERS[reader](input_width, width, dropout)
        self.coref = LAYERS[layer](width)
        self.output = nn.Linear(width, 4 * labels + 1)
        self.crf = CRF(labels)
        self.regulariser, self.regulariser_weight = REGULARISERS[regulariser], regulariser_weight
        self.vote_weight = vote_weight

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
        loss = self.crf.loss(self.output(states), lengths, text.allowed)
        if not self.regulariser_weight:
            return loss
        return loss + self.regulariser_weight * self.regulariser(
            states, text.members, text.clusters
        )

    def forward(self, vectors: Tensor, text: TaggerInput) -> list[Tensor]:
        """The text's tags, and the two arrays of `CRF.weigh`."""
        emissions, barred = self.output(self._states(vectors, text)), ~text.allowed * IMPOSSIBLE
        sizes = [sum(passage) for passage in text.passages]
        parts = (emissions + barred).split(sizes)
        tags = torch.cat(list(map(self.crf.decode, parts, text.passages)))
        if self.vote_weight:
            entities = ((first, last + 1) for first, last, _ in find_spans(tags.tolist()))
            if repeats := list(find_repeats(text.spellings, entities)):
                parts = (vote(emissions, repeats, self.vote_weight) + barred).split(sizes)
                tags = torch.cat(list(map(self.crf.decode, parts, text.passages)))
        weights = map(self.crf.weigh, parts, text.passages, tags.split(sizes))
        return [tags, *(torch.cat(arrays) for arrays in zip(*weights, strict=True))]
