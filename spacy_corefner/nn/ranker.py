"""A span ranker after Lee, He and Zettlemoyer (2018): keep the likeliest spans, shortlist each
one's antecedents with a cheap score, and rank the shortlist with a dearer one."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .attention_clues import ATTENTION_CLUES, AttentionClues
from .mentions import MentionEncoder, MentionScorer
from .pair_clues import (
    CLUES,
    DISTANCES,
    KINDS,
    STANDINGS,
    WordFacts,
    bucket,
    find_clues,
    find_heads,
    find_kinds,
    find_standing,
)
from .reader import Dropout, Reader

NO_MENTION, SINGLETON = -1, 0
_BARRED = -1e4
_NEGLIGIBLE = 0.01


class Passage(NamedTuple):
    rows: Tensor  # (words,) each word's row of the encoder's output
    forms: Tensor  # (words, kinds of form)
    facts: WordFacts
    offset: int  # the place of its first word in the Doc
    context: int  # its first words, which an earlier passage has resolved
    starts: Tensor  # (spans,) in text order, the longer first
    ends: Tensor
    gold: Tensor  # (spans,) NO_MENTION, SINGLETON, or a cluster's number from 1


class Ranking(NamedTuple):
    span_scores: Tensor  # (spans,) the logit of being a mention
    kept: Tensor  # (mentions,) which spans
    rough: Tensor  # (mentions, mentions)
    candidates: Tensor  # (mentions, shortlist) which mentions
    scores: Tensor  # (mentions, shortlist), against 0 for having no antecedent


class Links(NamedTuple):
    """A passage's new mentions with their possible antecedents, in the Doc's words."""

    anaphors: Tensor  # (links, 2) in text order
    antecedents: Tensor  # (links, 2)
    probabilities: Tensor  # (links,)


class SpanRanker(nn.Module):
    def __init__(
        self,
        input_width: int,
        width: int,
        longest: int,
        spans_per_word: float,
        shortlist: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.spans_per_word, self.shortlist = spans_per_word, shortlist
        hidden, clues = width // 2, CLUES + ATTENTION_CLUES
        self.attention = AttentionClues(input_width)
        self.reader = Reader(input_width, width, dropout)
        self.mentions = MentionScorer(width, longest, hidden, dropout)
        self.describe = MentionEncoder(width, longest, dropout)
        self.standing = nn.Linear(STANDINGS, width, bias=False)
        nn.init.zeros_(self.standing.weight)
        self.alone = nn.Linear(width, 2)
        self.rough_sides = nn.Linear(width, 2 * hidden)
        self.rough_clues = nn.Parameter(torch.zeros(clues))
        self.rough_distance = nn.Parameter(torch.zeros(1))
        self.sides = nn.Linear(width, 4 * hidden)
        self.product = nn.Linear(hidden, hidden, bias=False)
        self.clues = nn.Linear(clues + 3 * DISTANCES, hidden, bias=False)
        self.kinds = nn.Embedding(KINDS * KINDS, hidden)
        nn.init.normal_(self.kinds.weight, std=0.1)
        self.fine = nn.Sequential(
            nn.ReLU(), Dropout(dropout / 2), nn.Linear(hidden, hidden // 2), nn.ReLU()
        )
        self.score = nn.Linear(hidden // 2, 1)

    def forward(self, vectors: Tensor, passage: Passage) -> Links:
        ranking = self._rank(vectors, passage)
        spans = torch.stack([passage.starts, passage.ends], dim=1)[ranking.kept]
        probabilities = _log_probabilities(ranking.scores)[:, 1:].exp()
        likely = (probabilities > _NEGLIGIBLE) & (spans[:, :1] >= passage.context)
        spans = spans + passage.offset
        return Links(
            spans[likely.nonzero()[:, 0]], spans[ranking.candidates[likely]], probabilities[likely]
        )

    def _rank(self, vectors: Tensor, passage: Passage) -> Ranking:
        standard = self.reader.standardise(vectors[passage.rows])
        states = self.reader(standard, passage.forms)
        span_scores = self.mentions(states, passage.starts, passage.ends)
        kept = self._keep(span_scores, passage)
        starts, ends, facts = passage.starts[kept], passage.ends[kept], passage.facts
        heads = find_heads(facts, starts, ends)
        mentions = self.describe(states, starts, ends, heads)
        clues = find_clues(facts, standard.detach(), starts, ends, heads)
        standing = find_standing(clues, span_scores[kept].detach(), starts, ends, heads)
        mentions = mentions + self.standing(standing * 3)
        of_heads = vectors.detach()[passage.rows[heads]]
        clues = torch.cat([clues, self.attention(of_heads, ends < starts[:, None])])

        # A span's doubt counts against its links, but certainty is no reason to link it.
        alone = self.alone(mentions) + nn.functional.logsigmoid(span_scores[kept])[:, None]
        later, earlier = self.rough_sides(mentions).chunk(2, dim=1)
        order = torch.arange(len(kept), device=kept.device)
        back = order[:, None] - order
        rough = (
            later @ earlier.T / later.shape[1] ** 0.5
            + torch.tensordot(self.rough_clues * 10, clues, dims=1)
            + (self.rough_distance * 3 - 0.5) * back.clamp(min=1).log()
            + (alone[:, :1] + alone[:, 1])
        ).masked_fill(back <= 0, _BARRED)
        shortlisted, candidates = rough.topk(min(self.shortlist, len(kept)), dim=1)

        def of_candidates(values: Tensor) -> Tensor:
            return values.index_select(0, candidates.flatten()).unflatten(0, candidates.shape)

        sentences, kinds = facts.sentence[starts], find_kinds(facts, starts, ends, heads)
        distances = [
            order[:, None] - candidates,
            sentences[:, None] - sentences[candidates],
            starts[:, None] - ends[candidates],
        ]
        evidence = [clues[:, order[:, None], candidates].permute(1, 2, 0) * 3]
        evidence += [nn.functional.one_hot(bucket(d), DISTANCES) * 2.0 for d in distances]
        own, other, left, right = self.sides(mentions).chunk(4, dim=1)
        hidden = (
            own[:, None]
            + of_candidates(other)
            + self.product(left[:, None] * of_candidates(right))
            + self.clues(torch.cat(evidence, dim=2))
            + self.kinds(kinds[:, None] * KINDS + kinds[candidates])
        )
        scores = shortlisted + self.score(self.fine(hidden))[..., 0]
        return Ranking(span_scores, kept, rough, candidates, scores)

    def _keep(self, span_scores: Tensor, passage: Passage) -> Tensor:
        priority = span_scores.detach()
        if self.training:
            priority = priority + 100 * (passage.gold != NO_MENTION)
        # A short text can be nearly all mentions: "She saw him."
        count = int(len(passage.rows) * self.spans_per_word) + 4
        return priority.topk(min(count, len(priority))).indices.sort().values

    def loss(self, vectors: Tensor, passage: Passage) -> Tensor:
        """The marginal likelihood of the gold antecedents, plus a binary loss on mentions."""
        ranking = self._rank(vectors, passage)
        new = passage.starts >= passage.context
        is_mention = passage.gold != NO_MENTION
        mention_loss = nn.functional.binary_cross_entropy_with_logits(
            ranking.span_scores, is_mention.float(), weight=new.float(), reduction="sum"
        )
        gold = passage.gold[ranking.kept]
        right = ((gold[:, None] == gold) & (gold > SINGLETON)).tril(-1)
        link_loss = _marginal_loss(ranking.scores, right.gather(1, ranking.candidates))
        link_loss = link_loss + 0.3 * _marginal_loss(ranking.rough, right)
        return mention_loss + link_loss[new[ranking.kept]].sum()


def _log_probabilities(scores: Tensor) -> Tensor:
    """(mentions, 1 + shortlist) log probabilities. The first column is for no antecedent."""
    return nn.functional.pad(scores, (1, 0)).log_softmax(1)


def _marginal_loss(scores: Tensor, right: Tensor) -> Tensor:
    right = torch.cat([~right.any(1, keepdim=True), right], dim=1)
    return -_log_probabilities(scores).masked_fill(~right, _BARRED).logsumexp(1)
