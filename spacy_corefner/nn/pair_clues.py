"""What two mentions have in common, worked out without any weights.

A few thousand training mentions are too few to learn that equal words matter, or what an
acronym is. These clues carry over from one corpus to any other.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from .batches import take
from .mentions import span_sums

CLUES = 21
# The clues that show a repeat: all words, the head, an acronym, the letters and the meaning.
_ECHOES = [0, 3, 6, 7, 10]
STANDINGS = 5 + 2 * len(_ECHOES)
# Kinds of mention: by its pronoun, its determiner, or the case of its head.
KINDS = 16
PERSONAL = 7  # those from 1 to this are the personal pronouns
DISTANCES = 12


class WordFacts(NamedTuple):
    """One entry a word."""

    sentence: Tensor
    stem: Tensor  # numbered from 1 within the passage; 0 for function words and punctuation
    height: Tensor  # a span's head is its highest word
    quote: Tensor  # the number of the quotation that it is in, or 0
    initial: Tensor  # a random number for its first letter; 0 if it has no stem
    capitals: Tensor  # the sum of those numbers over its capitals, if it has several
    plural: Tensor
    kind_alone: Tensor  # the kind of a mention that is only this word
    kind_first: Tensor  # the kind of one that starts with it, or 0 if that says nothing
    kind_head: Tensor
    trigrams: Tensor  # (words, buckets) counts of its character trigrams


class Mentions(NamedTuple):
    """Each is (texts, mentions)."""

    starts: Tensor
    ends: Tensor
    heads: Tensor
    real: Tensor  # false for padding

    def inside(self) -> Tensor:
        """(texts, mentions, mentions), as are all relations: whether a row's is in a column's."""
        starts, ends = self.starts[..., None], self.ends[..., None]
        return (starts >= starts.mT) & (ends <= ends.mT)

    def earlier(self) -> Tensor:
        """Whether a column's mention ends before a row's starts."""
        real = self.real[..., None]
        return (self.ends[:, None] < self.starts[..., None]) & real & real.mT


def find_heads(facts: WordFacts, starts: Tensor, ends: Tensor, longest: int) -> Tensor:
    """Of equally high words, the last."""
    places = (ends[..., None] - torch.arange(longest, device=ends.device)).maximum(
        starts[..., None]
    )
    return (ends - take(facts.height, places).argmax(2)).maximum(starts)


def find_kinds(facts: WordFacts, mentions: Mentions) -> Tensor:
    starts, ends, heads, _ = mentions
    first = facts.kind_first.gather(1, starts)
    longer = torch.where(first > 0, first, facts.kind_head.gather(1, heads))
    return torch.where(starts == ends, facts.kind_alone.gather(1, starts), longer)


def bucket(distance: Tensor) -> Tensor:
    """0 to 4 as they are, and then one bucket for each doubling."""
    distance = distance.clamp(min=0)
    doublings = distance.clamp(min=1).log2().long() + 3
    return torch.where(distance <= 4, distance, doublings).clamp(max=DISTANCES - 1)


def _same(values: Tensor) -> Tensor:
    return values[..., None] == values[:, None]


def _cosines(rows: Tensor) -> Tensor:
    units = normalize(rows, dim=2)
    return units @ units.mT


def find_clues(facts: WordFacts, vectors: Tensor, mentions: Mentions) -> Tensor:
    """(CLUES, texts, mentions, mentions): a mention in each row, its candidates along it."""
    starts, ends, heads, _ = mentions
    places = torch.arange(vectors.shape[1], device=vectors.device)
    words = ((places >= starts[..., None]) & (places <= ends[..., None])).to(vectors.dtype)
    content = words * (facts.stem > 0)[:, None]
    of_words = facts.stem[:, None].expand_as(words)
    bags = words.new_zeros(*starts.shape, len(places) + 1).scatter_add_(2, of_words, content)
    bags = bags.clamp_(max=1)
    covered = bags @ bags.mT / bags.sum(2, keepdim=True).clamp(min=1)
    stems, capitals = facts.stem.gather(1, heads), facts.capitals.gather(1, heads)[:, None]
    holds_head = bags.gather(2, stems[:, None].expand_as(covered))
    spelt = (span_sums(facts.initial, starts, heads)[..., None] == capitals) & (capitals > 0)
    inside, earlier = mentions.inside(), mentions.earlier()
    quote = facts.quote.gather(1, starts)
    quoted = (quote > 0)[..., None]
    letters = _cosines(words @ facts.trigrams)
    head_meaning = _cosines(take(vectors, heads))
    meaning = _cosines((content + 0.1 * words) @ vectors)

    def behind_best(scores: Tensor) -> Tensor:
        return (scores - (scores * earlier).amax(2, keepdim=True)).clamp(max=0)

    clues = [
        (covered == 1) & (covered.mT == 1),
        covered,
        covered.mT,
        _same(stems) & (stems > 0)[:, None],
        holds_head,
        holds_head.mT,
        spelt | spelt.mT,
        letters,
        _cosines(take(facts.trigrams, heads)),
        head_meaning,
        meaning,
        behind_best(letters),
        behind_best(head_meaning),
        behind_best(meaning),
        inside,
        inside.mT,
        _same(heads),
        _same(facts.plural.gather(1, heads)),
        _same(quote) & quoted,
        quoted & quoted.mT,
        quoted != quoted.mT,
    ]
    return torch.stack([clue.to(vectors.dtype) for clue in clues])


def find_standing(clues: Tensor, scores: Tensor, mentions: Mentions) -> Tensor:
    """(texts, mentions, STANDINGS): how likely each one's rivals for its words are, and its
    repeats."""
    starts, ends, heads, real = mentions
    likely, earlier = scores.sigmoid(), mentions.earlier()
    itself = torch.eye(starts.shape[1], dtype=torch.bool, device=starts.device)
    rivals = torch.stack([_same(starts), _same(ends), _same(heads), mentions.inside()])
    rivals &= real[:, None] & ~itself
    margins = scores - torch.where(rivals, scores[:, None], -20).amax(3)
    echoes = clues[_ECHOES] * likely[:, None]
    parts = [
        likely[None],
        (margins / 3).tanh(),
        (echoes * earlier).amax(3),
        (echoes * earlier.mT).amax(3),
    ]
    return torch.cat(parts).permute(1, 2, 0)
