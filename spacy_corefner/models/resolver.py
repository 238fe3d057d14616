"""The resolver's model: a Doc to overlapping passages of candidate spans."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model

from ..errors import CorefnerError
from ..nn.ranker import NO_MENTION, Passage, SpanRanker
from ..records.clusters import Bounds
from .bridge import Encoder, Job, init, shim_of, with_head
from .encoder import is_frozen, lend_attention
from .reading import Reading, word_forms
from .word_facts import word_facts

# A passage has up to this many new words. A longer Doc has several, each after the last
# `CONTEXT` words of the one before, so the work grows in step with the length.
_NEW_WORDS = 800
CONTEXT = 400
# By layer, both counted from 0, the heads of roberta-base whose attention most often finds an
# antecedent in OntoGUM's training texts.
_COREFERENCE_HEADS = {4: [11], 5: [3, 4, 9], 6: [8, 9, 10], 7: [9], 8: [6], 11: [10]}
_NEVER_FIRST = frozenset([",", ".", ";", ":", "!", "?", ")", "]", "and", "or", "of"])
_NEVER_LAST = frozenset([",", ";", ":", "(", "[", "and", "or", "a", "an", "the"])


@registry.architectures("spacy_corefner.SpanRanker.v1")
def build_span_ranker(
    encoder: Encoder,
    width: int = 256,
    longest_mention: int = 30,
    spans_per_word: float = 0.4,
    shortlist: int = 24,
    dropout: float = 0.3,
    learn_rate_scale: float = 1.0,
) -> Model[list[Job], list[Any]]:
    if width < 4 or width % 2 or min(longest_mention, shortlist) < 1 or spans_per_word <= 0:
        raise CorefnerError("SpanRanker's sizes must be positive, and its width even and over 2")
    if not 0 <= dropout < 1:
        raise CorefnerError(f"SpanRanker's dropout must be from 0 to under 1, not {dropout}")
    build = partial(
        SpanRanker,
        width=width,
        longest=longest_mention,
        spans_per_word=spans_per_word,
        shortlist=shortlist,
        dropout=dropout,
    )
    model = with_head(
        "span_ranker", encoder, build, learn_rate_scale, longest_mention=longest_mention
    )
    model.init = _init
    return model


def _init(model: Model, X: list[Job], Y: Any = None) -> None:
    init(model, X, Y)
    encoder = model.get_ref("encoder")
    if is_frozen(encoder) and (lent := lend_attention(encoder, _COREFERENCE_HEADS)):
        shim_of(model).head.attention.load_state_dict(lent)


def make_passages(
    reading: Reading, longest: int, gold: Mapping[Bounds, int] | None = None
) -> Iterator[Passage]:
    """`gold` has each mention's words, with the number of its cluster or SINGLETON."""
    sizes = [sum(group) for group in reading.passages(_NEW_WORDS)]
    if len(reading.words) <= _NEW_WORDS + CONTEXT:
        sizes = [sum(sizes)] if sizes else []
    done = 0
    for size in sizes:
        first = max(done - CONTEXT, 0)
        words = reading.words[first : done + size]
        facts = word_facts(words)
        opens = torch.tensor([word.text not in _NEVER_FIRST for word in words])
        closes = torch.tensor([word.text not in _NEVER_LAST for word in words])
        starts = torch.arange(len(words)).repeat_interleave(longest)
        reach = starts + torch.arange(longest).flip(0).repeat(len(words))
        ends = reach.clamp(max=len(words) - 1)
        possible = (reach == ends) & opens[starts] & closes[ends]
        possible &= facts.sentence[starts] == facts.sentence[ends]
        labels = torch.full((len(words), longest), NO_MENTION)
        for (start, end), cluster in (gold or {}).items():
            if first <= start < done + size and end - start < longest:
                labels[start - first, longest - 1 - (end - start)] = cluster
        if possible.any():
            yield Passage(
                rows=torch.tensor([word.start for word in words]),
                forms=word_forms(words),
                facts=facts,
                offset=first,
                context=done - first,
                starts=starts[possible],
                ends=ends[possible],
                gold=labels.flatten()[possible],
            )
        done += size
