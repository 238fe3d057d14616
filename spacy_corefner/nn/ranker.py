"""A span ranker after Lee, He and Zettlemoyer (2018): keep the likeliest spans, shortlist each
one's antecedents with a cheap score, and rank the shortlist with a dearer one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .attention_clues import ATTENTION_CLUES, AttentionClues
from .batches import collate, pad, take, unpadded
from .mentions import MentionEncoder, MentionScorer
from .pair_clues import (
    CLUES,
    DISTANCES,
    KINDS,
    PERSONAL,
    STANDINGS,
    Mentions,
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
# The log odds of a hopeless span, and the log of a hopeless pair's cheap probability.
_HOPELESS_SPAN, _HOPELESS_PAIR = -2.0, -6.0
Pairs = tuple[Tensor, Tensor, Tensor]  # each one's text, anaphor and antecedent


class Passage(NamedTuple):
    rows: Tensor  # (words,) each word's row of the encoder's output
    forms: Tensor  # (words, kinds of form)
    facts: WordFacts
    offset: Any  # the place of its first word in the Doc
    context: Any  # its first words, which an earlier passage has resolved
    starts: Tensor  # (spans,) in text order, the longer first
    ends: Tensor
    gold: Tensor  # (spans,) NO_MENTION, SINGLETON, or a cluster's number from 1
    partial: Any = False  # NO_MENTION means unknown, and only pronouns are annotated


class Ranking(NamedTuple):
    batch: Passage  # the passages, collated
    span_scores: Tensor  # (texts, spans) the logit of being a mention
    spans: Tensor  # (texts, spans) false for padding
    kept: Tensor  # (texts, mentions) which spans
    mentions: Mentions
    rough: Tensor  # (texts, mentions, mentions)
    candidates: Tensor  # (texts, mentions, shortlist) which mentions
    scores: Tensor  # (texts, mentions, shortlist), against 0 for having no antecedent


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
        prunes: bool = False,
    ) -> None:
        """One that `prunes` spends no time in inference on hopeless spans and pairs."""
        super().__init__()
        self.prunes = prunes
        self.longest, self.spans_per_word, self.shortlist = longest, spans_per_word, shortlist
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

    def forward(self, vectors: Sequence[Tensor], passages: Sequence[Passage]) -> list[Links]:
        """Each passage's links, on the host."""
        ranking = self._rank(vectors, passages)
        starts, ends, _, real = ranking.mentions
        spans = torch.stack([starts, ends], dim=2) + ranking.batch.offset[..., None]
        probabilities = _log_probabilities(ranking.scores)[..., 1:].exp()
        new = real & (starts >= ranking.batch.context)
        likely = (probabilities > _NEGLIGIBLE) & new[..., None]
        text, anaphor, place = likely.nonzero().T
        links = (
            spans[text, anaphor],
            spans[text, ranking.candidates[text, anaphor, place]],
            probabilities[text, anaphor, place],
        )
        counts = likely.sum((1, 2)).tolist()
        return list(map(Links, *(part.cpu().split(counts) for part in links)))

    def _rank(self, vectors: Sequence[Tensor], passages: Sequence[Passage]) -> Ranking:
        device = vectors[0].device
        batch = collate(passages, device)
        # Only a passage's own part of a long Doc is padded.
        parts = [v[p.rows[0] : p.rows[-1] + 1] for v, p in zip(vectors, passages, strict=True)]
        words, facts = take(pad(parts), (batch.rows - batch.rows[:, :1]).clamp(min=0)), batch.facts
        standard = self.reader.standardise(words)
        states = self.reader(standard, batch.forms, [len(passage.rows) for passage in passages])
        span_scores = self.mentions(states, batch.starts, batch.ends)
        spans = unpadded([len(passage.starts) for passage in passages], device)
        kept, real = self._keep(span_scores.detach().masked_fill(~spans, _BARRED), batch, passages)
        starts, ends, sureness = (
            x.gather(1, kept) for x in (batch.starts, batch.ends, span_scores)
        )
        found = Mentions(starts, ends, find_heads(facts, starts, ends, self.longest), real)
        clues = find_clues(facts, standard.detach(), found)
        standing = find_standing(clues, sureness.detach(), found)
        mentions = self.describe(states, starts, ends, found.heads) + self.standing(standing * 3)
        of_heads = take(words.detach(), found.heads)
        clues = torch.cat([clues, self.attention(of_heads, found.earlier(), real)])

        # A span's doubt counts against its links, but certainty is no reason to link it.
        alone = self.alone(mentions) + nn.functional.logsigmoid(sureness)[..., None]
        later, earlier = self.rough_sides(mentions).chunk(2, dim=2)
        order = torch.arange(kept.shape[1], device=device)
        back = order[:, None] - order
        rough = (
            later @ earlier.mT / later.shape[2] ** 0.5
            + torch.tensordot(self.rough_clues * 10, clues, dims=1)
            + (self.rough_distance * 3 - 0.5) * back.clamp(min=1).log()
            + (alone[..., :1] + alone[..., 1:].mT)
        ).masked_fill(back <= 0, _BARRED)
        shortlisted, candidates = rough.topk(min(self.shortlist, len(order)), dim=2)
        pairs = real[..., None] & (candidates < order[:, None])
        if self.prunes and not self.training:
            pairs &= _log_probabilities(shortlisted)[..., 1:] > _HOPELESS_PAIR
        text, anaphor, place = pairs.nonzero(as_tuple=True)
        antecedent = candidates[text, anaphor, place]
        dear = self._score(facts, found, mentions, clues, (text, anaphor, antecedent))
        scores = shortlisted.index_put((text, anaphor, place), dear, accumulate=True)
        return Ranking(batch, span_scores, spans, kept, found, rough, candidates, scores)

    def _keep(
        self, priority: Tensor, batch: Passage, passages: Sequence[Passage]
    ) -> tuple[Tensor, Tensor]:
        """The likeliest spans, in text order and before any padding, and which are no padding."""
        if self.training:
            priority = priority + 100 * ((batch.gold != NO_MENTION) & ~batch.partial)
        # A short text can be nearly all mentions: "She saw him."
        counts = [min(int(len(p.rows) * self.spans_per_word) + 4, len(p.starts)) for p in passages]
        if self.prunes and not self.training:
            hopeful = (priority > _HOPELESS_SPAN).sum(1).tolist()
            counts = [min(count, some + 4) for count, some in zip(counts, hopeful, strict=True)]
        real, last = unpadded(counts, priority.device), priority.shape[1] - 1
        return priority.topk(max(counts)).indices.masked_fill(~real, last).sort().values, real

    def _score(
        self, facts: WordFacts, found: Mentions, mentions: Tensor, clues: Tensor, pairs: Pairs
    ) -> Tensor:
        """The dearer score of each pair."""
        text, anaphor, antecedent = pairs
        count = mentions.shape[1]
        later, earlier = text * count + anaphor, text * count + antecedent
        sentences, kinds = facts.sentence.gather(1, found.starts), find_kinds(facts, found)
        distances = [
            later - earlier,
            sentences.take(later) - sentences.take(earlier),
            found.starts.take(later) - found.ends.take(earlier),
        ]
        evidence = [
            clues.flatten(1).index_select(1, later * count + antecedent).T * 3,
            nn.functional.one_hot(bucket(torch.stack(distances, 1)), DISTANCES).flatten(1) * 2.0,
        ]
        sides = self.sides(mentions).flatten(0, 1).chunk(4, dim=1)
        own, other, left, right = map(torch.index_select, sides, [0] * 4, [later, earlier] * 2)
        hidden = own + other + self.product(left * right) + self.clues(torch.cat(evidence, dim=1))
        hidden = hidden + self.kinds(kinds.take(later) * KINDS + kinds.take(earlier))
        return self.score(self.fine(hidden))[:, 0]

    def loss(self, vectors: Sequence[Tensor], passages: Sequence[Passage]) -> Tensor:
        """The marginal likelihood of the gold antecedents, plus a binary loss on mentions."""
        ranking = self._rank(vectors, passages)
        batch, found = ranking.batch, ranking.mentions
        new = ranking.spans & (batch.starts >= batch.context)
        marked = batch.gold != NO_MENTION
        mention_loss = nn.functional.binary_cross_entropy_with_logits(
            ranking.span_scores, marked.float(), (new & ~batch.partial).float(), reduction="sum"
        )
        gold = batch.gold.gather(1, ranking.kept)[..., None]
        right = ((gold == gold.mT) & (gold > SINGLETON)).tril(-1)
        # In a partial text, a marked pronoun chooses among the marked mentions.
        unknown = (batch.partial & ~marked).gather(1, ranking.kept)
        barred = (unknown[:, None] * _BARRED).expand_as(right)
        scores = ranking.scores + barred.gather(2, ranking.candidates)
        link_loss = _marginal_loss(scores, right.gather(2, ranking.candidates))
        link_loss = link_loss + 0.3 * _marginal_loss(ranking.rough + barred, right)
        kinds = find_kinds(batch.facts, found)
        taught = ~batch.partial | (~unknown & (kinds > 0) & (kinds <= PERSONAL))
        return (
            mention_loss + (link_loss * (found.real & taught & new.gather(1, ranking.kept))).sum()
        )


def _log_probabilities(scores: Tensor) -> Tensor:
    """(texts, mentions, 1 + shortlist). The first column is for no antecedent."""
    return nn.functional.pad(scores, (1, 0)).log_softmax(2)


def _marginal_loss(scores: Tensor, right: Tensor) -> Tensor:
    right = torch.cat([~right.any(2, keepdim=True), right], dim=2)
    return -_log_probabilities(scores).masked_fill(~right, _BARRED).logsumexp(2)
