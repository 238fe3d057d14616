"""The resolver's model: a Doc to overlapping passages of candidate spans."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy
import torch
from spacy.util import registry
from thinc.api import Model

from ..bundled import SMALL
from ..errors import CorefnerError
from ..nn.batches import collate
from ..nn.pair_clues import find_heads
from ..nn.ranker import NO_MENTION, Passage, SpanRanker
from ..records.clusters import Bounds
from ..text.heads import is_content
from ..text.reading import Reading
from ..text.words import Word
from .bridge import Encoder, Job, init, shim_of, with_head
from .encoder import settings_of
from .encoder.attention import lend_attention
from .word_facts import word_facts
from .word_forms import word_forms

# A passage has up to this many new words. A longer Doc has several, each after the last
# `CONTEXT` words of the one before, so the work grows in step with the length.
_NEW_WORDS = 800
CONTEXT = 400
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
    settings = settings_of(model)
    # Only beside the small encoder does the ranker's time count.
    init(model, X, {"prunes": True} if settings and settings.name == SMALL else None)
    if settings and (lent := lend_attention(settings.checkpoint)):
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
        facts = word_facts(words, reading.heights[first : done + size])
        starts, ends = _spans(words, longest)
        labels = numpy.full((len(words), longest), NO_MENTION)
        for (start, end), cluster in (gold or {}).items():
            if first <= start < done + size and end - start < longest:
                labels[start - first, end - start] = cluster
        if len(starts):
            yield Passage(
                rows=torch.from_numpy(numpy.array(reading.first_tokens[first : done + size])),
                forms=word_forms(words),
                facts=facts,
                offset=first,
                context=done - first,
                starts=torch.from_numpy(starts),
                ends=torch.from_numpy(ends),
                gold=torch.from_numpy(labels[starts, ends - starts]),
            )
        done += size


def partial_passages(
    reading: Reading, longest: int, gold: Mapping[Bounds, int]
) -> Iterator[Passage]:
    """For a text in which a pronoun and a few people are marked, perhaps by another scheme's edges.

    A span is one of them if its head is, or if its head is a word of only that one's name.
    """
    names = [w.text if w.text.istitle() and is_content(w.text) else "" for w in reading.words]
    labels = {i: number for (first, last), number in gold.items() for i in range(first, last + 1)}
    by_name = defaultdict(set)
    for i, number in labels.items():
        by_name[names[i]].add(number)
    for i, name in enumerate(names):
        if name and len(by_name[name]) == 1:
            (labels[i],) = by_name[name]
    for passage in make_passages(reading, longest):
        facts = collate([passage.facts], passage.rows.device)
        heads = find_heads(facts, passage.starts[None], passage.ends[None], longest)[0]
        found = [labels.get(passage.offset + head, NO_MENTION) for head in heads.tolist()]
        yield passage._replace(gold=torch.tensor(found), partial=True)


def _spans(words: list[Word], longest: int) -> tuple[numpy.ndarray, numpy.ndarray]:
    """The first and last words of the spans to score: in text order, and the longer first."""
    opens = numpy.array([word.text not in _NEVER_FIRST for word in words])
    # The sentence that each word can close a span of, and none past the end.
    closes = [-1 if word.text in _NEVER_LAST else word.sentence for word in words]
    sentences = numpy.array([word.sentence for word in words])
    ends = numpy.arange(len(words))[:, None] + numpy.arange(longest)[::-1]
    possible = opens[:, None] & (numpy.array(closes + [-1] * longest)[ends] == sentences[:, None])
    return numpy.ascontiguousarray(possible.nonzero()[0]), ends[possible]
