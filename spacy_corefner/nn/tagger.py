"""The tagger: BiLSTM, coreference layer, CRF."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .batches import pad, unpadded
from .coref_layer import LAYERS, REGULARISERS
from .crf import CRF, IMPOSSIBLE, find_spans
from .reader import READERS
from .vote import find_repeats, vote


class TaggerInput(NamedTuple):
    rows: Tensor  # (words,) each word's row of the encoder's output
    forms: Tensor  # (words, kinds of form)
    spellings: list[int]  # the same number for the same word of a text
    passages: list[list[int]]  # the lengths of the sentences that are read together
    members: Tensor  # see coref_layer.py
    clusters: Tensor
    allowed: Tensor  # (words, tags) the gold tags in training, and else those that may be given


def _joined(vectors: Sequence[Tensor], texts: Sequence[TaggerInput]) -> tuple[Tensor, TaggerInput]:
    """The texts as one on the vectors' device, with no passage, cluster or spelling in common."""
    rows = list(accumulate(map(len, vectors), initial=0))
    words = list(accumulate((len(text.rows) for text in texts), initial=0))
    groups = list(accumulate((len(text.clusters.unique()) for text in texts), initial=0))

    def join(field: str, firsts: list[int] | None = None) -> Tensor:
        parts = [getattr(text, field) for text in texts]
        moved = [part + firsts[i] for i, part in enumerate(parts)] if firsts else parts
        return torch.cat(moved).to(vectors[0].device)

    return vectors[0] if len(texts) == 1 else torch.cat(list(vectors)), TaggerInput(
        rows=join("rows", rows),
        forms=join("forms"),
        spellings=[words[i] + n for i, text in enumerate(texts) for n in text.spellings],
        passages=[passage for text in texts for passage in text.passages],
        members=join("members", words),
        clusters=join("clusters", groups),
        allowed=join("allowed"),
    )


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

    def _states(self, vectors: Tensor, text: TaggerInput, together: bool) -> Tensor:
        sizes = [sum(passage) for passage in text.passages]
        rows, forms = text.rows.split(sizes), text.forms.split(sizes)
        step, states = len(sizes) if together else 1, []
        for run in (slice(i, i + step) for i in range(0, len(sizes), step)):
            standard = self.reader.standardise(vectors[pad(rows[run])])
            padded = self.reader(standard, pad(forms[run]), sizes[run])
            states.append(padded[unpadded(sizes[run], padded.device)] if together else padded[0])
        return self.coref(torch.cat(states), text.members, text.clusters)

    def loss(self, vectors: Sequence[Tensor], texts: Sequence[TaggerInput]) -> Tensor:
        rows, text = _joined(vectors, texts)
        states = self._states(rows, text, together=len(texts) > 1)
        loss = self.crf.loss(self.output(states), list(chain(*text.passages)), text.allowed)
        if not self.regulariser_weight:
            return loss
        return loss + self.regulariser_weight * self.regulariser(
            states, text.members, text.clusters
        )

    def forward(self, vectors: Sequence[Tensor], texts: Sequence[TaggerInput]) -> list[Tensor]:
        """For each text, (3, words) on the host: its tags, and the two arrays of `CRF.weigh`."""
        rows, text = _joined(vectors, texts)
        emissions = self.output(self._states(rows, text, together=len(texts) > 1))
        barred = ~text.allowed * IMPOSSIBLE
        # A text by itself may be very long, and goes a passage at a time.
        runs = [list(chain(*text.passages))] if len(texts) > 1 else text.passages
        sizes = [sum(run) for run in runs]
        parts = (emissions + barred).split(sizes)
        tags = torch.cat(list(map(self.crf.decode, parts, runs)))
        if self.vote_weight:
            entities = ((first, last + 1) for first, last, _ in find_spans(tags.tolist()))
            if repeats := list(find_repeats(text.spellings, entities)):
                parts = (vote(emissions, repeats, self.vote_weight) + barred).split(sizes)
                tags = torch.cat(list(map(self.crf.decode, parts, runs)))
        weights = map(self.crf.weigh, parts, runs, tags.split(sizes))
        found = torch.stack([tags, *(torch.cat(arrays) for arrays in zip(*weights, strict=True))])
        return list(found.cpu().split([len(text.rows) for text in texts], dim=1))
