"""What two mentions have in common, worked out without any weights.

A few thousand training mentions are too few to learn that equal words matter, or what an
acronym is. These clues carry over from one corpus to any other.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from .mentions import span_sums

CLUES = 21
# The clues that show a repeat: all words, the head, an acronym, the letters and the meaning.
_ECHOES = [0, 3, 6, 7, 10]
STANDINGS = 5 + 2 * len(_ECHOES)
# Kinds of mention: by its pronoun, its determiner, or the case of its head.
KINDS = 16
DISTANCES = 12


class WordFacts(NamedTuple):
    """One entry a word."""

    sentence: Tensor
    stem: Tensor  # numbered from 1 within the passage; 0 for function words and punctuation
    group_end: Tensor  # the last word of the noun group that starts here
    last_content: Tensor  # the nearest word with a stem, here or earlier
    initial: Tensor  # a random number for its first letter; 0 if it has no stem
    capitals: Tensor  # the sum of those numbers over its capitals, if it has several
    plural: Tensor
    quote: Tensor  # the number of the quotation that it is in, or 0
    kind_alone: Tensor  # the kind of a mention that is only this word
    kind_first: Tensor  # the kind of one that starts with it, or 0 if that says nothing
    kind_head: Tensor
    trigrams: Tensor  # (words, buckets) counts of its character trigrams


def find_heads(facts: WordFacts, starts: Tensor, ends: Tensor) -> Tensor:
    heads = facts.last_content[torch.minimum(ends, facts.group_end[starts])]
    return torch.where(heads < starts, ends, heads)


def find_kinds(facts: WordFacts, starts: Tensor, ends: Tensor, heads: Tensor) -> Tensor:
    first = facts.kind_first[starts]
    longer = torch.where(first > 0, first, facts.kind_head[heads])
    return torch.where(starts == ends, facts.kind_alone[starts], longer)


def bucket(distance: Tensor) -> Tensor:
    """0 to 4 as they are, and then one bucket for each doubling."""
    distance = distance.clamp(min=0)
    doublings = distance.clamp(min=1).log2().long() + 3
    return torch.where(distance <= 4, distance, doublings).clamp(max=DISTANCES - 1)


def find_clues(
    facts: WordFacts, vectors: Tensor, starts: Tensor, ends: Tensor, heads: Tensor
) -> Tensor:
    """(CLUES, mentions, mentions): a mention in each row, its candidates along it."""

    def same(values: Tensor) -> Tensor:
        return values[:, None] == values

    def cosines(rows: Tensor) -> Tensor:
        units = normalize(rows, dim=1)
        return units @ units.T

    content = (facts.stem > 0).to(vectors.dtype)[:, None]
    bags = (span_sums(one_hot(facts.stem) * content, starts, ends) > 0).to(vectors.dtype)
    covered = bags @ bags.T / bags.sum(1, keepdim=True).clamp(min=1)
    stems = facts.stem[heads]
    holds_head = bags[:, stems]
    spelt = span_sums(facts.initial, starts, heads)[:, None] == facts.capitals[heads]
    spelt &= facts.capitals[heads] > 0
    inside = (starts[:, None] >= starts) & (ends[:, None] <= ends)
    quoted = facts.quote[starts] > 0
    letters = cosines(span_sums(facts.trigrams, starts, ends))
    head_meaning = cosines(vectors[heads])
    meaning = cosines(span_sums(vectors * (content + 0.1), starts, ends))
    apart = ends < starts[:, None]

    def behind_best(scores: Tensor) -> Tensor:
        return (scores - (scores * apart).amax(1, keepdim=True)).clamp(max=0)

    clues = [
        (covered == 1) & (covered.T == 1),
        covered,
        covered.T,
        same(stems) & (stems > 0),
        holds_head,
        holds_head.T,
        spelt | spelt.T,
        letters,
        cosines(facts.trigrams[heads]),
        head_meaning,
        meaning,
        behind_best(letters),
        behind_best(head_meaning),
        behind_best(meaning),
        inside,
        inside.T,
        same(heads),
        same(facts.plural[heads]),
        same(facts.quote[starts]) & quoted,
        quoted[:, None] & quoted,
        quoted[:, None] != quoted,
    ]
    return torch.stack([clue.to(vectors.dtype) for clue in clues])


def find_standing(
    clues: Tensor, scores: Tensor, starts: Tensor, ends: Tensor, heads: Tensor
) -> Tensor:
    """(mentions, STANDINGS): how likely each one's rivals for its words are, and its repeats."""
    likely = scores.sigmoid()
    overlap = (starts[:, None] <= ends) & (ends[:, None] >= starts)
    others = overlap.clone().fill_diagonal_(False)
    rivals = torch.stack([(at[:, None] == at) & others for at in (starts, ends, heads)])
    inside = (starts[:, None] >= starts) & (ends[:, None] <= ends)
    rivals = torch.cat([rivals, (inside & others)[None]])
    margins = scores - scores.masked_fill(~rivals, -20).amax(2)
    echoes = clues[_ECHOES] * likely
    earlier = ends < starts[:, None]
    parts = [
        likely[None],
        (margins / 3).tanh(),
        (echoes * earlier).amax(2),
        (echoes * earlier.T).amax(2),
    ]
    return torch.cat(parts).T
