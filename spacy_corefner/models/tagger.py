"""The tagger's model: words and clusters in, labelled spans out."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import torch
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

from ..errors import CorefnerError
from ..nn.coref_layer import LAYERS, REGULARISERS
from ..nn.crf import BEGIN, END, INSIDE, OUTSIDE, SINGLE, find_spans
from ..nn.reader import READERS
from ..nn.tagger import Tagger, TaggerInput
from ..records.clusters import Bounds
from ..text.reading import Reading
from .bridge import Encoder, Job, with_head
from .cluster_words import cluster_words
from .encoder.spelling import spell
from .word_forms import gold_to_words, word_forms

# The BiLSTM reads this many words at a time. Clusters reach across the whole Doc.
_PASSAGE = 1200
_UNKNOWN = -1
_AFTER_BRACKET = re.compile(r"[)\]]\s*(?:,(?:\s+(?:and|or))?|and|or)(?:\s+(?:the|an?))?")


@registry.architectures("spacy_corefner.CorefTagger.v1")
def build_coref_tagger(
    encoder: Encoder,
    reader: str = "residual",
    width: int = 256,
    dropout: float = 0.3,
    layer: str = "attention",
    mention_words: str = "all",
    mask_pronouns: bool = True,
    regulariser: str = "cosine",
    regulariser_weight: float = 0.0,
    vote_weight: float = 0.5,
    learn_rate_scale: float = 1.0,
) -> Model[list[Job], list[Any]]:
    """docs/components.md explains the settings."""
    for name, value, choices in [
        ("reader", reader, list(READERS)),
        ("layer", layer, list(LAYERS)),
        ("mention_words", mention_words, ["first", "all"]),
        ("regulariser", regulariser, list(REGULARISERS)),
    ]:
        if value not in choices:
            raise CorefnerError(
                f"CorefTagger's {name} must be {' or '.join(choices)}, not {value!r}"
            )
    if width < 2 or width % 2:
        raise CorefnerError(f"CorefTagger's width must be even and positive, not {width}")
    if not 0 <= dropout < 1:
        raise CorefnerError(f"CorefTagger's dropout must be from 0 to under 1, not {dropout}")
    if regulariser_weight < 0 or not 0 <= vote_weight <= 1:
        raise CorefnerError(
            "CorefTagger's regulariser_weight must be 0 or more, and its vote_weight from 0 to 1"
        )
    build = partial(
        Tagger,
        reader=reader,
        width=width,
        dropout=dropout,
        layer=layer,
        regulariser=regulariser,
        regulariser_weight=regulariser_weight,
        vote_weight=vote_weight,
    )
    reads_clusters = layer != "none" or regulariser_weight > 0
    joining = {"mention_words": mention_words, "mask_pronouns": mask_pronouns}
    return with_head(
        "coref_tagger", encoder, build, learn_rate_scale, reads_clusters=reads_clusters, **joining
    )


def make_input(
    model: Model, reading: Reading, clusters: Iterable[list[Bounds]], allowed: torch.Tensor
) -> list[TaggerInput]:
    """One input for the Doc, or none if it has no words. The clusters are counted in words."""
    if not reading.words:
        return []
    words, attrs = [word.strip() for word in spell(reading.plain_words)], model.attrs
    groups = cluster_words(reading, words, clusters, attrs["mention_words"], attrs["mask_pronouns"])
    numbers: dict[str, int] = {}
    text = TaggerInput(
        rows=torch.tensor(reading.first_tokens),
        forms=word_forms(reading.words),
        spellings=[numbers.setdefault(word, len(numbers)) for word in words],
        passages=reading.passages(_PASSAGE),
        members=torch.tensor([i for group in groups for i in group], dtype=torch.long),
        clusters=torch.tensor([n for n, g in enumerate(groups) for _ in g], dtype=torch.long),
        allowed=allowed,
    )
    return [text]


def free_tags(reading: Reading, labels: int, kept: Iterable[Span]) -> torch.Tensor:
    """(words, tags) that may be given. An entity that is kept keeps its words, and none runs from
    one defined term into the next: "blood pressure (BP) and heart rate (HR)" is two."""
    allowed = torch.ones(len(reading.words), 4 * labels + 1, dtype=torch.bool)
    for first, last in reading.to_words((ent.start, ent.end) for ent in kept):
        allowed[first : last + 1, OUTSIDE + 1 :] = False
    for place in (*_between_terms(reading), *_after_loose_hyphens(reading)):
        allowed[place, OUTSIDE + 1 :] = False
    return allowed


def _after_loose_hyphens(reading: Reading) -> Iterator[int]:
    """The participle of "UK- based". Such a hyphen is not read, so the model cannot see it."""
    for i, (name, word) in enumerate(pairwise(reading.words)):
        tagged = reading.tags[i] == "NNP" and reading.tags[i + 1] in ("VBN", "VBD")
        if tagged and word.spaced and reading.doc[name.end : word.start].text == "-":
            yield i + 1


def _between_terms(reading: Reading) -> Iterator[int]:
    if not _AFTER_BRACKET.search(reading.text):
        return
    from ..concepts.abbreviations import find_definitions

    offsets = [word.offset for word in reading.words]
    for first, second in pairwise(find_definitions(reading.text)):
        # The words from the first one's closing bracket to the second one's start.
        places = range(bisect_left(offsets, max(first)[1]), bisect_left(offsets, min(second)[0]))
        if _AFTER_BRACKET.fullmatch(" ".join(reading.words[i].text for i in places[:6])):
            yield places[1]


def gold_tags(example: Example, reading: Reading, labels: list[str]) -> torch.Tensor:
    """(words, tags) that agree with the reference: all of them where it has no usable tag."""
    tags = [OUTSIDE] * len(reading.words)
    reference, to_words = example.reference, gold_to_words(example, reading)
    marks = reference.to_array(["ENT_IOB", "IS_SPACE"]).tolist()
    missing = ((i, i + 1) for i, (tag, is_space) in enumerate(marks) if not (tag or is_space))
    for first, last in to_words(missing):
        tags[first : last + 1] = [_UNKNOWN] * (last + 1 - first)
    for ent in reference.ents:
        for first, last in to_words([(ent.start, ent.end)]):
            parts = [SINGLE] if first == last else [BEGIN, *[INSIDE] * (last - first - 1), END]
            own = [4 * labels.index(ent.label_) + part for part in parts]
            shares_word = tags[first] != OUTSIDE
            if shares_word or reading.words[first].sentence != reading.words[last].sentence:
                own = [_UNKNOWN] * len(own)
            tags[first : last + 1] = own
    column = torch.tensor(tags, dtype=torch.long)[:, None]
    return (column == torch.arange(4 * len(labels) + 1)) | (column == _UNKNOWN)


def read_tags(decoded: torch.Tensor) -> Iterator[tuple[Bounds, int, float]]:
    """Each entity's words, label and probability."""
    tags, enter, leave = decoded.tolist()
    for first, last, label in find_spans(list(map(int, tags))):
        yield (first, last), label, min(math.exp(enter[first] + leave[last]), 1.0)
