"""The tagger's model: words and clusters in, labelled spans out."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import torch
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

from ..clusters import Bounds, merge_groups
from ..errors import CorefnerError
from ..nn.crf import BEGIN, END, INSIDE, OUTSIDE, SINGLE
from ..nn.tagger import Tagger, TaggerInput
from ..text.heads import is_content
from ..text.lexicon import DETERMINERS
from .bridge import Encoder, Job, with_head
from .reading import Reading, gold_to_words, word_forms

# The BiLSTM reads this many words at a time. Clusters reach across the whole Doc.
_PASSAGE = 1200
_UNKNOWN = -1


@registry.architectures("spacy_corefner.CorefTagger.v1")
def build_coref_tagger(
    encoder: Encoder, width: int = 256, dropout: float = 0.3, regulariser_weight: float = 0.1
) -> Model[list[Job], list[Any]]:
    if width < 2 or width % 2:
        raise CorefnerError(f"CorefTagger's width must be even and positive, not {width}")
    if not 0 <= dropout < 1:
        raise CorefnerError(f"CorefTagger's dropout must be from 0 to under 1, not {dropout}")
    if regulariser_weight < 0:
        raise CorefnerError("CorefTagger's regulariser_weight must not be negative")
    build = partial(Tagger, width=width, dropout=dropout, regulariser_weight=regulariser_weight)
    return with_head("coref_tagger", encoder, build)


def make_input(
    reading: Reading, clusters: Iterable[list[Bounds]], allowed: torch.Tensor
) -> list[TaggerInput]:
    """One input for the Doc, or none if it has no words. The clusters are counted in words."""
    if not reading.words:
        return []
    firsts = ([i for span in cluster for i in _first_word(reading, *span)] for cluster in clusters)
    groups = [group for group in merge_groups(firsts) if len(group) > 1]
    text = TaggerInput(
        rows=torch.tensor(reading.first_tokens),
        forms=word_forms(reading.words),
        passages=reading.passages(_PASSAGE),
        members=torch.tensor([i for group in groups for i in group], dtype=torch.long),
        clusters=torch.tensor([n for n, g in enumerate(groups) for _ in g], dtype=torch.long),
        allowed=allowed,
    )
    return [text]


def _first_word(reading: Reading, first: int, last: int) -> list[int]:
    """A mention's first word after its determiner. A pronoun has none, and so is masked."""
    while first < last and reading.words[first].text.lower() in DETERMINERS:
        first += 1
    return [first] if first < last or is_content(reading.words[first].text) else []


def free_tags(reading: Reading, labels: int) -> torch.Tensor:
    """(words, tags) that may be given. An entity that is already set keeps its words."""
    allowed = torch.ones(len(reading.words), 4 * labels + 1, dtype=torch.bool)
    for first, last in reading.to_words((ent.start, ent.end) for ent in reading.doc.ents):
        allowed[first : last + 1, OUTSIDE + 1 :] = False
    return allowed


def gold_tags(example: Example, reading: Reading, labels: list[str]) -> torch.Tensor:
    """(words, tags) that agree with the reference: all of them where it has no usable tag."""
    tags = [OUTSIDE] * len(reading.words)
    reference = example.reference
    missing = ((t.i, t.i + 1) for t in reference if not t.ent_iob and not t.is_space)
    for first, last in gold_to_words(example, reading, missing):
        tags[first : last + 1] = [_UNKNOWN] * (last + 1 - first)
    for ent in reference.ents:
        for first, last in gold_to_words(example, reading, [(ent.start, ent.end)]):
            parts = [SINGLE] if first == last else [BEGIN, *[INSIDE] * (last - first - 1), END]
            own = [4 * labels.index(ent.label_) + part for part in parts]
            shares_word = tags[first] != OUTSIDE
            if shares_word or reading.words[first].sentence != reading.words[last].sentence:
                own = [_UNKNOWN] * len(own)
            tags[first : last + 1] = own
    column = torch.tensor(tags, dtype=torch.long)[:, None]
    return (column == torch.arange(4 * len(labels) + 1)) | (column == _UNKNOWN)


def read_tags(decoded: list[torch.Tensor]) -> Iterator[tuple[Bounds, int, float]]:
    """Each entity's words, label and probability."""
    tags, enter, leave = (array.tolist() for array in decoded)
    first = 0
    for i, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        label, part = divmod(tag - 1, 4)
        if part + 1 in (BEGIN, SINGLE):
            first = i
        if part + 1 in (END, SINGLE):
            yield (first, i), label, min(math.exp(enter[first] + leave[i]), 1.0)
